"""The kernel's side of a figure in a notebook. It answers kit/transport/kernel.js.

The browser asks for each slice of a run. So a run needs no thread, other cells can run between its
slices, and it ends when the browser stops asking.
"""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs
from uuid import uuid4

from pydantic_core import to_json

from mlp_lab.data import labeled_points
from mlp_lab.data.tables import UnreadableError
from mlp_lab.experiments import catalog
from mlp_lab.experiments.contract.experiment import Experiment, File, Model, Request
from mlp_lab.experiments.contract.uploads import Upload
from mlp_lab.experiments.playground.presets import CHALLENGES, PRESETS, PresetsAndChallenges
from mlp_lab.progress import Running
from mlp_lab.runtime import code, live
from mlp_lab.runtime.data_files import runnable
from mlp_lab.runtime.refusals import RefusalError, as_refusals
from mlp_lab.runtime.runs import SlicedRun
from mlp_lab.runtime.validation import parse
from mlp_lab.scheduling.live import SLICE_SECONDS as FRAME_SECONDS

from .page import figure_for, page
from .results import Result
from .running import run, servers_threads
from .settings import request_for, settings_of

SLICE_SECONDS = 0.25  # Long enough that the trip to a distant kernel is a small part of the time.
KEPT_RESULTS = 4

Json = dict[str, Any]


class Session:
    """What the kernel holds for one figure. Each method in `answer`'s table takes one message."""

    def __init__(self, result: Result, on_settings: Callable[[Json], None]) -> None:
        self.experiment = catalog()[result._experiment]
        self.figure = figure_for(self.experiment, result._request)
        self.settings = settings_of(result._request)
        self.on_settings = on_settings
        self.results = deque([result], maxlen=KEPT_RESULTS)
        self.runs: dict[str, tuple[SlicedRun, Request]] = {}
        self.live_runs: dict[str, bytes] = {}
        self.pieces: dict[str, list[bytes]] = {}
        self.uploads: dict[str, Upload] = {}

    def answer(self, kind: str, arguments: Json) -> tuple[Json, bytes]:
        """The reply to a message, as a head and a body. It is a refusal if anything goes wrong."""
        methods: dict[str, Callable[..., bytes | None]] = {
            "page": lambda: page(self.figure).encode(),
            "opening": self.opening,
            "settings": self.follow,
            "piece": self.add_piece,
            "upload": self.finish_upload,
            "start": self.start,
            "advance": self.advance,
            "drop": self.drop,
            "live": self.advance_live,
            "script": self.script,
            "playground/lessons": presets,
            "playground/points": self.points,
        }
        try:
            with as_refusals():
                body = methods[kind](**arguments)
            return {"isRunning": arguments.get("run") in self.runs}, body or b"null"
        except RefusalError as error:
            return {"code": error.status, "detail": error.detail}, b""
        except KeyboardInterrupt:
            return {"code": 500, "detail": "The kernel was interrupted."}, b""

    def result(self) -> Result:
        """That of the current settings. It is computed only if the figure has not yet done so."""
        with suppress(RefusalError):  # `run` explains the refusal.
            if kept := self.kept(self.experiment, request_for(self.experiment, self.settings)):
                return kept
        self.results.append(run(self.experiment.name, **self.settings))
        return self.results[-1]

    def kept(self, experiment: Experiment, request: Request) -> Result | None:
        asked = experiment.name, request
        return next((r for r in self.results if (r._experiment, r._request) == asked), None)

    def opening(self) -> bytes:
        """What the figure opens on. The files stay here, and the browser gets their keys."""
        uploads = {k: (uuid4().hex, v) for k, v in self.settings.items() if isinstance(v, Upload)}
        self.uploads.update(uploads.values())
        keys = {field: key for field, (key, _) in uploads.items()}
        return to_json({"body": self.settings, "files": keys})

    def with_files(self, body: Json, files: dict[str, str]) -> Json:
        return body | {field: self.uploads[key] for field, key in files.items()}

    def follow(self, body: Json, files: dict[str, str]) -> None:
        self.settings = self.with_files(body, files)
        self.on_settings(self.settings)

    def add_piece(self, key: str, content: bytes) -> None:
        self.pieces.setdefault(key, []).append(content)

    def finish_upload(self, key: str, name: str) -> None:
        self.uploads[key] = Upload.of(b"".join(self.pieces.pop(key, [])), name[-255:])

    def start(self, run: str, endpoint: str, body: Json, files: dict[str, str]) -> bytes:
        experiment = runnable(endpoint)
        request = request_for(experiment, self.with_files(body, files))
        self.runs[run] = SlicedRun(self.steps(experiment, request)), request
        return self.advance(run)

    def steps(self, experiment: Experiment, request: Request) -> Running[Model]:
        if experiment.result is File:
            return (yield from experiment.steps(request))
        if kept := self.kept(experiment, request):
            return kept._answer
        answer = yield from experiment.steps(request)
        self.results.append(Result(experiment.name, request, answer))
        return answer

    def advance(self, run: str) -> bytes:
        sliced, request = self.runs.pop(run)
        with servers_threads(request):
            is_over, reply = sliced.advance(SLICE_SECONDS, previews=True)
        if not is_over:
            self.runs[run] = sliced, request
        return reply

    def drop(self, run: str) -> None:
        self.runs.pop(run, None)

    def advance_live(self, channel: str, command: Json) -> bytes:
        held = self.live_runs.get(channel)
        self.live_runs[channel], frame = live.advance(held, to_json(command), FRAME_SECONDS)
        return frame.encode()

    def script(self, endpoint: str, body: Json) -> bytes:
        experiment = catalog()[endpoint]
        return to_json(code.write(experiment, parse(experiment.request, to_json(body))[0]))

    def points(self, content: bytes, query: str) -> bytes:
        columns = [int(at) for text in parse_qs(query).get("columns", []) for at in text.split(",")]
        try:
            return to_json(labeled_points.read(content, columns))
        except UnreadableError as error:
            raise RefusalError(422, f"body: {error}") from None


def presets() -> bytes:
    return to_json(PresetsAndChallenges(presets=PRESETS, challenges=CHALLENGES))
