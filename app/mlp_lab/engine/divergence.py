"""Noticing that training has blown up, and going back to the last good step."""

from collections.abc import Iterator

import numpy as np

from .arrays import Array
from .training import Recipe, Run, steps

BLOWN_UP = 1e6
"""A parameter past this size, or not a number, means that training has diverged."""


def guarded_steps(run: Run, recipe: Recipe, inputs: Array, targets: Array) -> Iterator[None]:
    """One epoch's steps. A network that blows up is held at its last good step from then on."""
    parameters, moments, step = run.network.parameters.copy(), run.moments.copy(), run.step
    yield from steps(run, recipe, inputs, targets)
    if not surely_healthy(run) and not (healthy(run) | (run.diverged_at > 0)).all():
        # Checking every step would slow all training, so only a bad epoch is gone over again.
        run.network.parameters[:], run.moments[:], run.step = parameters, moments, step
        for _ in steps(run, recipe, inputs, targets):
            run.diverged_at[~healthy(run) & (run.diverged_at == 0)] = run.step
            hold_diverged(run, parameters, moments)
            if run.diverged:
                run.step -= 1
                return
            parameters[:], moments[:] = run.network.parameters, run.moments
            yield
    elif np.count_nonzero(run.diverged_at):
        hold_diverged(run, parameters, moments)
    run.epoch += 1


def surely_healthy(run: Run) -> bool:
    """A quick test: no number is larger than the length of the vector that holds it."""
    parameters, moments = run.network.parameters, run.moments
    return bool(np.vdot(parameters, parameters) + np.vdot(moments, moments) < BLOWN_UP**2 / 2)


def healthy(run: Run) -> Array:
    bounded = np.abs(run.network.parameters).max(axis=-1) <= BLOWN_UP
    return bounded & np.isfinite(run.moments).all(axis=(0, -1))


def hold_diverged(run: Run, parameters: Array, moments: Array) -> None:
    held = run.diverged_at[..., None] > 0
    np.copyto(run.network.parameters, parameters, where=held)
    np.copyto(run.moments, moments, where=held)
