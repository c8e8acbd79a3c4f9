"""The audit in plain words."""

from collections.abc import Sequence

from audit.taxonomy.evaluator import FAITHFUL_FROM
from audit.taxonomy.fixes import Fix
from audit.workflows.health import Finding
from audit.workflows.overview import Overview, Task
from audit.workflows.taxonomy import Tallies

FIX_COLUMNS = "Problem", "What would fix it", "Tests", "Confirmed", "Most it could gain"
FIXES_OVERLAP = "Gains are in the overall pass rate, if every such test then passed. They overlap, so do not add them."
HEALTH_COLUMNS = "Check", "Queries", "What to do"
WORK = {
    Task.GRADE: "Queries with chunks worth grading",
    Task.HALLUCINATIONS: "Flagged hallucinations to review",
    Task.REFUSALS: "Flagged refusals to review",
    Task.REVIEWER: "Queries that wait for a reviewer",
    Task.SAMPLE: "Queries of the blind sample to grade",
}


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def headline(overview: Overview) -> str:
    tallies, tests = overview.tallies, overview.failures.tests
    if overview.failures.by_outcome and (checked := int(tests.answer_checked.sum())):
        return f"{checked - int(tests.answer_passes.sum()):,} of {checked:,} answers fail their checks."
    if not tallies.tests:
        return "No test can be scored yet."
    verb = "fails" if tallies.failing == 1 else "fail"
    return f"{tallies.failing:,} of {_counted(tallies.tests, 'test', 'tests')} {verb}."


def labels_fault(overview: Overview) -> str:
    """How much of the failing is down to the labels. Grounded answers show it best; without them it is estimated."""
    tallies, (expected, low, high) = overview.tallies, overview.outlook.false_failures
    said = []
    if not tallies.tests or overview.failures.by_outcome:
        unlabelled = _counted(tallies.counts["unlabelled"], "query has", "queries have")
        said.append(f"{unlabelled} no labels. Grading their chunks builds a golden set to score retrieval against.")
    elif tallies.suspected_labels:
        suspected = _counted(tallies.suspected_labels, "of them is", "of them are")
        said.append(f"{suspected} probably the labels' fault: the answer is grounded in chunks that nobody has graded.")
    elif high:
        said.append(f"About {expected:,.0f} of them (roughly {low:,} to {high:,}) may be the labels' fault.")
    elif tallies.failing:
        said.append("None of them looks like the labels' fault.")
    return " ".join([*said, *([changed(tallies)] if tallies.cleared or tallies.false_passes else [])])


def changed(tallies: Tallies) -> str:
    cleared = _counted(tallies.cleared, "failing test", "failing tests")
    return f"The audit has cleared {cleared} and found {_counted(tallies.false_passes, 'false pass', 'false passes')}."


def evaluator(tallies: Tallies) -> str | None:
    if not tallies.evaluator_scored:
        return None
    refusals, hedges, other = tallies.evaluator_false_positive_kinds.values()
    return (
        f"Your evaluator gave a faithfulness under {FAITHFUL_FROM} to sound answers in "
        f"{tallies.evaluator_false_positives:,} of {tallies.evaluator_scored:,} scored: "
        f"{_counted(refusals, 'correct refusal', 'correct refusals')}, "
        f"{_counted(hedges, 'honest hedge', 'honest hedges')} and {_counted(other, 'other', 'others')}."
    )


def against_target(rate: float | None, target: float | None) -> str | None:
    if rate is None or target is None:
        return None
    if rate >= target - 1e-9:
        return f"✓ meets the target of {percent(target)}"
    return f"✗ {100 * (target - rate):.1f} points below the target of {percent(target)}"


def _open_range(overview: Overview) -> str | None:
    now, ceiling = overview.rates["retrieval"].now, overview.ceiling
    if now is None or ceiling is None:
        return None
    if ceiling <= now + 1e-9:
        return f"Every miss has its top {overview.tallies.k} graded, so no unjudged chunk can raise the retrieval rate."
    return f"Unjudged chunks leave the retrieval rate open between {percent(now)} and {percent(ceiling)}."


def _blind_estimate(overview: Overview) -> str:
    estimate = overview.estimate
    if estimate.rate is None:
        return f"Regrading failures alone can only raise a score; a blind sample checks it. {estimate.undefined}"
    return (
        f"The blind sample puts the true retrieval rate at {percent(estimate.rate)} "
        f"(95% interval {percent(estimate.low)} to {percent(estimate.high)}), "
        f"from {estimate.graded:,} of its {estimate.drawn:,} queries."
    )


def unchecked(tallies: Tallies) -> str | None:
    count = tallies.passes_with_unchecked_answer
    return f"Passes whose answer could not be checked: {count:,}." if count else None


def caveats(overview: Overview) -> list[str]:
    tallies = overview.tallies
    return list(
        filter(None, [_open_range(overview), _blind_estimate(overview), unchecked(tallies), evaluator(tallies)])
    )


def fix_rows(fixes: Sequence[Fix]) -> list[list[object]]:
    return [[fix.problem, fix.fix, fix.tests, fix.confirmed, f"+{100 * fix.gain:.1f} points"] for fix in fixes]


def health_rows(findings: Sequence[Finding]) -> list[list[object]]:
    return [[each.title, each.queries, each.advice if each.queries else "Nothing."] for each in findings]
