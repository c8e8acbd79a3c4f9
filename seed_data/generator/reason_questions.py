"""CONCEPTUAL questions about the filings: why a company is as it is, and why its revenue moved."""

from random import Random

from .companies import REPORT_YEARS, THEMES, Company, Theme
from .filings import DOMAIN
from .model import Question
from .wording import phrases


def reason_questions(company: Company, position: int, rng: Random) -> list[Question]:
    """`position` is the company's place in the list, which gives each its own phrasing of a theme."""
    themes = [_theme_question(company, theme, position + n) for n, theme in enumerate(THEMES)]
    return themes + [_driver_question(company, year, rng) for year in REPORT_YEARS]


def _theme_question(company: Company, theme: Theme, phrasing: int) -> Question:
    reason = company.reasons[theme.key]
    slots = {"name": company.name, "short": company.short, "reason": reason}
    return Question(
        text=theme.queries[phrasing % len(theme.queries)].format_map(slots),
        type="CONCEPTUAL",
        owner=company.name,
        domain=DOMAIN,
        topic=theme.section.partition(": ")[2],
        fact=company.fact(theme.key),
        subject=f"the reasons behind {theme.subject.format_map(slots)}",
        required_facts=[f"{reason[0].upper()}{reason[1:]}."],
        expected_elements=[reason],
        answers=[[theme.claim.format_map(slots)]],
    )


def _driver_question(company: Company, year: int, rng: Random) -> Question:
    move, moved = ("rise", "rose") if company.grew("revenue", year) else ("fall", "fell")
    driver = company.drivers[year]
    other = next(report for report in REPORT_YEARS if report != year)
    return Question(
        text=rng.choice(phrases("driver_queries")).format(name=company.name, short=company.short, year=year, move=move),
        type="CONCEPTUAL",
        owner=company.name,
        domain=DOMAIN,
        topic="revenue trend",
        fact=company.fact("driver", year),
        subject=f"the reason for the change in {company.short}'s revenue in {year}",
        required_facts=[f"Revenue {moved} in {year} mainly because {driver}."],
        expected_elements=[driver],
        answers=[[f"{company.short}'s revenue {moved} in {year} mainly because {driver}."]],
        other_year=company.fact("driver", other),
    )
