"""`mlp-lab mark` on a class's hand-ins. No two attempts are alike, so every one is run."""

import json
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from .lab import COMMAND
from .report import against, table

STUDENTS = 120
GOALS = {
    "symmetry": "test_accuracy >= 0.95",
    "width": "max(fits.test_accuracy) >= 0.95",
    "regularizers": 'status == "ok"',
    "playground": "fresh_accuracy >= 0.95",
}


def exercise(figure: str, goal: str) -> str:
    keys = {"id": figure, "figure": figure, "free": ["seed"], "goal": goal}
    body = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    return f"```{{exercise}} Find a good seed.\n{body}```\n"


def hand_in(student: int) -> str:
    attempt = {"settings": {"seed": student}, "met": True, "score": None}
    return json.dumps(
        {
            "format": "mlp-lab-answers",
            "version": 1,
            "lesson": "/lessons/homework",
            "name": f"Student {student}",
            "saved": "2027-01-01T12:00:00Z",
            "predictions": {},
            "exercises": dict.fromkeys(GOALS, attempt),
        }
    )


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        blocks = [exercise(figure, goal) for figure, goal in GOALS.items()]
        (folder / "homework.md").write_text("\n".join(["# Homework", *blocks]))
        for student in range(STUDENTS):
            (folder / f"{student}.json").write_text(hand_in(student))
        start = time.perf_counter()
        command = [*COMMAND, "mark", "homework.md", "."]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        seconds = time.perf_counter() - start
        assert "cannot be run" not in (folder / "homework-marks.csv").read_text(encoding="utf-8")
    row = [", ".join(GOALS), f"{seconds:.1f} s ({against('60 s', seconds < 60)})"]
    table(f"Marking {STUDENTS} hand-ins", ["Exercises", "Time"], [row])
