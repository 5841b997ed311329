"""The network that learns on the home page. Every visitor watches the same run."""

import asyncio
import json
import time
from itertools import count
from typing import Any

from pydantic_core import to_json

from mlp_lab.scheduling.live import LiveRun
from mlp_lab.scheduling.pool import Pool

SHOW_RATE, SHOW_EPOCHS, SHOW_REST_SECONDS = 15, 150, 2
SHOW = {"points": 300, "test_share": 0, "optimizer": "adam", "batch_size": 30, "hidden": [6, 4]}
ACTS: list[dict[str, Any]] = [
    {"dataset": "circles", "learning_rate": 0.004},
    {"dataset": "moons", "learning_rate": 0.006},
    {"dataset": "xor", "learning_rate": 0.004},
]


class SharedRun:
    """The home page's run. It moves on only when a visitor asks, and costs the same for many."""

    def __init__(self, pool: Pool) -> None:
        self.run, self.turn, self.acts = LiveRun(pool), asyncio.Lock(), count()
        self.opening = self.latest = ""  # The opening frame of an act has its settings and points.
        self.epoch, self.due = SHOW_EPOCHS, 0.0

    async def after(self, seen: str) -> str:
        """The latest frame, as soon as that is not `seen`."""
        if self.latest is seen or not self.latest:
            async with self.turn:
                if self.latest is seen or not self.latest:
                    await asyncio.sleep(max(0, self.due - time.monotonic()))
                    await self.move_on()
        return self.latest

    async def move_on(self) -> None:
        self.due = time.monotonic() + 1 / SHOW_RATE
        if self.epoch < SHOW_EPOCHS:
            self.latest = await self.run.answer(b'{"epochs": 1, "view": {}}')
            self.epoch = json.loads(self.latest)["epoch"]
            if self.epoch == SHOW_EPOCHS:
                self.due += SHOW_REST_SECONDS
        else:
            act = next(self.acts)
            settings = {**SHOW, **ACTS[act % len(ACTS)], "seed": act}
            self.run.held = None
            self.opening = await self.run.answer(to_json({"load": settings, "view": {}}))
            self.latest, self.epoch = self.opening, 0
