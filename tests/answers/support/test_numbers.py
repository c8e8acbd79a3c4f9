import pytest

from tests.answers.support.cases import HTML_TABLE, PIPE_TABLE, assert_decided, findings, rows

SIGNS = """
Net income was -4 million dollars.
- Net income was 4 million dollars.
- The company made a profit of $4 million.
+ Net income was negative $4 million.
+ The net loss was $4 million.
Net income was $(4.0) million.
+ It had a net loss of $4 million.
+ It lost $4 million.
+ Net income was -$4.0 million.
+ Net income was −4 million dollars.
- Net income was $4 million.
Net income was ($4.0) million.
- Net income was $4.0 million.
The company reported a net loss of $4 million.
- The company reported net income of $4 million.
+ Net income was $(4) million.
Net income was $4 million.
- Net income was -$4 million.
- It had a net loss of $4 million.
Revenue ($4 million) beat the plan.
+ Revenue was $4 million.
The temperature was -5 °C.
- The temperature was 5 °C.
+ The temperature was minus 5 °C.
Margins fell 4% in 2025.
- Margins rose 4% in 2025.
- Margins were up 4% in 2025.
+ Margins declined by 4 percent in 2025.
+ There was a 4% drop in margins in 2025.
"""
SIZES = """
Revenue was $1,200 million.
+ Revenue was $1.2 billion.
+ Revenue was $1.2bn.
+ Revenue was USD 1,200M.
+ Revenue came to 1,200,000,000 dollars.
+ The company had sales of more than $1 billion.
- Revenue was $1,200 billion.
- Revenue was $1.2 million.
- Revenue was $1,200.
- Profit was $1,200 million.
- Revenue was €1.2 billion.
- Revenue was $1.3 billion.
- Revenue was more than $2 billion.
Revenue was $1,234.5 million.
+ Revenue was $1.23 billion.
+ Revenue was about $1.2 billion.
- Revenue was $1 billion.
- Revenue was $1,243.5 million.
The dose is 500 mg.
+ The dose is 0.5 g.
- The dose is 500 g.
- The dose is 50 mg.
The timeout is 120 seconds.
+ The timeout is two minutes.
+ The timeout is 2 minutes.
- The timeout is 120 minutes.
Acme has three segments and 25 offices.
+ Acme has 3 segments.
+ Acme has twenty-five offices.
- Acme has four segments.
- Acme has 25 segments.
The margin was 12%.
+ The margin was 12 percent.
- The margin was $12.
The repair costs $5 to 10 million.
+ The repair costs between $5 million and $10 million.
Python 3.11 added exception groups.
- Python 3.1 added exception groups.
Der Umsatz betrug 1.200,5 Millionen Euro.
+ Der Umsatz betrug 1,2 Milliarden Euro.
Install version 2.4.1 of the client.
+ Install version 2.4.1.
- Install version 2.4.7 of the client.
"""
PERIODS = """
Sales were 80 in 2024 and 100 in 2025.
+ Sales were 100 in 2025.
+ In 2024, sales were 80.
+ Sales rose from 80 in 2024 to 100 in 2025.
- Sales were 80 in 2025.
- In 2024, sales were 100.
- Sales were 100 in 2026.
- Sales fell from 100 in 2024 to 80 in 2025.
Sales were $80 million and $100 million in 2024 and 2025, respectively.
+ Sales were $80 million in 2024.
- Sales were $80 million in 2025.
In 2025, revenue was $12 million, compared with $9 million in 2024.
+ Revenue was $12 million in FY2025.
- Revenue was $9 million in 2025.
- Revenue was $12 million in FY24.
Revenue was $5 million in Q1 and $7 million in Q2.
+ Revenue was $7 million in the second quarter.
- Revenue was $7 million in Q1.
Revenue was $9 million. Profit was $2 million.
+ Profit was $2 million on revenue of $9 million.
- Revenue was $2 million.
Acme has 500 employees and Zenith has 300 employees.
+ Zenith has 300 employees.
- Acme has 300 employees.
The plant opened on March 8, 2019.
+ The plant opened on 8 March 2019.
+ The plant opened on 2019-03-08.
+ The plant opened in 2019.
- The plant opened on March 9, 2019.
- The plant opened on April 8, 2019.
- The plant opened in 2018.
Acme was founded in 1921. It went public in 1950.
+ Acme went public in 1950.
- Acme was founded in 1950.
The shop closes at 17:30.
+ The shop closes at 5:30 pm.
- The shop closes at 7:30 pm.
"""
DERIVED = """
Sales were 80 in 2024 and 100 in 2025.
+ Sales grew 25% in 2025.
+ Sales rose by 20 in 2025.
+ Sales were up 25% from 2024 to 2025.
+ Sales totalled 180 over 2024 and 2025.
+ Average sales were 90.
- Sales grew 20% in 2025.
- Sales grew 30% in 2025.
- Sales fell 25% in 2025.
- Sales grew 25% in 2024.
- Sales were 180 in 2025.
- Costs grew 25% in 2025.
The margin rose from 10% to 12%.
+ The margin rose by 2 percentage points.
+ The margin increased by 200 basis points.
- The margin fell from 12% to 10%.
Operating income decreased to $3.2 billion in fiscal 2023 from $4.0 billion in fiscal 2022.
+ Operating income fell 20% in fiscal 2023.
+ Operating income declined by $800 million.
- Operating income increased to $3.2 billion in 2023.
- Net income was $3.2 billion in 2023.
Revenue rose from $80 million to $100 million.
+ Revenue rose 25%.
+ Revenue increased by $20 million.
- Revenue rose 20%.
Revenue was $200 million and operating income was $30 million.
+ The operating margin was 15%.
- The operating margin was 18%.
Hardware revenue was $3 million, software revenue was $4 million and service revenue was $5 million.
+ Total revenue was $12 million.
+ Hardware and software revenue together were $7 million.
- Total revenue was $13 million.
The plant has 80 robots. The canteen seats 100 guests.
- The number of robots grew 25%.
"""
IN_THE_TABLE = """
+ Revenue was $1.2 billion in 2025.
+ Acme's revenue was $900 million in 2024.
+ Revenue was 1,200 in 2025.
+ Revenue grew 33% in 2025.
+ Revenue rose by $300 million in 2025.
+ The gross margin was 40% in 2025.
+ Acme had a net loss of $45 million in 2024.
+ Capital expenditure was $70 million in 2025.
+ Earnings per share were $1.50 in 2025.
+ Revenue was $1.2 billion in 2025, up from $900 million in 2024.
- Revenue was $900 million in 2025.
- Revenue was $1,200 billion in 2025.
- Revenue was $1.2 million in 2025.
- Revenue was $480 million in 2025.
- Revenue was $1.2 billion in 2023.
- Net income was $45 million in 2024.
- Acme had a net loss of $60 million in 2025.
- Revenue grew 25% in 2025.
- The gross margin was 35% in 2025.
"""


