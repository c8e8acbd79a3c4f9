"""The demo, imported as any user's files are."""

from pathlib import Path

from audit.formats import detect
from audit.formats.source import Progress, Source, silent
from audit.workflows.database import Dataset
from audit.workflows.intake import importing

FOLDER = Path(__file__).parents[3] / "seed_data"
NAME = "demo"

_FILES = ("corpus.jsonl", "golden.jsonl", "runs/baseline.jsonl", "runs/reranked.jsonl")
_SETTINGS = {
    "description": "Demo data: synthetic and model-labelled. The companies and products are invented.",
    "show_metadata": ["section"],
}


def load(dataset: Dataset, progress: Progress = silent) -> bool:
    """Does nothing, and returns False, where the dataset exists."""
    if dataset.uid():
        return False
    files = [detect.read(Source.of_path(FOLDER / name)) for name in _FILES]
    importing.import_files(dataset, files, importing.Options(), progress, _SETTINGS)
    return True
