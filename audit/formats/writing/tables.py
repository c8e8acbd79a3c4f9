"""One table, in the kind of file that an ending names."""

from audit.formats import writers
from audit.formats.writers import Table


def written(table: Table, ending: str, title: str) -> bytes:
    """Each library is imported only for its own kind, since they are slow to load."""
    if ending == "xlsx":
        from audit.formats.writing import workbook

        return workbook.of_table(table, title)
    if ending == "parquet":
        from audit.formats.writing import parquet

        return parquet.of_table(table)
    return writers.encoded(writers.json_rows(table) if ending == "jsonl" else writers.csv_rows(table))
