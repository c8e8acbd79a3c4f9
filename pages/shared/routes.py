"""The routes that the Grade and Review pages call. They are private to those, and may change in any release."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, Field, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from audit import limits
from audit.errors import RegradeError, UnavailableError
from audit.workflows.database import Dataset
from audit.workflows.grading import cards, desk, judging
from audit.workflows.grading.dealing import Filter
from audit.workflows.grading.judging import Number, Operation
from audit.workflows.reviewing import review as reviewing
from pages.shared import passes
from pages.shared.browser import STATIC, base_path


class _Place(BaseModel):
    link: str | None = None
    resume: Number | None = None


class _Open(_Place):
    filter: Filter


class _More(BaseModel):
    filter: Filter
    beyond: Number
    backwards: bool = False


class _Deal(BaseModel):
    filter: Filter
    seen: list[Number]


class _Save(BaseModel):
    operations: list[Operation] = Field(max_length=limits.OPERATIONS)
    filter: Filter | None = None
    review: reviewing.Filter | None = None
    watching: list[Number] = Field(default=[], max_length=limits.OPERATIONS)


class _OpenReview(_Place):
    filter: reviewing.Filter


class _MoreAnswers(BaseModel):
    filter: reviewing.Filter
    numbers: list[Number] = Field(max_length=limits.OPERATIONS)


class _Search(BaseModel):
    query: Number
    text: str = Field(max_length=2000, pattern=r"^[^\x00]*$")


class _Parent(BaseModel):
    chunk: Number


class _Guideline(BaseModel):
    text: str


def _open(dataset: Dataset, person: str, body: _Open) -> Any:
    return desk.open_desk(dataset, person, body.filter, body.link, body.resume)


def _more(dataset: Dataset, person: str, body: _More) -> Any:
    return desk.more_sheets(dataset, person, body.filter, body.beyond, body.backwards)


def _deal(dataset: Dataset, person: str, body: _Deal) -> Any:
    return desk.deal_sheets(dataset, person, body.filter, body.seen)


def _save(dataset: Dataset, person: str, body: _Save) -> Any:
    receipt = vars(judging.save(dataset, person, body.operations))
    touched = {operation.query for operation in body.operations} | set(body.watching)
    if body.review:
        return receipt | reviewing.standings(dataset, person, body.review, touched)
    if body.filter:
        return receipt | desk.standings(dataset, person, body.filter, touched, idle=not body.operations)
    return receipt


def _open_review(dataset: Dataset, person: str, body: _OpenReview) -> Any:
    return reviewing.open_review(dataset, person, body.filter, body.link, body.resume)


def _more_answers(dataset: Dataset, person: str, body: _MoreAnswers) -> Any:
    return reviewing.more_sheets(dataset, person, body.filter, body.numbers)


def _search(dataset: Dataset, person: str, body: _Search) -> Any:
    return cards.find(dataset, person, body.query, body.text)


def _parent(dataset: Dataset, person: str, body: _Parent) -> Any:
    return cards.parent(dataset, body.chunk)


def _guideline(dataset: Dataset, person: str, body: _Guideline) -> Any:
    return {"guideline": dataset.change_settings({"guideline": body.text}).guideline}


def _route(name: str, model: type[BaseModel], work: Callable[[Dataset, str, Any], Any]) -> Route:
    def answer(pass_text: str, body: bytes) -> Response:
        try:
            holder = passes.check(pass_text)
            if holder is None:
                return JSONResponse({"error": "The server no longer has this dataset. Reload the page."}, 401)
            return JSONResponse(work(*holder, model.model_validate_json(body)))
        except ValidationError as error:
            return JSONResponse({"error": f"The request is malformed: {error.errors()[0]['msg']}."}, 400)
        except RegradeError as error:
            return JSONResponse({"error": str(error)}, 503 if isinstance(error, UnavailableError) else 400)

    async def endpoint(request: Request) -> Response:
        length = request.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > limits.REQUEST_BYTES:
            return JSONResponse({"error": f"A request must state a length of at most {limits.REQUEST_BYTES:,}."}, 413)
        try:
            body = await request.body()
        except ClientDisconnect:  # a reload; the outbox sends it again
            return Response(status_code=400)
        response = await run_in_threadpool(answer, request.headers.get("x-regrade-pass", ""), body)
        # Streamlit's socket lacks TCP_NODELAY, so on a kept connection each body waits 40 ms behind its headers.
        response.headers["Connection"] = "close"
        return response

    return Route(f"/{name}", endpoint, methods=["POST"])


class _Revalidated(StaticFiles):
    """So that no browser runs last release's scripts against this one."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"
        return response


def all_routes() -> list[BaseRoute]:
    routes = [
        _route("open", _Open, _open),
        _route("more", _More, _more),
        _route("deal", _Deal, _deal),
        _route("save", _Save, _save),
        _route("review/open", _OpenReview, _open_review),
        _route("review/more", _MoreAnswers, _more_answers),
        _route("search", _Search, _search),
        _route("parent", _Parent, _parent),
        _route("guideline", _Guideline, _guideline),
        Mount("/static", _Revalidated(directory=STATIC)),
    ]
    return [Mount(base_path(), routes=routes)]
