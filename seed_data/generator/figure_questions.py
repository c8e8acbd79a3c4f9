"""FACTUAL questions: one figure of one company in one year."""

from random import Random

from .companies import METRICS, YEARS, Company, Metric, money, number
from .filings import DOMAIN
from .model import Claim, Mistake, Question, Reply
from .wording import phrases

_LATEST = YEARS[-1]


def figure_questions(company: Company, rng: Random) -> list[Question]:
    """Every such question that the company's filings answer."""
    segments = [Metric(name, "segments", f"{name} revenue", [name], []) for name in company.segments]
    amounts = [_amount_question(company, metric, year, rng) for metric in METRICS + segments for year in YEARS]
    return amounts + [_staff_question(company, year, rng) for year in YEARS]


def _amount_question(company: Company, metric: Metric, year: int, rng: Random) -> Question:
    value = company.figures[year][metric.key]
    general = {"balance": "balance_queries", "segments": "segment_queries"}.get(metric.statement, "period_queries")
    text = rng.choice(phrases(general) + metric.queries * 2).format(
        name=company.name, short=company.short, year=year, term=rng.choice(metric.terms), segment=metric.key
    )
    amount, when = _amount(metric, value), _when(metric, year)
    answers = [
        f"{company.short} reported {amount} {when}.",
        f"{when[0].upper()}{when[1:]}, {company.name} had {amount}.",
    ]
    if value > 0:
        verb = "were" if metric.key in ("cash", "receivables", "assets") else "was"
        answers.append(f"{company.short}'s {_noun(metric)} {verb} {money(value)} {when}.")
        answers.append(f"{metric.label} {verb} {money(value)} {when}.")
    return Question(
        text=text,
        type="FACTUAL",
        owner=company.name,
        domain=DOMAIN,
        topic=metric.statement.replace("_", " "),
        fact=company.fact(metric.key, year),
        subject=f"{company.short}'s {_noun(metric)} for {year}",
        required_facts=[f"{company.name} reported {amount} {when}."],
        expected_elements=[money(value), str(year)],
        answers=[[answer] for answer in answers],
        mistakes=_mistakes(company, metric, year, rng),
        # The middle year is a column of both reports, so only the latest can be missing from the earlier one.
        other_year=company.fact(metric.key, year - 1) if year == _LATEST else None,
    )


def _mistakes(company: Company, metric: Metric, year: int, rng: Random) -> dict[Reply, Mistake]:
    value = company.figures[year][metric.key]
    beside = company.figures[year + 1 if year == YEARS[0] else year - 1][metric.key]

    def says(amount: str, verdict: str) -> Claim:
        return Claim(f"{company.short} reported {amount} {_when(metric, year)}.", verdict)

    right = says(_amount(metric, value), "supported")
    mistakes = {
        Reply.INVENTED: Mistake([says(_amount(metric, value * 117 // 100), "unsupported")]),
        Reply.EMBELLISHED: Mistake([right, Claim(rng.choice(phrases("asides")), "unsupported")]),
    }
    if value < 0:
        mistakes[Reply.LOST_SIGN] = Mistake([says(_amount(metric, -value), "contradicted")])
    else:
        mistakes[Reply.WRONG_NUMBER] = Mistake([says(f"{_noun(metric)} of ${number(value)} billion", "contradicted")])
    # A near miss could pass for rounding.
    if abs(value - beside) * 25 > abs(value):
        mistakes[Reply.WRONG_COLUMN] = Mistake([says(_amount(metric, beside), "contradicted")])
        if year == _LATEST:
            dated = rng.choice(["", "", f" {_when(metric, year - 1)}"])
            claim = Claim(f"{company.short} reported {_amount(metric, beside)}{dated}.")
            mistakes[Reply.WRONG_YEAR] = Mistake([claim], quotes=company.fact(metric.key, year - 1))
    return mistakes


def _staff_question(company: Company, year: int, rng: Random) -> Question:
    staff = f"{company.figures[year]['staff']:,} employees"
    return Question(
        text=rng.choice(phrases("staff_queries")).format(name=company.name, short=company.short, year=year),
        type="FACTUAL",
        owner=company.name,
        domain=DOMAIN,
        topic="employees",
        fact=company.fact("staff", year),
        subject=f"{company.short}'s headcount for {year}",
        required_facts=[f"{company.name} had {staff} at the end of {year}."],
        expected_elements=[staff, str(year)],
        answers=[[f"At the end of {year}, {company.short} had {staff}."]],
        other_year=company.fact("staff", year - 1) if year == _LATEST else None,
    )


def _noun(metric: Metric) -> str:
    return metric.label if metric.statement == "segments" else metric.label.lower()


def _amount(metric: Metric, value: int) -> str:
    return f"{metric.loss if value < 0 else _noun(metric)} of {money(value)}"


def _when(metric: Metric, year: int) -> str:
    return f"at the end of {year}" if metric.statement == "balance" else f"in {year}"
