"""A queued pair as an item, with its reason in one plain sentence."""

from collections.abc import Mapping, Sequence
from itertools import compress

from audit.queue.candidates import Candidates
from audit.queue.items import Item, Kind
from audit.queue.signals import Signal
from audit.queue.stakes import KINDS
from audit.records import GRADES

_WORTH_NAMING = 0.25  # in log odds
_FOR = {
    Signal.MATCH: "it matches the question's words closely",
    Signal.TYPICAL: "it says what other top results say",
    Signal.LIKE_RELEVANT: "it resembles a chunk that is marked relevant",
    Signal.REFERENCE: "it holds much of the reference answer",
    Signal.ANSWER: "it supports the answer that the system gave",
}
_INVERSE = {Signal.LIKE_IRRELEVANT, Signal.OUTDONE, Signal.REFUSED}  # the more, the less likely
_AGAINST = {
    Signal.MATCH: "it lacks words of the question that other chunks have",
    Signal.TYPICAL: "it has little in common with the other top results",
    Signal.LIKE_RELEVANT: "it is unlike the other chunks that are marked relevant",
    Signal.LIKE_IRRELEVANT: "it resembles a chunk that is marked not relevant",
    Signal.REFERENCE: "it holds little of the reference answer",
    Signal.OUTDONE: "another chunk fits the reference answer better",
    Signal.ANSWER: "it does not support the answer that the system gave",
    Signal.REFUSED: "the system read it and declined to answer",
}


def item(found: Candidates, row: int) -> Item:
    kind = KINDS[found.stakes.kinds[row]]
    clears = tuple(compress(found.terms.runs, found.stakes.clears[row]))
    query_no, chunk_no = int(found.queries[row]), int(found.table.rows(slice(row, row + 1)).chunks[0])
    return Item(query_no, chunk_no, kind, _reason(found, row, kind, clears), clears, float(found.chances[row]))


def _reason(found: Candidates, row: int, kind: Kind, clears: Sequence[str]) -> str:
    table, terms = found.table, found.terms
    match kind:
        case Kind.MAY_CLEAR:
            return f"If it is relevant, {_tests(len(clears), 'failing')} would pass; {_case_for(found, row)}."
        case Kind.UNLABELLED:
            return f"The question has no label yet, and this chunk may answer it; {_case_for(found, row)}."
        case Kind.DOUBTFUL_GOLD:
            passes = int(found.stakes.if_wrong[row])
            doubt = _strongest(found, row, _AGAINST, -1) or "its text does little to bear that out"
            return f"Only this chunk's label makes {_tests(passes)} pass, but {doubt}."
        case Kind.STALE:
            return f"Its text has changed since it was graded {_named(table.earlier[row])}."
        case Kind.NEAR_DUPLICATE:
            own, other = _named(table.grades[row]), _named(found.evidence.twins[row])
            return f"It is labelled {own}, but a chunk with almost the same text is {other}."
        case Kind.POOL:
            runs = int((table.ranks[row] < terms.depth)[list(terms.chosen)].sum())
            whose = "a run" if runs == 1 else f"{runs} runs"
            return f"It is in the top {terms.depth} of {whose}, and earns nothing there until it has a grade."
        case Kind.CHANGED:
            effect = "which run wins on this question" if found.stakes.decides[row].any() else "which ranks better"
            return f"Only one of the two runs has it in its top {terms.k}, so its grade can decide {effect}."


def _case_for(found: Candidates, row: int) -> str:
    ranks, k = found.table.ranks[row], found.terms.k
    agreeing = int((ranks < k).sum())
    ranked = f"{agreeing} runs rank it in their top {k}" if agreeing > 1 else f"a run ranks it number {ranks.min() + 1}"
    return _strongest(found, row, {Signal.CONSENSUS: ranked} | _FOR, 1) or ranked


def _strongest(found: Candidates, row: int, phrases: Mapping[Signal, str], direction: int) -> str | None:
    """A signal counts only if its phrase is true, whatever sign its weight has come to have."""
    values = found.evidence.signals[row]
    pulls = values * found.model.weights * direction
    true = [signal for signal in phrases if values[signal] * direction * (-1 if signal in _INVERSE else 1) > 0]
    best = max(true, key=lambda signal: pulls[signal], default=None)
    return phrases[best] if best is not None and pulls[best] >= _WORTH_NAMING else None


def _tests(count: int, quality: str = "") -> str:
    return " ".join(filter(None, ["a" if count == 1 else str(count), quality, "test" if count == 1 else "tests"]))


def _named(grade: int) -> str:
    return f"“{GRADES[int(grade)].lower()}”"
