"""Each company's annual reports and results announcements."""

from . import statements
from .companies import METRICS, REPORT_YEARS, THEMES, Company, Metric, Theme, money
from .model import Document, Passage

DOMAIN = "filings"


def filing_documents(company: Company) -> list[Document]:
    reports = [_annual_report(company, year) for year in REPORT_YEARS]
    return reports + [_announcement(company, year) for year in REPORT_YEARS]


def _annual_report(company: Company, year: int) -> Document:
    passages = [
        _overview(company, year),
        _workforce(company, year),
        *(_explanation(company, year, theme) for theme in THEMES),
        _revenue_discussion(company, year),
        *(_commentary(company, year, statement) for statement in _COMMENTARY),
        statements.income(company, year),
        statements.balance(company, year),
        statements.cash_flow(company, year),
        statements.segments(company, year),
    ]
    title = f"{company.name} annual report {year}"
    return Document(f"{company.short.lower()}-ar{year}", title, company.name, DOMAIN, passages)


def _overview(company: Company, year: int) -> Passage:
    text = (
        f"Readers of this {year} report should keep several matters in mind. {company.name} relies on a few "
        "suppliers, has a seasonal business and is affected by exchange rates. It believes that it has a lasting "
        "advantage over competitors. The timing of its revenue involves accounting judgment. Each of these is "
        "explained in a later section."
    )
    return Passage("Summary of key matters", text, touches=tuple(company.fact(theme.key) for theme in THEMES))


def _workforce(company: Company, year: int) -> Passage:
    now, before = (company.figures[column]["staff"] for column in (year, year - 1))
    text = (
        f"{company.name} had {now:,} employees at the end of {year}, compared with {before:,} employees at the end of "
        f"{year - 1}. Contractors and agency staff are not counted. The company considers relations with its "
        "workforce to be good, and no work stoppage occurred during the year."
    )
    return Passage("Business: employees", text, (company.fact("staff", year), company.fact("staff", year - 1)))


def _explanation(company: Company, year: int, theme: Theme) -> Passage:
    text = theme.passages[REPORT_YEARS.index(year)].format(name=company.name, reason=company.reasons[theme.key])
    return Passage(theme.section, text, (company.fact(theme.key),))


def _revenue_discussion(company: Company, year: int) -> Passage:
    changes = [f"{segment} {_change(company, segment, year)}" for segment in company.segments]
    text = (
        f"Revenue of {company.name} {_change(company, 'revenue', year)} in {year}, mainly because "
        f"{company.drivers[year]}. By segment, {_series(changes)}. Acquisitions and disposals had no material "
        "effect on the comparison."
    )
    return _discussion(company, year, "revenue", text, ["revenue", *company.segments], (company.fact("driver", year),))


_COMMENTARY = {
    "income": ("profitability", "Management reviews these lines against the budget every quarter."),
    "balance": ("financial position", "The company met all the conditions of its loans throughout the year."),
    "cash_flow": ("liquidity", "Management believes that its resources are enough for at least twelve months."),
}


def _commentary(company: Company, year: int, statement: str) -> Passage:
    topic, closing = _COMMENTARY[statement]
    metrics = [metric for metric in METRICS if metric.statement == statement and metric.key != "revenue"]
    changes = [_movement(company, metric, year) for metric in metrics]
    text = (
        f"This section discusses the {topic} of {company.name} in {year}. Against the year before, "
        f"{_series(changes)}. The amounts are set out in the financial statements. {closing}"
    )
    return _discussion(company, year, topic, text, [metric.key for metric in metrics])


def _discussion(
    company: Company, year: int, topic: str, text: str, keys: list[str], states: tuple[str, ...] = ()
) -> Passage:
    """Changes without amounts. With this year's amount from another chunk, they would give away last year's."""
    return Passage(
        f"Management's discussion: {topic}",
        text,
        states,
        touches=tuple(company.fact(key, year) for key in keys),
        blurs=tuple(company.fact(key, year - 1) for key in keys),
    )


def _announcement(company: Company, year: int) -> Document:
    figures = company.figures[year]
    net = f"{'a net loss' if figures['net'] < 0 else 'net income'} of {money(figures['net'])}"
    headline = (
        f"{company.name} today announced its results for {year}. Revenue was {money(figures['revenue'])} and gross "
        f'profit was {money(figures["gross"])}. The company reported {net}. "We did what we said we would do, and '
        'there is more to be done," said the chief executive.'
    )
    investment = (
        f"In {year}, research and development expense at {company.name} was {money(figures['research'])} and capital "
        f"expenditure was {money(figures['capex'])}. At the end of {year} the company had cash and equivalents of "
        f"{money(figures['cash'])} and long-term debt of {money(figures['debt'])}. A recording of the results call "
        "is on its investor site."
    )

    def facts(*keys: str) -> tuple[str, ...]:
        return tuple(company.fact(key, year) for key in keys)

    passages = [
        Passage("Full-year results", headline, facts("revenue", "gross", "net")),
        Passage("Investment and funding", investment, facts("research", "capex", "cash", "debt")),
    ]
    title = f"{company.name} results announcement {year}"
    return Document(f"{company.short.lower()}-results{year}", title, company.name, DOMAIN, passages)


def _movement(company: Company, metric: Metric, year: int) -> str:
    if metric.loss and all(company.figures[column][metric.key] < 0 for column in (year, year - 1)):
        loss = metric.loss.partition(" ")[2]
        return f"the {loss} {'narrowed' if company.grew(metric.key, year) else 'widened'}"
    return f"{metric.label.lower()} {_change(company, metric.key, year)}"


def _change(company: Company, key: str, year: int) -> str:
    now, before = company.figures[year][key], company.figures[year - 1][key]
    if min(now, before) <= 0:
        return "improved" if now > before else "worsened"
    percent = round(100 * abs(now - before) / before)
    return f"{'rose' if now > before else 'fell'} {percent}%" if percent else "was little changed"


def _series(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}"
