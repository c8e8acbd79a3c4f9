"""Signed passes. A page decides who is grading which dataset; the routes believe nothing else that a browser says."""

from itsdangerous import BadData, URLSafeSerializer

from audit.workflows.database import Database, Dataset
from pages.shared.server import database


def _signer(owner: Database) -> URLSafeSerializer:
    return URLSafeSerializer(owner.signing_key, salt="desk")


def issue(dataset: Dataset, person: str) -> str:
    """Always the same text for the same two, so that a browser can file its unsent work under it."""
    return _signer(dataset.database).dumps([dataset.name, dataset.uid(), person])


def check(text: str) -> tuple[Dataset, str] | None:
    try:
        _, uid, person = _signer(database()).loads(text)
    except BadData:
        return None
    dataset = database().dataset_with(uid)  # grades on their way outlive a renaming
    return (dataset, person) if dataset else None
