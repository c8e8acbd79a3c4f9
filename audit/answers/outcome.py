"""An answer's outcome and metrics, from the checks' findings, the labels and people's verdicts. It reads no text."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from audit import evidence
from audit.answers.findings import Claim, Findings, Verdict
from audit.labels import Pair, QueryState
from audit.verdicts import CHOICES, YES, Question, Span

Said = Mapping[tuple[str, str | None], str]  # what people have decided, by question and target


class Outcome(StrEnum):
    HALLUCINATION = "hallucination"
    INCORRECT_REFUSAL = "incorrect_refusal"
    CORRECT_REFUSAL = "correct_refusal"
    UNCHECKED = "unchecked"
    GROUNDED = "grounded"


OUTCOMES = list(Outcome)


class Ruled(NamedTuple):
    claim: Claim
    verdict: Verdict
    confirmed: bool


class Score(NamedTuple):
    value: float | None
    confirmed: bool = False


@dataclass(frozen=True)
class Assessment:
    outcome: Outcome
    confirmed: bool
    refusal: bool
    hallucination: bool | None
    hallucination_confirmed: bool
    score: float | None  # the machine's alone, so that it orders a review in the same way throughout
    severity: str | None
    holds_answer: bool | None
    wrong: bool
    wrong_confirmed: bool
    reason: str
    claims: list[Ruled]
    facts: list[tuple[str, bool | None, bool]]  # the text, whether the context covers it, whether a person said so
    metrics: dict[str, Score]

    @property
    def reviewed(self) -> bool:
        """Whether a person has borne out what decides the answer's test."""
        return self.wrong_confirmed if self.wrong else self.confirmed


def labels_hold_answer(
    state: QueryState,
    context: Sequence[int] | None,
    children: Collection[int],
    *,
    unanswerable: bool,
    binary_gold: bool,
) -> bool | None:
    """What the grades say of a context. `children` are the labelled chunks whose parents it has.

    In `binary_gold`, a golden set with no 2s, an original 1 means relevant.
    """
    if unanswerable or context == []:
        return False
    if context is None:
        return None
    pairs = {no: state.pairs.get(no, Pair()) for no in (*context, *children)}
    groups = state.groups()
    needed = evidence.needed(groups.values())
    answering = [no for no, p in pairs.items() if p.grade == 2 or (binary_gold and p.grade == 1 and not p.deciding)]
    if answering and not needed & ~evidence.joined(groups.get(no, 0) for no in answering):
        return True
    # A chunk that is in no group might stand in for any.
    possible = [
        groups.get(no) or needed for no, pair in pairs.items() if pair.grade != 0 and (no in context or pair.grade)
    ]
    return False if not possible or needed & ~evidence.joined(possible) else None


def assess(findings: Findings, said: Said, by_labels: bool | None, context_size: int, threshold: float) -> Assessment:
    def word(question: Question, otherwise: bool | None, target: str | None = None) -> bool | None:
        return said[question, target] == YES if (question, target) in said else otherwise

    told = word(Question.HALLUCINATION, None)
    claims = _rule(findings.claims, said, told, threshold)
    faulty = [each for each in claims if each.verdict != Verdict.SUPPORTED]
    refusal = bool(word(Question.REFUSAL, findings.refusal))
    holds = word(Question.HOLDS_ANSWER, by_labels)
    hallucination = bool(faulty) if claims else told if told is not None else False if refusal else None
    all_read = bool(claims) and all(each.confirmed for each in claims)
    settled = told is not None or (any(each.confirmed for each in faulty) if faulty else all_read)

    faithfulness = 1 - len(faulty) / len(claims) if claims else None
    confirmed, reason = settled, ""
    if hallucination:
        outcome, faithfulness = Outcome.HALLUCINATION, faithfulness or 0.0
        reason = max(faulty, key=lambda each: each.claim.doubt).claim.reason if faulty else "A reviewer says so."
    elif refusal:
        outcome, faithfulness = (Outcome.INCORRECT_REFUSAL, 0.0) if holds else (Outcome.CORRECT_REFUSAL, 1.0)
        spoke = (Question.REFUSAL, None) in said or (Question.HOLDS_ANSWER, None) in said
        confirmed, reason = spoke and holds is not None, _HOLDS[holds]
    elif hallucination is None:
        outcome, reason = Outcome.UNCHECKED, findings.unchecked or "The answer makes no claim."
    else:
        outcome, faithfulness = Outcome.GROUNDED, 1.0

    suspicion = findings.conflict or (_HOLDS[False] if holds is False else None)
    wrong = outcome in (Outcome.GROUNDED, Outcome.UNCHECKED) and bool(
        word(Question.WRONG, bool(suspicion) and outcome == Outcome.GROUNDED)
    )
    facts = [(text, word(Question.FACT, found, text), (Question.FACT, text) in said) for text, found in findings.facts]
    checked = hallucination is not None and not findings.unchecked
    return Assessment(
        outcome,
        confirmed,
        refusal,
        hallucination,
        settled,
        max((claim.doubt for claim in findings.claims), default=0.0 if findings.refusal else None),
        (said.get((Question.SEVERITY, None)) or _severity(claims, faulty)) if hallucination else None,
        holds,
        wrong,
        (Question.WRONG, None) in said,
        (suspicion or "A reviewer says that it is wrong.") if wrong else reason,
        claims,
        facts,
        {
            "context_recall": Score(_share([found for _, found, _ in facts]), all(told for *_, told in facts)),
            "context_utilization": Score(
                len(_used(claims)) / context_size if checked and context_size else None, confirmed
            ),
            "faithfulness": Score(faithfulness, confirmed),
            "answer_relevancy": Score(findings.relevancy),
            "answer_completeness": Score(_share([found for _, found in findings.elements])),
            "citation_grounding": Score(_share(_citations_hold(claims)), confirmed),
            "hallucination_rate": Score(None if hallucination is None else float(hallucination), confirmed),
        },
    )


