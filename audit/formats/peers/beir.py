"""A BEIR folder. Its three kinds of file are read as any others; this only chooses among its splits."""

from pathlib import PurePath

from audit.errors import RegradeError, quoted
from audit.formats.choices import Choices
from audit.formats.source import Source

_PREFERRED = ("test", "dev", "validation", "train")


def one_split(name: str, files: list[Source], choices: Choices) -> list[Source]:
    """The splits are separate golden sets, and scores are published on `test`."""
    paths = {file: PurePath(file.name) for file in files}
    qrels = {file: path for file, path in paths.items() if path.parent.name == "qrels"}
    if len(folders := sorted({str(path.parent.parent) for path in qrels.values()})) > 1:
        cause = f"It holds {len(folders)} BEIR datasets, such as {quoted(folders[0])} and {quoted(folders[1])}."
        raise RegradeError(cause, "Import each into a dataset of its own.", name)
    splits = {file: path.name.partition(".")[0] for file, path in qrels.items()}
    chosen = choices.chosen(list(splits.values())) or next((s for s in _PREFERRED if s in splits.values()), None)
    if chosen is None or len(splits) == 1:
        return files
    others = ", ".join(quoted(split) for split in splits.values() if split != chosen)
    choices.note(name, f"The labels are those of the split {quoted(chosen)}, not {others}. Choose another with --part.")
    return [file for file in files if splits.get(file, chosen) == chosen]
