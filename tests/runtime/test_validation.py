import json

import pytest


def network(*layers):
    return {"layers": [{"weights": w, "bias": b, "activation": "relu"} for w, b in layers]}


ONE = network(([[1, 2]], [0]))
DATA = {"network": ONE, "inputs": [[1, 2]]}
POINTS = [[0, 0], [1, 1]]


@pytest.mark.parametrize(
    ("name", "body", "expected"),
    [
        ("forward", {"network": ONE}, "inputs: is missing"),
        ("forward", {"inputs": [[1]]}, "network: is missing"),
        (
            "forward",
            {**DATA, "inputs": [[1, 2], [3]]},
            "inputs[1]: has length 1, but needs length 2",
        ),
        ("forward", {**DATA, "inputs": []}, "inputs: should have at least 1"),
        ("forward", {**DATA, "inputs": [[]]}, "inputs[0]: should have at least 1"),
        ("forward", {**DATA, "inputs": [[1, float("nan")]]}, "inputs[0][1]: should be a finite"),
        ("forward", {**DATA, "inputs": [[1e308, 1e308]]}, "network: overflows"),
        ("forward", {**DATA, "network": network()}, "network.layers: should have at least 1"),
        ("forward", {**DATA, "network": network(([[1, 2], [3]], [0, 0]))}, "layers[0].weights[1]:"),
        ("forward", {**DATA, "network": network(([[1, 2]], [0, 0]))}, "network.layers[0].bias:"),
        ("forward", {**DATA, "network": network(*[([[1, 2]], [0])] * 2)}, "layers[1].weights[0]:"),
        ("forward", '{"inputs": [[1e999]]}', "inputs[0][0]: should be a finite"),
        ("forward", "{", "body: is not JSON"),
        ("forward", b"\xff\xfe", "body: is not JSON"),
        pytest.param("forward", "[" * 90_000, "body: is not JSON", id="deeply nested"),
        ("forward", [], "body: should be an object"),
        ("backprop", DATA, "targets: is missing"),
        ("backprop", {**DATA, "targets": [[1], [1]]}, "targets: has length 2"),
        ("backprop", {**DATA, "targets": [[1, 1]]}, "targets[0]: has length 2"),
        ("backprop", {**DATA, "targets": [1]}, "targets: mse takes a row"),
        ("backprop", {**DATA, "targets": [1], "loss": "cross_entropy"}, "targets[0]: is 1, but"),
        ("backprop", {**DATA, "targets": [[2]], "loss": "binary_cross_entropy"}, "from 0 to 1"),
        ("backprop", {"loss": "hinge"}, "loss: should be 'mse', "),
        ("boundary", {"epoch": 3}, "epoch: is not a known field. Did you mean epochs?"),
        ("boundary", {"dataset": "ring"}, "dataset: should be 'circles', "),
        ("boundary", {"dataset": {"inputs": POINTS, "labels": [0]}}, "dataset.labels: has length"),
        ("boundary", {"dataset": {"inputs": POINTS, "labels": [1, 1]}}, "dataset.labels: are all"),
        ("boundary", {"hidden": [4, 0]}, "hidden[1]:"),
        ("boundary", {"epochs": 10**6}, "Lower epochs"),
        ("boundary", {"hidden": [4096] * 9, "epochs": 0, "resolution": 2}, "MB. Lower"),
        ("gradient-norms", {"depth": 2000, "width": 4096}, "Lower width, depth or trials"),
        ("gradient-norms", {"init": {"std": 0.01}}, "init.scheme: is missing"),
        ("dropout-expectation", {"network": ONE, "input": [1]}, "input: has length 1"),
        ("dropout-expectation", {"drop": 1.5}, "drop: should be less than or equal to 1"),
    ],
)
def test_bad_input_names_the_field(client, name, body, expected):
    content = body if isinstance(body, str | bytes) else json.dumps(body)
    response = client.post(f"/api/v1/{name}", content=content)
    assert response.status_code == 422
    assert expected in response.json()["detail"]


@pytest.mark.parametrize("accept", ["application/json", "application/jsonl"])
def test_a_large_body_is_checked_in_a_compute_process_with_the_same_result(client, accept):
    rows, headers = [[1.5, 2]] * 20_000, {"Accept": accept}
    good = client.post("/api/v1/forward", json={**DATA, "inputs": rows}, headers=headers)
    assert json.loads(good.text.splitlines()[-1])["outputs"] == [[5.5]] * 20_000
    bad = client.post("/api/v1/forward", json={**DATA, "inputs": [*rows, [1]]}, headers=headers)
    assert bad.status_code == 422
    assert bad.json()["detail"].startswith("inputs[20000]: ")


@pytest.mark.parametrize("chunked", [False, True])
def test_too_large_a_body(client, chunked):
    pieces = [b" " * 1_000_000] * 17
    response = client.post("/api/v1/forward", content=iter(pieces) if chunked else b"".join(pieces))
    assert response.status_code == 413
    assert "16 MB" in response.json()["detail"]
