"""A submission is a request body that has been checked, as far as is quick, and priced."""

import hashlib
import uuid
from functools import cached_property

from pydantic_core import to_json

from mlp_lab.experiments.contract.experiment import Experiment, Request
from mlp_lab.experiments.contract.uploads import Upload
from mlp_lab.runtime.validation import parse

from .budgets import SMALL_BODY


class Submission:
    def __init__(
        self, experiment: Experiment, body: bytes, files: dict[str, Upload] | None = None
    ) -> None:
        self.experiment, self.body, self.files = experiment, body, files or {}
        self.request: Request | None = None
        self.seconds: float | None = None  # The price of a large body or a file is not yet known.
        if len(body) <= SMALL_BODY:
            self.request, cost = parse(experiment.request, body)
            self.seconds = None if self.files else cost.seconds

    @cached_property
    def key(self) -> bytes:
        """Equal for equal requests, however their JSON was spelled. Uploads share nothing."""
        if self.files:
            return uuid.uuid4().bytes
        content = self.body if self.request is None else to_json(self.request)
        return self.experiment.name.encode() + hashlib.sha256(content).digest()
