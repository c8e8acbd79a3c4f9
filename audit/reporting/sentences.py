"""The audit in plain words."""

from collections.abc import Sequence

from audit.taxonomy.evaluator import FAITHFUL_FROM
from audit.taxonomy.fixes import Fix
from audit.text.plurals import counted
from audit.workflows.explaining.health import Finding
from audit.workflows.explaining.overview import Overview, Task
from audit.workflows.explaining.taxonomy import Tallies

FIX_COLUMNS = "Problem", "What would fix it", "Tests", "Confirmed", "Most it could gain"
FIXES_OVERLAP = "Each gain supposes that every such test then passes. They overlap, so do not add them."
HEALTH_COLUMNS = "Check", "Queries", "What to do"
WORK = {
    Task.SUGGESTIONS: "Suggested grades to decide on",
    Task.GRADE: "Queries with chunks worth grading, in any run",
    Task.HALLUCINATIONS: "Flagged hallucinations to review",
    Task.REFUSALS: "Flagged refusals to review",
    Task.REVIEWER: "Queries that wait for a reviewer",
    Task.SAMPLE: "Queries of the blind sample to grade",
}


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


def headline(tallies: Tallies) -> str:
    if tallies.by_outcome and tallies.answers_checked:
        failing, among = tallies.answers_failing, counted(tallies.answers_checked, "checked answer", "checked answers")
    elif tallies.tests:
        failing, among = tallies.failing, counted(tallies.tests, "test", "tests")
    else:
        return "No test can be scored yet."
    return f"{failing:,} of {among} {'fails' if failing == 1 or among.startswith('1 ') else 'fail'}."


def labels_fault(overview: Overview) -> str:
    """How much of the failing is down to the labels. Grounded answers show it best; without them it is estimated."""
    tallies, (expected, low, high) = overview.tallies, overview.outlook.false_failures
    said = []
    if not tallies.tests or overview.failures.by_outcome:
        if tallies.counts["unlabelled"]:
            unlabelled = counted(tallies.counts["unlabelled"], "query has", "queries have")
            said.append(f"{unlabelled} no labels. Grading builds a golden set to score retrieval against.")
    elif tallies.suspected_labels:
        suspected = "It is" if tallies.failing == 1 else counted(tallies.suspected_labels, "of them is", "of them are")
        said.append(f"{suspected} probably the labels' fault: the answer is grounded in chunks that nobody has graded.")
    elif high:
        said.append(f"About {expected:,.0f} of them (roughly {low:,} to {high:,}) may be the labels' fault.")
    elif tallies.failing:
        said.append("None of them looks like the labels' fault.")
    if tallies.not_recorded:
        said.append(f"For {counted(tallies.not_recorded, 'query', 'queries')} the run does not say what it retrieved.")
    if missing := tallies.gap_reasons["missing_from_run"]:
        said.append(
            f"The run lacks {counted(missing, 'labelled query', 'labelled queries')}, each counted as a failure."
        )
        if own := tallies.tests - missing:
            said.append(f"On its own queries, {percent((tallies.tests - tallies.failing) / own)} pass.")
    return " ".join([*said, *([changed(tallies)] if tallies.cleared or tallies.false_passes else [])])


def changed(tallies: Tallies) -> str:
    cleared = counted(tallies.cleared, "failing test", "failing tests")
    return f"The audit has cleared {cleared} and found {counted(tallies.false_passes, 'false pass', 'false passes')}."


def evaluator(tallies: Tallies) -> str | None:
    if not tallies.evaluator_scored:
        return None
    refusals, hedges, other = tallies.evaluator_false_positive_kinds.values()
    return (
        f"Your evaluator gave a faithfulness under {FAITHFUL_FROM} to sound answers in "
        f"{tallies.evaluator_false_positives:,} of {tallies.evaluator_scored:,} scored: "
        f"{counted(refusals, 'correct refusal', 'correct refusals')}, "
        f"{counted(hedges, 'honest hedge', 'honest hedges')} and {counted(other, 'other', 'others')}."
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
        f"The blind sample puts the true hit rate at {percent(estimate.rate)} "
        f"(95% interval {percent(estimate.low)} to {percent(estimate.high)}), "
        f"with {estimate.graded:,} of {estimate.drawn:,} graded."
    )


def unchecked(tallies: Tallies) -> str | None:
    count, passing = tallies.answers_unchecked, tallies.passes_with_unchecked_answer
    return f"Answers that could not be checked: {count:,}. Tests that pass with one: {passing:,}." if count else None


def caveats(overview: Overview) -> list[str]:
    tallies = overview.tallies
    return list(
        filter(None, [_open_range(overview), _blind_estimate(overview), unchecked(tallies), evaluator(tallies)])
    )


def fix_rows(fixes: Sequence[Fix]) -> list[list[object]]:
    return [[fix.problem, fix.fix, fix.tests, fix.confirmed, f"+{100 * fix.gain:.1f} points"] for fix in fixes]


def health_rows(findings: Sequence[Finding]) -> list[list[object]]:
    return [[each.title, each.queries, each.advice if each.queries else "Nothing."] for each in findings]
