"""The context of a stored result."""

from audit.metrics.arrays import pack, unpack
from db.bulk import Row

CONTEXT_COLUMNS = "ranking", "context", "context_size"


def packed_context(result: Row) -> bytes | None:
    """What the generator saw."""
    if result.context is not None or result.ranking is None:
        context: bytes | None = result.context
        return context
    return result.ranking if result.context_size is None else pack(unpack(result.ranking)[: result.context_size])
