"""The built-in checks of one answer. They need no model and no network, and the same case gives the same findings."""

from audit import limits
from audit.answers import response, sentences
from audit.answers.findings import DEFAULT_THRESHOLD, Case, Claim, Evidence, Findings, Item, Verdict
from audit.answers.response import Statement
from audit.answers.support import coverage, languages, numbers, reference
from audit.answers.support.claims import Comparison, compare_all
from audit.answers.support.context import Context

VERSION = 2  # raise it when a change should make stored findings be computed again
_NO_CLAIM = "The answer makes no claim that can be checked."


def check(case: Case) -> Findings:
    texts = case.answer, case.reference_answer or "", *(case.required_facts or ()), *(case.expected_elements or ())
    if sum(map(len, texts)) > limits.CHECKED_CHARACTERS:
        too_long = f"The answer and what is expected of it are over {limits.CHECKED_CHARACTERS:,} characters."
        return Findings(False, [], [], too_long, None, None, [], [])
    passages = case.context or []
    read = response.read(case.answer, case.query, [passage.chunk_id for passage in passages])
    context = Context(passage.text for passage in passages)
    said = [statement.text for statement in read.statements]
    claims, unchecked = _claims(case, read.statements, context) if said or not read.refusal else ([], None)
    expected = _reference_claims(case)
    # Hedges are left out: "the excerpts do not give the margin" does not supply the margin.
    answer = Context(said, split=False)
    return Findings(
        refusal=read.refusal,
        hedges=read.hedges,
        claims=claims,
        unchecked=unchecked,
        conflict=reference.conflict(said, expected, case.query) if expected else None,
        relevancy=coverage.relevancy(case.query, answer) if case.query else None,
        facts=_facts(case, case.required_facts or expected, context),
        elements=_elements(case, case.expected_elements or expected, answer),
    )


def _claims(case: Case, statements: list[Statement], context: Context) -> tuple[list[Claim], str | None]:
    if case.context is None:
        return [], "The context was not recorded."
    unread = sum(passage.text is None for passage in case.context)
    empty = not any(text.strip() for text in context.texts)
    if unread and empty:
        return [], "The text of the context's chunks is not known."
    if not statements:
        return [], _NO_CLAIM
    if empty:
        return [_baseless(statement) for statement in statements], None
    said = [statement.text for statement in statements]
    compared = compare_all(said, context, case.query)
    # "It is so" has nothing to look for, and must not pass for supported.
    claims = [_claim(one, each) for one, each in zip(statements, compared, strict=True) if each.size or each.has_figure]
    if not claims:
        return [], _NO_CLAIM
    foreign = 3 * sum(each.new for each in compared) >= sum(each.size for each in compared)
    if foreign and languages.differ(" ".join(said), context.texts):
        return [], "The answer and the context are in different languages."
    if unread and any(claim.doubt >= DEFAULT_THRESHOLD for claim in claims):
        return [], f"A claim may rest on a chunk whose text is not known ({unread} of {len(case.context)})."
    return claims, None


def _baseless(statement: Statement) -> Claim:
    return Claim(
        statement.start,
        statement.end,
        doubt=1.0,
        fault=Verdict.UNSUPPORTED,
        reason="The context is empty.",
        evidence=None,
        supporters=[],
        citations=statement.citations,
        has_figure=bool(numbers.stated(statement.text)),
    )


def _claim(statement: Statement, compared: Comparison) -> Claim:
    objection, doubt = compared.objection, compared.doubt
    contradicted = bool(objection and objection.contradicts)
    unit = (objection and objection.unit) or compared.evidence
    return Claim(
        statement.start,
        statement.end,
        doubt=doubt,
        fault=Verdict.CONTRADICTED if contradicted else Verdict.UNSUPPORTED,
        reason=objection.reason if objection else compared.remark,
        evidence=Evidence(unit.passage, unit.start, unit.end) if unit else None,
        supporters=[] if contradicted and doubt >= DEFAULT_THRESHOLD else compared.supporters,
        citations=statement.citations,
        has_figure=compared.has_figure,
    )


def _reference_claims(case: Case) -> list[str]:
    text = case.reference_answer or ""
    return [text[start:end] for start, end in sentences.split(text)]


def _facts(case: Case, facts: list[str], context: Context) -> list[Item]:
    unread = case.context is None or any(passage.text is None for passage in case.context)
    return [Item(fact, coverage.holds(context, fact) or (None if unread else False)) for fact in facts]


def _elements(case: Case, elements: list[str], answer: Context) -> list[Item]:
    found = [Item(element, coverage.holds(answer, element)) for element in elements]
    return found or coverage.parts_answered(case.query or "", answer)
