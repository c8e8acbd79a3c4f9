"""What only the queue reads."""

from sqlalchemy import Connection, select

from db.tables import CHUNK


def textless_chunks(connection: Connection, dataset_id: int) -> list[int]:
    statement = select(CHUNK.c.chunk_no).where(CHUNK.c.dataset_id == dataset_id, CHUNK.c.digest.is_(None))
    return sorted(connection.scalars(statement))
