"""Taking the golden set, a run, its metrics or the verdicts away.

What only some formats need is imported where they need it: NumPy and the answer checks are slow to load.
"""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from audit.errors import RegradeError
from audit.formats import writers
from audit.formats.source import Progress, silent
from audit.formats.writing import beir, cases, deepeval, llamaindex, losses, quepid, ragas, tables
from audit.formats.writing.catalog import BINARY, FOLDER, FORMATS
from audit.formats.writing.losses import Golden, Tally
from audit.workflows.database import Dataset, Transaction
from audit.workflows.delivery.export_corpus import with_corpus
from audit.workflows.golden import golden_set
from audit.workflows.states import Which, cut_of


class Export(NamedTuple):
    data: bytes
    notes: list[str]  # what the file could not carry
    ending: str
    folder: Mapping[str, bytes] | None = None  # in the place of `data`


def export(
    dataset: Dataset,
    format_name: str,
    which: Which = "current",
    run: str | None = None,
    ending: str | None = None,
    progress: Progress = silent,
) -> Export:
    """`ending` chooses the kind of file, where a format comes in several."""
    tally: Tally = Counter()
    ending, folder = _ending(format_name, ending), None
    if format_name == "metrics":
        from audit.workflows.delivery import export_metrics

        data = tables.written(export_metrics.table(dataset, run, which, progress), ending, "Metrics")
    elif format_name == "trec-run":
        from audit.workflows.delivery import export_runs

        data = writers.encoded(export_runs.trec_lines(dataset, run, tally))
    elif format_name.startswith("verdicts"):
        data = _verdicts(dataset, run, ending)
    elif format_name == "beir":
        with dataset.read() as tx:
            files = beir.files(*with_corpus(tx, which, _golden(tx, which, tally)))
        data, folder = (b"", files) if ending == FOLDER else (beir.zipped(files), None)
    else:
        with dataset.read() as tx:
            data = _golden_file(tx, format_name, which, run, tally)
    return Export(data, losses.notes(tally, format_name), ending, folder)


def _ending(format_name: str, wanted: str | None) -> str:
    endings = FORMATS[format_name].endings
    if wanted in BINARY and wanted not in endings:
        raise RegradeError(f"{format_name} is not written as .{wanted}.", f"End the file's name with .{endings[0]}.")
    return wanted if wanted in endings else endings[0]


def _golden(tx: Transaction, which: Which, tally: Tally) -> Golden:
    return Golden(golden_set(tx, cut_of(tx, which), tally), tx.settings.min_grade, tally)


def _golden_file(tx: Transaction, format_name: str, which: Which, run: str | None, tally: Tally) -> bytes:
    golden = _golden(tx, which, tally)
    match format_name:
        case "jsonl":
            lines = writers.jsonl(golden.queries, golden.min_grade)
        case "qrels":
            lines = writers.qrels(golden.unmarked().losing("groups"))
        case "ragas":
            lines = ragas.lines(golden, _cases(tx, golden, run, ragas.LOSES))
        case "deepeval":
            lines = deepeval.lines(golden, _cases(tx, golden, run, deepeval.LOSES))
        case "llamaindex":
            lines = llamaindex.retrieval(*with_corpus(tx, which, golden))
        case "llamaindex-rag":
            lines = llamaindex.rag(golden)
        case "quepid":
            lines = quepid.lines(golden)
        case _:
            return tables.written(writers.label_table(golden.losing("chunk metadata")), format_name, "Labels")
    return writers.encoded(lines)


def _cases(tx: Transaction, golden: Golden, run: str | None, loses: tuple[str, ...]) -> cases.Cases:
    if run is None:
        return cases.unanswered(golden.askable().losing(*loses))
    from audit.workflows.delivery import export_runs

    return export_runs.answered(tx, run, golden.askable(), loses)


def _verdicts(dataset: Dataset, run: str | None, ending: str) -> bytes:
    from audit.formats import verdict_files
    from audit.workflows.reviewing import verdict_exchange

    write = verdict_files.comma_separated if ending == "csv" else verdict_files.jsonl
    return writers.encoded(write(verdict_exchange.records(dataset, run)))
