"""How a class is let in: the QR route, and the room's address."""

from xml.etree import ElementTree

from starlette.testclient import TestClient

from mlp_lab.web.app import create_app


def test_a_qr_code_grows_with_its_text_up_to_a_limit(client):
    def squares(text):
        response = client.get("/qr.svg", params={"text": text})
        assert response.headers["content-type"] == "image/svg+xml"
        return int(ElementTree.fromstring(response.content).attrib["viewBox"].split()[-1])

    # Version n is 17 + 4n squares across, inside a quiet border of four.
    assert squares("<script>") == 21 + 8
    assert squares("a" * 600) == 17 + 4 * 17 + 8
    for text, cause in [("", "is missing"), ("é" * 301, "too long")]:
        refused = client.get("/qr.svg", params={"text": text})
        assert refused.status_code == 422
        assert cause in refused.json()["detail"]


def test_pages_are_told_the_address_of_the_room():
    app = create_app()
    assert "class-address" not in TestClient(app).get("/join").text
    app.state.class_address = "http://192.168.1.5:8000"
    told = '<meta name="class-address" content="http://192.168.1.5:8000">'
    assert told in TestClient(app).get("/join").text
