"""Small requests cannot ask for much memory, or for a huge reply."""

import json
import subprocess
import sys

import pytest

from mlp_lab.experiments import catalog
from mlp_lab.experiments.shared.networks import NetworkSpec
from mlp_lab.runtime.refusals import RefusalError
from mlp_lab.runtime.runs import as_reply
from mlp_lab.runtime.validation import parse

CAPPED = """
import os, resource
os.environ["OPENBLAS_NUM_THREADS"] = "1"
from mlp_lab.experiments import catalog
from mlp_lab.experiments.playground.session import Command
from mlp_lab.runtime.refusals import RefusalError
from mlp_lab.runtime.validation import parse

keys = b"{" + b",".join(b'"%x" :0' % n for n in range(1_000_000)) + b"}"
bodies = [
    (catalog()["boundary"].request, keys),
    (catalog()["forward"].request, b'{"network": {"layers": [%s]}}' % keys),
    (catalog()["table-evaluation"].request, b'{"corrections": {"kinds": %s}}' % keys),
    (Command, b'{"load": %s}' % keys),
    (Command, b'{"edits": [%s[]]}' % (b"[[0]]," * 2_000_000)),
    (Command, b'{"edits": [%s0]}' % (b"0," * 7_000_000)),
]
seconds = int(sum(os.times()[:2])) + 3
resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
resource.setrlimit(resource.RLIMIT_DATA, (500_000_000, 500_000_000))
for model, body in bodies:
    try:
        parse(model, body)
    except RefusalError as error:
        print(error.detail)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on memory.")
def test_millions_of_keys_lists_or_values_are_refused_under_a_cap_on_memory_and_time():
    done = subprocess.run([sys.executable, "-c", CAPPED], capture_output=True, text=True)
    assert done.stdout.count("body: has over") == 6, done.stderr


def forward_body(units, rows):
    layer = {"weights": [[1 / 7]] * units, "bias": [0.1] * units, "activation": "tanh"}
    return json.dumps({"network": {"layers": [layer]}, "inputs": [[0.3]] * rows}).encode()


def test_a_large_reply_is_refused_before_it_is_computed():
    with pytest.raises(RefusalError, match=r"send back about \d+ MB.*50 MB. Lower the number of"):
        parse(catalog()["forward"].request, forward_body(units=1000, rows=2000))


@pytest.mark.parametrize(("units", "rows"), [(1, 2000), (100, 100)])
def test_the_estimate_of_a_reply_is_close(units, rows):
    experiment = catalog()["forward"]
    request, cost = parse(experiment.request, forward_body(units, rows))
    assert len(as_reply(experiment.finish(request))) == pytest.approx(cost.reply_bytes, rel=0.2)


def test_a_large_reply_that_no_estimate_foresaw_is_refused_too():
    result = NetworkSpec.by_hand([([[1 / 3] * 3000] * 1000, [0] * 1000, "relu")])
    with pytest.raises(RefusalError, match="body: This would send back about 57 MB"):
        as_reply(result)