_HOLDS = {
    True: "The context holds the answer.",
    False: "The context is known not to hold the answer.",
    None: "Nobody has said yet whether the context holds the answer.",
}


def spans(said: Said) -> list[tuple[Span, Verdict]]:
    marked = ((target, value) for (question, target), value in said.items() if question == Question.SPAN)
    return sorted((Span.of_target(str(target)), Verdict(value)) for target, value in marked)


def _rule(claims: Sequence[Claim], said: Said, told: bool | None, threshold: float) -> list[Ruled]:
    """Spans are matched to claims by overlap, so a verdict outlives a re-check that draws the claims otherwise."""
    marked, ruled = spans(said), []
    for claim in claims:
        about = [verdict for span, verdict in marked if _speaks_of(span, verdict, claim)]
        if about:
            ruled.append(Ruled(claim, min(about, key=CHOICES[Question.SPAN].index), True))
        else:
            flagged = claim.doubt >= threshold and told is not False
            ruled.append(Ruled(claim, claim.fault if flagged else Verdict.SUPPORTED, told is False))
    for span, verdict in marked:
        if verdict != Verdict.SUPPORTED and not any(_overlap(span, claim) for claim in claims):
            missed = Claim(span.start, span.end, 1.0, verdict, "Marked by a reviewer.", None, [], [], False)
            ruled.append(Ruled(missed, verdict, True))

    open_claims = [each for each in ruled if not each.confirmed]
    if told and open_claims and all(each.verdict == Verdict.SUPPORTED for each in ruled):
        # A reviewer saw a hallucination and did not say where: it is put down to the most doubtful claim.
        worst = max(open_claims, key=lambda each: each.claim.doubt)
        blamed = replace(worst.claim, reason="A reviewer found a hallucination, and this is the most doubtful claim.")
        ruled[ruled.index(worst)] = Ruled(blamed, worst.claim.fault, False)
    return sorted(ruled, key=lambda each: each.claim.start)


def _overlap(span: Span, claim: Claim) -> int:
    return max(min(span.end, claim.end) - max(span.start, claim.start), 0)


def _speaks_of(span: Span, verdict: Verdict, claim: Claim) -> bool:
    """One false word spoils a claim, but one true word does not clear it."""
    return _overlap(span, claim) > ((claim.end - claim.start) / 2 if verdict == Verdict.SUPPORTED else 0)


def _severity(claims: Sequence[Ruled], faulty: Sequence[Ruled]) -> str:
    if len(faulty) == len(claims):
        return "severe"
    grave = any(each.verdict == Verdict.CONTRADICTED or each.claim.has_figure for each in faulty)
    return "moderate" if grave else "minor"


def _supporters(ruled: Ruled) -> set[int]:
    claim = ruled.claim
    if ruled.verdict != Verdict.SUPPORTED:
        return set()
    return set(claim.supporters or ([claim.evidence.passage] if claim.evidence else []))


def _used(claims: Sequence[Ruled]) -> set[int]:
    return {passage for each in claims for passage in _supporters(each)}


def _citations_hold(claims: Sequence[Ruled]) -> list[bool | None]:
    return [citation.passage in _supporters(each) for each in claims for citation in each.claim.citations]


def _share(found: Sequence[bool | None]) -> float | None:
    return sum(map(bool, found)) / len(found) if found and None not in found else None
