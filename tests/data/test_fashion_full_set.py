"""The sample stands in for the full set here, so that these tests need no copy of that."""

import gzip
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from mlp_lab import cli
from mlp_lab.data import fashion
from mlp_lab.data.fashion import files as fashion_files
from mlp_lab.data.fashion.files import CHECKSUMS, SAMPLE, VARIABLE, FullSetError, full_folder
from mlp_lab.experiments.contract.experiment import InputError
from mlp_lab.experiments.fashion.fashion_mnist import EXPERIMENT

PACKED = {f"{name}.gz": (SAMPLE / f"{name}.gz").read_bytes() for name in CHECKSUMS}
CONTENT = {name: gzip.decompress(PACKED[f"{name}.gz"]) for name in CHECKSUMS}
FIRST, LAST = "train-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name, content in CONTENT.items():
        monkeypatch.setitem(CHECKSUMS, name, hashlib.sha256(content).hexdigest())
    monkeypatch.setitem(fashion.SIZES, "full", fashion.SIZES["sample"])
    monkeypatch.setattr(fashion_files, "DEBIAN", tmp_path / "debian")
    monkeypatch.setattr(fashion_files, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    monkeypatch.setenv(VARIABLE, str(tmp_path / "named"))
    fashion.load.cache_clear()
    yield tmp_path / "named"
    fashion.load.cache_clear()


def fill(folder, files=PACKED):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.removeprefix("/")
        self.server.asked.append(name)
        status, length, body = self.server.faults.get(name, (200, len(PACKED[name]), PACKED[name]))
        self.send_response(status)
        if length is not None:
            self.send_header("Content-Length", length)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(monkeypatch):
    """A server on loopback, and `mlp-lab --download-fashion-mnist` aimed at it."""
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.asked, server.faults = [], {}
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("sys.argv", ["mlp-lab", "--download-fashion-mnist", url])
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_download_shows_progress_and_is_kept(mirror, folder, capsys):
    cli.main()
    said = capsys.readouterr()
    assert "100%" in said.err
    assert str(folder) in said.out
    assert len(fashion.load("train", "full")) == 6000
    cli.main()
    assert mirror.asked == list(PACKED)


def test_a_download_goes_to_the_cache_unless_a_folder_is_named(mirror, monkeypatch, tmp_path):
    monkeypatch.delenv(VARIABLE)
    cli.main()
    assert full_folder() == tmp_path / "cache" / "fashion-mnist"


WHOLE, OTHER = PACKED[LAST], gzip.compress(b"other labels")
FAULTS = {
    "cut off": ((200, len(WHOLE), WHOLE[:20]), "Could not download"),
    "cut off with no length": ((200, None, WHOLE[:20]), "arrived damaged"),
    "garbled": ((200, len(WHOLE), WHOLE[:-30] + bytes(30)), "arrived damaged"),
    "other content": ((200, len(OTHER), OTHER), "arrived damaged"),
    "a web page": ((200, 6, b"<html>"), "arrived damaged"),
    "not found": ((404, 0, b""), "404"),
}


@pytest.mark.parametrize(("fault", "message"), FAULTS.values(), ids=FAULTS)
def test_a_bad_transfer_leaves_nothing_and_a_second_try_finishes(mirror, folder, fault, message):
    mirror.faults[LAST] = fault
    with pytest.raises(SystemExit, match=rf"(?s){message}.*Run the command again"):
        cli.main()
    assert {path.name for path in folder.iterdir()} == set(PACKED) - {LAST}
    mirror.faults.clear()
    cli.main()
    assert mirror.asked == [*PACKED, LAST]
    assert len(fashion.load("test", "full")) == 2000


def test_a_damaged_file_is_refused_until_a_download_replaces_it(mirror, folder):
    fill(folder, PACKED | {FIRST: PACKED[FIRST][:1000]})
    with pytest.raises(FullSetError, match=rf"{FIRST} is damaged.*--download-fashion-mnist"):
        fashion.load("train", "full")
    cli.main()
    assert mirror.asked == [FIRST]
    assert len(fashion.load("train", "full")) == 6000


def test_a_folder_that_cannot_be_made_is_reported(mirror, folder):
    folder.write_text("a file is in the way")
    with pytest.raises(SystemExit, match=f"Cannot write to .* Set {VARIABLE}"):
        cli.main()


@pytest.mark.parametrize("packed", [True, False])
def test_only_the_content_counts_however_it_is_packed(folder, packed):
    repacked = {f"{name}.gz": gzip.compress(content, 0) for name, content in CONTENT.items()}
    fill(folder, repacked if packed else CONTENT)
    assert (fashion.load("test", "full").pixels == fashion.load("test").pixels).all()


def test_a_named_folder_is_never_passed_over(monkeypatch, tmp_path):
    debian = fill(tmp_path / "debian")
    with pytest.raises(FullSetError, match=f"{VARIABLE} names: {FIRST} is missing"):
        full_folder()
    monkeypatch.delenv(VARIABLE)
    assert full_folder() == debian


def test_asking_for_an_absent_set_says_how_to_get_it(monkeypatch):
    monkeypatch.delenv(VARIABLE)
    ways = f"data: .*--download-fashion-mnist.*dataset-fashion-mnist.*{VARIABLE}"
    with pytest.raises(InputError, match=ways):
        EXPERIMENT(data="full")


def test_a_run_says_which_set_it_used(folder):
    fill(folder)
    full, sample = (
        EXPERIMENT(preset="softmax", epochs=1, data=data) for data in ("full", "sample")
    )
    assert (full.data, sample.data) == ("full", "sample")
    assert full.test_accuracy == sample.test_accuracy
