"""The engine against jit-compiled JAX: from a new architecture, once compiled, and on stacks."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from mlp_lab.data import fashion
from mlp_lab.data.fashion.files import FullSetError
from mlp_lab.engine.architecture import Architecture
from mlp_lab.engine.layers import Dropout
from mlp_lab.engine.network import Network
from mlp_lab.engine.stacks import member
from mlp_lab.experiments import catalog
from mlp_lab.experiments.fashion.fashion_mnist import PRESETS, FashionRequest
from mlp_lab.experiments.fashion.image_fit import ImageFit

from . import jax_peer
from .nets import CASES
from .report import against, race, seconds, table
from .watch import Fit, fits
from .workloads import SIZES

STACK = 16
CHECKED_STEPS, AGREEMENT = 8, 0.02  # of the distance that the weights moved


def check(fit: Fit) -> None:
    """Both must reach the same weights. Dropout is left out, since each draws its own masks."""
    rows = slice(CHECKED_STEPS * fit.recipe.batch_size + 1)
    targets = (
        fit.targets[..., rows] if fit.recipe.loss == "cross_entropy" else fit.targets[..., rows, :]
    )
    kept = [layer for layer in fit.start.architecture.layers if not isinstance(layer, Dropout)]
    start = Network(Architecture(kept), fit.start.parameters)
    brief = Fit(start, fit.recipe, fit.inputs[..., rows, :], targets, 2)
    run, theirs = brief(), jax_peer.trainer(brief)()
    sound, ours = run.diverged_at == 0, run.network.parameters
    gap, moved = (np.linalg.norm((ours - each.parameters)[sound]) for each in (theirs, fit.start))
    assert gap <= AGREEMENT * moved, f"JAX is {gap} away, after a move of {moved}."


def all_of(actions: Sequence[Callable[[], object]]) -> Callable[[], object]:
    return lambda: [action() for action in actions]


def figures() -> Iterator[list[str]]:
    """JAX repeats every training of a default run, and is charged our time for the rest of it."""
    for name, experiment in catalog().items():
        run = partial(experiment, **SIZES[name].start)
        if not experiment.figures or not (trainings := fits(run)):
            continue
        whole, ours = race({"whole": run, "ours": all_of(trainings)}, rounds=3).values()
        check(trainings[0])
        theirs = all_of([jax_peer.trainer(fit) for fit in trainings])
        jax_peer.forget()
        cold, warm, rest = seconds(theirs), seconds(theirs), max(whole - ours, 0)
        lead = (cold + rest) / (ours + rest)
        times = (f"{each * 1e3:,.0f}" for each in (rest, ours, cold, warm))
        yield [f"`{name}`", *times, f"{warm / ours:.2f}x", f"{lead:.1f}x", against("2x", lead >= 2)]


def small_nets() -> Iterator[list[str]]:
    for case in CASES[:-1]:
        alone, stacked = case.fit(), case.fit(STACK)
        check(stacked)
        singles = [replace(stacked, start=member(stacked.start, at)) for at in range(STACK)]
        contenders: dict[str, Callable[[], object]] = {
            "alone": alone,
            "stacked": stacked,
            "in turn": all_of([jax_peer.trainer(fit) for fit in singles]),
            "vmap": jax_peer.trainer(stacked),
        }
        times = race(contenders, rounds=3)
        times["alone"] *= STACK
        lead = times["in turn"] / times["stacked"]
        yield [
            case.label,
            *(f"{each / STACK / case.steps * 1e6:.1f}" for each in times.values()),
            f"{times['vmap'] / times['stacked']:.2f}x",
            f"{lead:.2f}x",
            against("2x", lead >= 2),
        ]


def epochs(train: fashion.Images) -> Iterator[list[str]]:
    for preset, settings in PRESETS.items():
        posed = ImageFit(settings, train, train[:1])
        fit = Fit(posed.run.network, posed.recipe, train.pixels, train.labels)
        check(fit)
        ours, theirs = race({"ours": fit, "jax": jax_peer.trainer(fit)}, rounds=3).values()
        verdict = f"{theirs / ours:.2f}x", against("1x", theirs >= ours)
        yield [preset, f"{ours:.3f}", f"{theirs:.3f}", *verdict]


def main() -> None:
    with threadpool_limits(1):  # as in the server. JAX may use every core.
        header = ["Figure", "Besides training", "MLP Lab", "JAX, new", "JAX, compiled"]
        header += ["Lead in training, compiled", "Lead to the result, new", "Target"]
        table("Each default run that trains, in ms", header, figures())
        header = ["Net, batch", "MLP Lab, alone", "Stacked", "JAX, in turn", "JAX, `vmap`"]
        header += ["Lead over `vmap`", "Lead over JAX in turn", "Target"]
        table(f"{STACK} small nets, compiled, in µs per step of one net", header, small_nets())
    try:
        train = fashion.load("train", "full")[: FashionRequest(data="full").sizes[0]]
    except FullSetError as error:
        print(f"\nFashion-MNIST was NOT MEASURED. {error}")
        return
    header = ["Preset", "MLP Lab", "JAX", "Lead", "Target"]
    table("An epoch of the full Fashion-MNIST, compiled, in seconds", header, epochs(train))
