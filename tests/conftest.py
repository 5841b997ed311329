import os

import httpx2
import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from benchmarks.lab import serve
from mlp_lab.experiments import catalog
from mlp_lab.runtime import code

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
threadpool_limits(1)
os.environ["OMP_NUM_THREADS"] = "1"  # for PyTorch, which is imported later


@pytest.fixture(scope="session")
def server():
    with serve() as running:
        yield running


@pytest.fixture(scope="session")
def client(server):
    with httpx2.Client(base_url=server.url, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture
def run_script(server):
    """Execute an experiment's PyTorch script in this process, and return its variables."""

    def run(name, **settings):
        experiment = catalog()[name]
        script = code.script(experiment, experiment.request(**settings), f"{server.url}/")
        variables = {"__name__": "__main__"}
        import torch

        try:
            exec(compile(script, f"{name}.py", "exec"), variables)
        finally:
            torch.set_default_dtype(torch.float32)
        return variables

    return run
