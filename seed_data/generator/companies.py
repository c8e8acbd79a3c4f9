"""The invented companies and their accounts. Money is held in tenths of a million, so that tables add up exactly."""

from dataclasses import dataclass
from random import Random
from typing import Any

from .wording import load

YEARS = (2023, 2024, 2025)
REPORT_YEARS = (2024, 2025)


@dataclass(frozen=True)
class Metric:
    key: str
    statement: str
    label: str
    terms: list[str]
    queries: list[str]
    loss: str | None = None


@dataclass(frozen=True)
class Theme:
    key: str
    section: str
    subject: str
    claim: str
    passages: list[str]
    queries: list[str]


@dataclass(frozen=True)
class Company:
    name: str
    segments: list[str]
    drivers: dict[int, str]
    reasons: dict[str, str]
    figures: dict[int, dict[str, int]]

    @property
    def short(self) -> str:
        return self.name.split()[0]

    def fact(self, key: str, year: int | None = None) -> str:
        return f"{self.short}/{key}/{year}"

    def grew(self, key: str, year: int) -> bool:
        return self.figures[year][key] > self.figures[year - 1][key]


METRICS = [Metric(**row) for row in load("metrics")["rows"]]
THEMES = [Theme(**row) for row in load("themes")["rows"]]


def make_companies(rng: Random) -> list[Company]:
    companies = []
    for row in load("companies")["rows"]:
        revenues = [row["revenue"] * 10 + rng.randrange(90)]
        for growth in row["growth"]:
            revenues.append(revenues[-1] * (100 + growth) // 100)
        figures = _figures(row, revenues, rng)
        drivers = dict(zip(REPORT_YEARS, row["drivers"], strict=True))
        companies.append(Company(row["name"], row["segments"], drivers, row["reasons"], figures))
    return companies


def _figures(row: dict[str, Any], revenues: list[int], rng: Random) -> dict[int, dict[str, int]]:
    """Drawn until no two amounts are alike, so that a wrong cell never holds the right number by chance."""
    while True:
        figures = {year: _accounts(row, revenue, rng) for year, revenue in zip(YEARS, revenues, strict=True)}
        amounts = [abs(amount) for accounts in figures.values() for amount in accounts.values()]
        if len(set(amounts)) == len(amounts):
            return figures


def _accounts(row: dict[str, Any], revenue: int, rng: Random) -> dict[str, int]:
    def share(percent: int, spread: int = 100) -> int:
        return revenue * percent * (1000 + rng.randint(-spread, spread)) // 100_000

    gross, research, selling = (share(percent, spread=30) for percent in row["shares"])
    operating = gross - research - selling
    charges = share(1) + max(operating, 0) // 5
    depreciation = share(3)
    working = -share(1, spread=600)
    first, second = share(49, spread=40), share(32, spread=40)
    return {
        "revenue": revenue,
        "cost": revenue - gross,
        "gross": gross,
        "research": research,
        "selling": selling,
        "operating": operating,
        "charges": -charges,
        "net": operating - charges,
        "cash": share(22, spread=250),
        "receivables": share(14),
        "property": share(38),
        "assets": share(125, spread=50),
        "debt": share(28, spread=200),
        "depreciation": depreciation,
        "working": working,
        "generated": operating - charges + depreciation + working,
        "capex": share(5, spread=200),
        "staff": share(36, spread=40) // 10 * 10,
        **dict(zip(row["segments"], (first, second, revenue - first - second), strict=True)),
    }


def number(tenths: int) -> str:
    """`-12345` is `1,234.5`: the sign is the caller's to show."""
    return f"{abs(tenths) // 10:,}.{abs(tenths) % 10}"


def money(tenths: int) -> str:
    return f"${number(tenths)} million"
