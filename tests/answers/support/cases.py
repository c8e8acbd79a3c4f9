from audit.answers.check import check
from audit.answers.findings import DEFAULT_THRESHOLD, Case, Passage

PIPE_TABLE = """Results of Acme (in millions)

| | 2025 | 2024 |
|---|---:|---:|
| Revenue | 1,200 | 900 |
| Gross profit | 480 | 315 |
| Net income (loss) | 60 | (45) |
| Capital expenditure | (70) | (52) |
| Earnings per share | 1.50 | (1.10) |
"""
HTML_TABLE = """<table><caption>Results of Acme (in millions)</caption>
<tr><th></th><th colspan="2">2025</th><th colspan="2">2024</th></tr>
<tr><td>Revenue</td><td>$</td><td>1,200</td><td>$</td><td>900</td></tr>
<tr><td>Gross&nbsp;profit</td><td></td><td>480</td><td></td><td>315</td></tr>
<tr><td>Net income (loss)</td><td></td><td>60</td><td></td><td>(45)</td></tr>
<tr><td>Capital expenditure</td><td></td><td>(70)</td><td></td><td>(52)</td></tr>
<tr><td>Earnings per share</td><td></td><td>1.50</td><td></td><td>(1.10)</td></tr></table>"""


def findings(context, answer, **more):
    texts = [context] if isinstance(context, str) else context
    passages = None if texts is None else [Passage(f"c{place}", text) for place, text in enumerate(texts)]
    return check(Case(answer, passages, **more))


def flagged(found):
    return [claim for claim in found.claims if claim.doubt >= DEFAULT_THRESHOLD]


def assert_decided(context, answer, grounded, **more):
    found = findings(context, answer, **more)
    assert found.claims, found
    assert not found.refusal
    assert (not flagged(found)) == grounded, [(claim.doubt, claim.reason) for claim in found.claims]


def rows(table):
    """Lines of "context", each followed by its answers: "+ grounded" and "- hallucinated"."""
    found, context = [], None
    for line in filter(None, map(str.strip, table.splitlines())):
        if line[:2] in ("+ ", "- "):
            found.append((context, line[2:], line[0] == "+"))
        else:
            context = line
    return found
