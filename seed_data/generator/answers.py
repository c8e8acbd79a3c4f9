"""Writes a run's answer from its context, keeping the place and true verdict of every claim."""

from dataclasses import dataclass
from random import Random

from . import filings
from .model import Chunk, Claim, Question, Reply, supported
from .wording import phrases


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    quote: str
    verdict: str


@dataclass(frozen=True)
class Answer:
    text: str
    spans: list[Span]


def write_answer(question: Question, reply: Reply, context: list[Chunk], rng: Random) -> Answer:
    about_filings = question.domain == filings.DOMAIN
    if reply is Reply.REFUSAL:
        place = "the full annual report" if about_filings else f"the full {question.owner} documentation"
        return Answer(rng.choice(phrases("refusals")).format(subject=question.subject, place=place), [])
    mistake = question.mistakes.get(reply)
    claims = mistake.claims if mistake else supported(rng.choice(question.answers))
    fact = mistake.quotes if mistake and mistake.quotes else question.fact
    # An invented answer has no source, and cites the first chunk all the same.
    sources = [n for n, chunk in enumerate(context, start=1) if chunk.grade(fact) == 2] or [1]
    answer = _cite(claims, sources[: rng.choice((1, 2))])
    if reply is Reply.HEDGE:
        missing = rng.choice(phrases("missing_from_filings" if about_filings else "missing_from_docs"))
        return Answer(f"{answer.text} {rng.choice(phrases('hedges')).format(missing=missing)}", answer.spans)
    return answer


def _cite(claims: list[Claim], sources: list[int]) -> Answer:
    marks = "".join(f"[{n}]" for n in sources)
    text, spans = "", []
    for claim in claims:
        quote = claim.text.removesuffix(".")
        spans.append(Span(len(text), len(text) + len(quote), quote, claim.verdict))
        text += f"{quote} {marks}. "
    return Answer(text.rstrip(), spans)
