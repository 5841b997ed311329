from base64 import b64decode

import numpy as np
import pytest

from mlp_lab.data import fashion
from mlp_lab.experiments.shared.images import weight_pictures


@pytest.mark.parametrize(("part", "count"), [("train", 6000), ("test", 2000)])
def test_the_classes_of_the_sample_take_turns(part, count):
    images = fashion.load(part)
    assert images.labels.tolist() == list(range(10)) * (count // 10)
    assert images.pixels.shape == (count, 784)
    assert (images.inputs().min(), images.inputs().max()) == (0, 1)


def test_no_test_image_is_a_training_image():
    train, test = ({row.tobytes() for row in fashion.load(part).pixels} for part in fashion.FILES)
    assert not train & test


def test_a_page_ends_with_the_part(client):
    body = {"part": "test", "start": 1997, "count": 5}
    reply = client.post("/api/v1/fashion-images", json=body).json()
    assert (reply["labels"], reply["total"]) == ([7, 8, 9], 2000)
    assert b64decode(reply["pictures"][-1]) == fashion.load("test").pixels[-1].tobytes()


def test_a_start_past_the_end_is_refused(client):
    reply = client.post("/api/v1/fashion-images", json={"part": "test", "start": 2000})
    assert reply.status_code == 422
    assert reply.json()["detail"] == "start: is past the last image. Use 0 to 1999."


def test_each_weight_picture_has_its_own_scale():
    encoded = weight_pictures(np.array([[-4.0, 1, 0], [0, 0, 0], [1e-3, 0, 0]]))
    decoded = [np.frombuffer(b64decode(each), np.int8).tolist() for each in encoded]
    assert decoded == [[-127, 32, 0], [0, 0, 0], [127, 0, 0]]


def test_particular_images_come_in_the_order_asked(client):
    assert client.post("/api/v1/fashion-images", json={"indices": [19, 3]}).json()["labels"] == [
        9,
        3,
    ]
    assert client.post("/api/v1/fashion-images", json={"indices": [6000]}).status_code == 422


@pytest.mark.slow
def test_the_script_reads_what_the_lab_trains_on(run_script):
    script, images = run_script("fashion-images", start=5, count=30), fashion.load("train")[5:35]
    np.testing.assert_array_equal(script["x"], images.inputs())
    np.testing.assert_array_equal(script["labels"], images.labels)
