"""What a file's contents come to, in plain values."""

import pytest

from audit.errors import RegradeError
from tests.support import read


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
