"""Contexts that were logged as one text, with several documents joined in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from audit.records import Chunk, Contents, Label, Mention, Record, Result


class Separator(NamedTuple):
    name: str
    pattern: re.Pattern[str]
    in_gold: bool = True

    @classmethod
    def typed(cls, text: str) -> "Separator":
        return cls(f'"{text}"', re.compile(re.escape(text.replace("\\n", "\n").replace("\\t", "\t"))))


_HEADING = r"(?:document|doc|source|context|passage|chunk) ?#?\d{1,3}"
_LIKELY = (
    Separator(
        'headings such as "Document 2:"',
        re.compile(rf"^(?:{_HEADING}:|\[{_HEADING}\]:?|-{{2,9}} ?{_HEADING} ?-{{2,9}})", re.IGNORECASE | re.MULTILINE),
    ),
    Separator("lines of dashes or equals signs", re.compile(r"^ {0,9}(?:-{3,}+|={3,}+|\*{3,}+)[ \r]*+$", re.MULTILINE)),
    Separator("numbers such as [2]", re.compile(r"^\[\d{1,2}\] ", re.MULTILINE), in_gold=False),
    Separator("blank lines", re.compile(r"\n[ \r]*+\n"), in_gold=False),  # one gold chunk often has paragraphs
)


def likely_separator(file: Contents) -> Separator | None:
    """Only where no query has several chunks, and most of the lone texts have the separator."""
    results = [each for record in file.records if record.result for each in _lists(record.result)]
    gold = [[label.chunk for label in record.labels] for record in file.records if record.labels and not results]
    lists = results or gold
    if any(len(each) > 1 for each in lists):
        return None
    texts = [text for each in lists if (text := _joinable(each[0]))]
    fitting = (each for each in _LIKELY if results or each.in_gold)
    return next((each for each in fitting if 2 * sum(len(_pieces(t, each)) > 1 for t in texts) > len(texts)), None)


def split(file: Contents, separator: Separator) -> Contents:
    return replace(file, records=[_record(record, separator) for record in file.records])


def _lists(result: Result) -> list[list[Mention]]:
    return [each for each in (result.ranking, result.context) if each]


def _joinable(mention: Mention) -> str | None:
    """A text with an id is one chunk, whatever it holds."""
    return mention.text if isinstance(mention, Chunk) and mention.chunk_id is None else None


def _pieces(text: str, separator: Separator) -> list[str]:
    return [piece.strip() for piece in separator.pattern.split(text) if piece.strip()]


def _parts(mention: Mention, separator: Separator) -> Sequence[Mention]:
    pieces = _pieces(_joinable(mention) or "", separator)
    return [mention._replace(text=piece) for piece in pieces] if pieces and isinstance(mention, Chunk) else [mention]


def _record(record: Record, separator: Separator) -> Record:
    def labels(given: list[Label]) -> Iterator[Label]:
        return (label._replace(chunk=part) for label in given for part in _parts(label.chunk, separator))

    def chunks(given: list[Mention] | None) -> list[Mention] | None:
        return given and [part for each in given for part in _parts(each, separator)]

    if record.labels and separator.in_gold:
        record = replace(record, labels=list(labels(record.labels)))
    if (result := record.result) is None:
        return record
    scored = zip(result.ranking or (), result.scores or (), strict=False)
    scores = [score for each, score in scored for _ in _parts(each, separator)] or None
    ranking, context = chunks(result.ranking), chunks(result.context)
    size = result.context_size and sum(
        len(_parts(each, separator)) for each in (result.ranking or [])[: result.context_size]
    )
    return replace(
        record,
        result=replace(
            result, ranking=ranking, scores=scores, context=context, context_size=size or result.context_size
        ),
    )
