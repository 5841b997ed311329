"""POST /api/v1/goals/judge and /api/v1/goals/measure."""

import asyncio

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from mlp_lab.experiments.contract.experiment import Experiment
from mlp_lab.lessons.goals import QUESTIONS, Question
from mlp_lab.runtime.validation import parse
from mlp_lab.scheduling.submissions import Submission

from .api import add_route
from .bodies import read_body
from .browsers import browser_of
from .replies import PacedResponse, whole

BODY_BYTES = 1_000_000
SUMMARIES = {
    "goals/judge": "Run an attempt at an exercise, and say whether it meets the goal",
    "goals/measure": "Run an experiment, and work out formulas on its result",
}


class AnswerResponse(PacedResponse):
    """Waits for the run only as long as the client does."""

    def __init__(self, question: Question, request: Request) -> None:
        super().__init__(request)
        self.question = question

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self.while_connected(self.send_answer(), receive, send)

    async def send_answer(self) -> None:
        submission = Submission(self.question.experiment, self.question.body)
        result = await self.jobs.result(submission, browser_of(self.request))
        found = await asyncio.to_thread(self.question.answer, result)
        await self.send_whole(whole(found.model_dump_json().encode(), self.request))


async def ask(kind: Experiment, request: Request) -> Response:
    question, _ = parse(kind.request, await read_body(request, BODY_BYTES))
    assert isinstance(question, Question)
    return AnswerResponse(question, request)


def add_routes(router: APIRouter) -> None:
    for name, kind in QUESTIONS.items():
        path = f"/api/v1/{name}"
        add_route(router, path, kind, ask, kind.result, tags=["lessons"], summary=SUMMARIES[name])
