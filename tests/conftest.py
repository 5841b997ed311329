import os
import warnings

import httpx2
import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from benchmarks.lab import serve
from mlp_lab.experiments import catalog
from mlp_lab.runtime import code
from mlp_lab.runtime.data_files import runnable
from mlp_lab.runtime.runs import finish

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
threadpool_limits(1)
os.environ["OMP_NUM_THREADS"] = "1"  # for PyTorch, which is imported later
os.environ["MPLBACKEND"] = "agg"  # No plot opens a window.


@pytest.fixture(scope="session")
def server():
    with serve() as running:
        yield running


@pytest.fixture(scope="session")
def client(server):
    with httpx2.Client(base_url=server.url, timeout=120, trust_env=False) as client:
        yield client


@pytest.fixture(scope="session")
def script_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("scripts")


@pytest.fixture(scope="session")
def save_script(script_folder):
    """Write an experiment's PyTorch script, with any data file beside it, and return its path."""

    def save(name, **settings):
        experiment = catalog()[name]
        request = experiment.request(**settings)
        data_file = code.data_file(experiment, request)
        if data_file and ("file" in settings or not (script_folder / data_file).exists()):
            content = finish(runnable(f"{name}/data"), request)
            (script_folder / data_file).write_bytes(content)
        path = script_folder / f"{name}.py"
        path.write_text(code.script(experiment, request), "utf-8")
        return path

    return save


@pytest.fixture
def run_script(save_script, monkeypatch):
    """Execute an experiment's PyTorch script in this process, and return its variables."""
    import matplotlib.pyplot as plt
    import torch

    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))

    def run(name, **settings):
        path = save_script(name, **settings)
        variables = {"__name__": "__main__", "__file__": path}
        try:
            with warnings.catch_warnings():
                # NumPy says this of PyTorch whenever matplotlib is given a tensor.
                warnings.filterwarnings("ignore", "__array__ implementation", DeprecationWarning)
                exec(compile(path.read_bytes(), path, "exec"), variables)
        finally:
            torch.set_default_dtype(torch.float32)
        return variables

    return run
