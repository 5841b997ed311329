"""Fashion-MNIST: an epoch against PyTorch and scikit-learn, then whole runs through a server."""

import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import httpx2
import numpy as np
import psutil
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from mlp_lab.data import fashion
from mlp_lab.data.fashion.files import FullSetError
from mlp_lab.engine.epochs import train
from mlp_lab.experiments.fashion.fashion_mnist import PRESETS, FashionRequest, PresetName
from mlp_lab.experiments.fashion.image_fit import FashionSettings, ImageFit

from .lab import Server, serve
from .report import against, percentile_95, race, seconds, table

BOOK: tuple[PresetName, ...] = ("scratch", "dropout")
ACCURACY = {"scratch": (0.83, 0.86), "dropout": (0.83, 0.86), "tuned": (0.895, 1)}


def ours(settings: FashionSettings, images: fashion.Images) -> Callable[[], object]:
    fit = ImageFit(settings, images, images[:1])
    return lambda: train(fit.run, fit.recipe, images.pixels, images.labels)


def pytorch(settings: FashionSettings, train: fashion.Images) -> Callable[[], object]:
    inputs, labels = torch.from_numpy(train.inputs()), torch.tensor(train.labels)
    widths, model = settings.architecture.widths, torch.nn.Sequential()
    for shape in pairwise(widths[:-1]):
        model.extend([torch.nn.Linear(*shape), torch.nn.ReLU()])
        if settings.drop:
            model.append(torch.nn.Dropout(settings.drop))
    model.append(torch.nn.Linear(*widths[-2:]))
    optimizer = torch.optim.SGD(model.parameters(), lr=settings.learning_rate, fused=True)

    def epoch() -> None:
        for batch in torch.randperm(len(labels)).split(settings.batch_size):
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(model(inputs[batch]), labels[batch]).backward()
            optimizer.step()

    return epoch


def scikit_learn(settings: FashionSettings, train: fashion.Images) -> Callable[[], object]:
    inputs = train.inputs()
    model = MLPClassifier(
        settings.hidden,
        solver="sgd",
        alpha=0,
        batch_size=settings.batch_size,
        learning_rate_init=settings.learning_rate,
        momentum=0,
        nesterovs_momentum=False,
        max_iter=1,
        warm_start=True,
    )
    return lambda: model.fit(inputs, train.labels)


def products(settings: FashionSettings, train: fashion.Images) -> Callable[[], object]:
    """An epoch's matrix products and nothing else, on one batch that stays in the cache."""
    random, work = np.random.default_rng(0), []
    for layer, (inputs, outputs) in enumerate(pairwise(settings.architecture.widths)):
        x, weights, delta = (
            random.standard_normal(shape, np.float32)
            for shape in [
                (settings.batch_size, inputs),
                (outputs, inputs),
                (settings.batch_size, outputs),
            ]
        )
        pairs = [(x, weights.T), (delta.T, x), *([(delta, weights)] if layer else [])]
        work += [(left, right, left @ right) for left, right in pairs]

    def epoch() -> None:
        for _ in range(0, len(train), settings.batch_size):
            for left, right, into in work:
                left.dot(right, into)

    return epoch


def epochs(train: fashion.Images) -> Iterator[list[str]]:
    for preset in BOOK:
        settings = PRESETS[preset]
        rivals = {"MLP Lab": ours, "PyTorch": pytorch, "products alone": products}
        if not settings.drop:  # scikit-learn has no dropout.
            rivals["scikit-learn"] = scikit_learn
        times = race({name: make(settings, train) for name, make in rivals.items()}, rounds=5)
        own = times.pop("MLP Lab")
        for name, other in times.items():
            if name == "products alone":
                verdict = f"{own / other:.2f}x as long", against("1.4x", own / other <= 1.4)
            else:
                verdict = f"{other / own:.1f}x as fast", against("2x", other / own >= 2)
            yield [preset, f"{own:.3f}", name, f"{other:.3f}", *verdict]


def largest_process(server: Server) -> float:
    """The resident megabytes of the web process or a compute process, whichever has most."""
    web = psutil.Process(server.process.pid)
    return max(each.memory_info().rss for each in [web, *web.children()]) / 1e6


def whole_runs(server: Server) -> Iterator[list[str]]:
    """Each preset, while `forward` is called and memory is read ten times a second."""
    with httpx2.Client(base_url=f"{server.url}/api/v1", timeout=300, trust_env=False) as client:

        def watch(finished: threading.Event) -> list[tuple[float, float]]:
            readings = []
            while not finished.wait(0.1):
                wait = seconds(lambda: client.post("forward", json={}).raise_for_status())
                readings.append((wait, largest_process(server)))
            return readings

        for preset, (low, high) in ACCURACY.items():
            finished, start = threading.Event(), time.perf_counter()
            with ThreadPoolExecutor(1) as threads:
                watching = threads.submit(watch, finished)
                try:
                    reply = client.post("fashion-mnist", json={"preset": preset, "data": "full"})
                finally:
                    finished.set()
            took, score = time.perf_counter() - start, reply.json()["test_accuracy"]
            waits, sizes = zip(*watching.result(), strict=True)
            wait, size = 1000 * percentile_95(waits), max(sizes)
            yield [
                preset,
                f"{score:.4f} ({against(f'{low} to {high}', low <= score <= high)})",
                f"{took:.1f}" + (f" ({against('20', took <= 20)})" if preset == "tuned" else ""),
                f"{size:.0f} ({against('600', size < 600)})",
                f"{wait:.1f} ({against('50', wait <= 50)})",
            ]


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    with serve() as server:
        try:
            train = fashion.load("train", "full")[: FashionRequest(data="full").sizes[0]]
        except FullSetError as error:
            print(f"\nFashion-MNIST was NOT MEASURED. {error}")
            return
        header = ["Preset", "Test accuracy", "Seconds", "Peak MB", "`forward`, 95th percentile ms"]
        table("On the full set, a whole run with its baseline", header, whole_runs(server))
    header = ["Model", "MLP Lab, s", "Against", "s", "MLP Lab is", "Target"]
    table("On the full set, one epoch", header, epochs(train))
