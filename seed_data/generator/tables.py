"""Tables as a filing parser leaves them: pipes or HTML, with negative amounts in accounting brackets."""

from .companies import number

Rows = list[list[str]]


def cell(tenths: int) -> str:
    return f"({number(tenths)})" if tenths < 0 else number(tenths)


def pipe_table(header: list[str], rows: Rows) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [header, *rows]]
    lines.insert(1, "|---|" + "---:|" * (len(header) - 1))
    return "\n".join(lines)


def html_table(header: list[str], rows: Rows) -> str:
    def line(tag: str, row: list[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{text}</{tag}>" for text in row) + "</tr>"

    return "\n".join(["<table>", line("th", header), *(line("td", row) for row in rows), "</table>"])