@pytest.mark.parametrize(("context", "answer", "grounded"), rows(SIGNS + SIZES + PERIODS + DERIVED))
def test_a_figure_keeps_its_sign_size_and_period(context, answer, grounded):
    assert_decided(context, answer, grounded)


@pytest.mark.parametrize("table", [PIPE_TABLE, HTML_TABLE], ids=["pipe", "html"])
@pytest.mark.parametrize(("answer", "grounded"), [row[1:] for row in rows(IN_THE_TABLE)])
def test_a_cell_is_read_with_its_row_and_column(table, answer, grounded):
    assert_decided(table, answer, grounded)


@pytest.mark.parametrize(
    ("table", "row"),
    [
        (PIPE_TABLE, "| Revenue | 1,200 | 900 |"),
        (HTML_TABLE, "<tr><td>Revenue</td><td>$</td><td>1,200</td><td>$</td><td>900</td></tr>"),
    ],
    ids=["pipe", "html"],
)
def test_the_wrong_column_is_explained_and_its_row_is_the_evidence(table, row):
    (claim,) = findings(["Risks are many.", table], "Revenue was $900 million in 2025.").claims
    assert (claim.fault, claim.reason) == ("contradicted", "The context gives 900 for 2024, not 2025.")
    assert (claim.evidence.passage, table[claim.evidence.start : claim.evidence.end]) == (1, row)
    assert claim.has_figure
    assert claim.supporters == []


@pytest.mark.parametrize(
    "table",
    [
        "| Year | Revenue ($m) | Cost ($m) |\n|---|---|---|\n| 2024 | 900 | 700 |\n| 2025 | 1,200 | 800 |",
        "| (in millions) | 2025 | 2024 |\n| Revenue | 1,200 | 900 |\n| Cost | 800 | 700 |",
        "| | FY2025 | FY2024 |\n|---|---|---|\n| Revenue | 1,200 | 900 |\n| Cost | 800 | 700 |",
        "<table><tr><td>2025</td><td>2024</td></tr><tr><td>Revenue</td><td>1,200</td><td>900</td></tr>",
        '{"revenue": {"2024": "$900 million", "2025": "$1,200 million"}}',
    ],
    ids=["years down the side", "no rule", "cut off from its scale", "no corner cell", "json"],
)
def test_other_layouts(table):
    assert_decided(table, "Revenue was $1.2 billion in 2025.", True)
    assert_decided(table, "Revenue was $900 million in 2025.", False)


def test_a_derived_figure_says_how():
    (claim,) = findings("Sales were 80 in 2024 and 100 in 2025.", "Sales grew 25% in 2025.").claims
    assert claim.reason.startswith("25% is the change between 80 and 100.")
    assert claim.supporters == [0]


def test_few_growth_rates_pass_by_coincidence():
    answers = {rate: f"Revenue grew {rate}% in 2025." for rate in range(1, 100)}
    assert [rate for rate, answer in answers.items() if findings(PIPE_TABLE, answer).claims[0].doubt < 0.5] == [33]
