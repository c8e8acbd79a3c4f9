"""What a file's contents come to, in plain values."""

import csv
import io
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from audit.errors import RegradeError
from tests.support import as_text, read


def id_of(mention):
    return mention if isinstance(mention, str) else mention.chunk_id


def labels(content, *more):
    records = read(content, *more).records
    return {(r.query_id, id_of(label.chunk)): label.grade for r in records for label in r.labels or ()}


def rankings(content):
    return {record.query_id: [id_of(each) for each in record.result.ranking] for record in read(content).records}


def wordings(content, *more):
    return {record.query_id: record.text for record in read(content, *more).records}


def refusal(content, *more):
    with pytest.raises(RegradeError) as caught:
        read(content, *more)
    assert caught.value.cure
    return str(caught.value)


def text_of(mention):
    return None if isinstance(mention, str) else mention.text


def gold(record):
    return [text_of(label.chunk) or id_of(label.chunk) for label in record.labels or ()]


def retrieved(record):
    return [text_of(each) or id_of(each) for each in record.result.ranking]


def as_csv(rows, delimiter=","):
    """Lists and objects as Python prints them, which is what pandas writes."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), delimiter=delimiter)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_parquet(rows):
    data = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), data)
    return data.getvalue()


def as_workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def as_zip(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content if isinstance(content, bytes) else as_text(content))
    return data.getvalue()


def saved(name, data):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data if isinstance(data, bytes) else as_text(data).encode())
    return name
