"""The financial statements of an annual report. Each shows its own year and the one before."""

from .companies import METRICS, Company
from .model import Passage
from .tables import cell, html_table, pipe_table

_LABELS = {metric.key: f"{metric.label} (loss)" if "income" in metric.label else metric.label for metric in METRICS} | {
    "cost": "Cost of sales",
    "charges": "Interest and taxes",
    "property": "Property and equipment",
    "working": "Change in working capital",
}


def income(company: Company, year: int) -> Passage:
    return _statement(
        company,
        year,
        "Statements of operations",
        f"Consolidated statements of operations of {company.name} for the years ended 31 December.",
        ["revenue", "cost", "gross", "research", "selling", "operating", "charges", "net"],
        "The accompanying notes are part of these statements.",
    )


def balance(company: Company, year: int) -> Passage:
    return _statement(
        company,
        year,
        "Balance sheet data",
        f"Selected balance sheet data of {company.name} at 31 December, the end of each financial year.",
        ["cash", "receivables", "property", "assets", "debt"],
        "Only the principal lines are shown, so they do not sum to the total. All amounts are audited.",
    )


def cash_flow(company: Company, year: int) -> Passage:
    return _statement(
        company,
        year,
        "Cash flow data",
        f"Selected cash flow data of {company.name} for the years ended 31 December.",
        ["net", "depreciation", "working", "generated", "capex"],
        "The company uses the indirect method. Amounts spent on acquisitions and leases are not included above.",
    )


def segments(company: Company, year: int) -> Passage:
    return _statement(
        company,
        year,
        "Segment information",
        f"{company.name} has three reportable segments, which the chief executive reviews every month. "
        "Revenue by segment for the years ended 31 December was as follows.",
        [*company.segments, "revenue"],
        "Sales between segments are not material and have been eliminated.",
        labels={segment: f"{segment} revenue" for segment in company.segments} | {"revenue": "Total revenue"},
    )


def _statement(
    company: Company, year: int, section: str, lead: str, keys: list[str], note: str, labels: dict[str, str] = _LABELS
) -> Passage:
    years = (year, year - 1)
    rows = [[labels[key], *(cell(company.figures[column][key]) for column in years)] for key in keys]
    # A company keeps to one format, as it would with one filing agent.
    draw = html_table if company.short[0] in "BDG" else pipe_table
    table = draw(["US$ (in millions)", *map(str, years)], rows)
    states = tuple(company.fact(key, column) for key in keys for column in years)
    shows_change = (company.fact("driver", year),) if "revenue" in keys else ()
    return Passage(section, f"{lead}\n\n{table}\n\n{note}", states, touches=shows_change)
