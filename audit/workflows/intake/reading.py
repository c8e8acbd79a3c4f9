"""Reading the files of one import together, since a grade map, a mapping and a corpus concern them all."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from audit.errors import RegradeError, quoted
from audit.formats import archives, detect, joined
from audit.formats.choices import Choices, Findings
from audit.formats.fields import UNREFERENCED
from audit.formats.mapping import FieldMap
from audit.formats.peers import beir
from audit.formats.refusals import LayoutError
from audit.formats.source import Progress, Source, silent
from audit.formats.values import GradeMap
from audit.merging.chunks import MADE_ID
from audit.records import Chunk, Contents, Mention
from audit.text.identity import digest
from audit.workflows.database import Dataset
from db import chunks


@dataclass(frozen=True)
class Request:
    grade_map: GradeMap = field(default_factory=dict)
    mappings: Mapping[str, FieldMap] = field(default_factory=dict)
    part: str | None = None
    one_run: bool = False
    split_contexts: bool = False
    separator: str | None = None
    only_referenced: bool = False

    def choices(self) -> Choices:
        return Choices(self.grade_map, self.mappings, self.part, self.one_run)


@dataclass(frozen=True)
class Reading:
    files: list[Contents]
    notes: list[str]
    joined: dict[str, str]  # for each file whose contexts seem to join several documents, what stands between them


def read(
    given: Iterable[Source | Path],
    request: Request,
    dataset: Dataset,
    progress: Progress = silent,
    findings: Findings | None = None,
) -> Reading:
    """`findings` fills up also where a file is refused."""
    choices = replace(request.choices(), findings=findings or Findings())
    sources = unpacked(given, choices)

    def read_all(how: Choices) -> list[Contents]:
        if request.only_referenced:
            return _only_referenced(sources, how, dataset, progress)
        return [part for source in sources for part in detect.read_parts(source, how, progress)]

    try:
        files = detect.listing_grades(read_all, choices)
    except LayoutError as error:
        raise _with_misfit(error, choices.findings) from None
    _check_used(request, choices.findings)
    likely = {file.name: separator for file in files if (separator := joined.likely_separator(file))}
    if request.separator:
        files = [joined.split(file, joined.Separator.typed(request.separator)) for file in files]
    elif request.split_contexts:
        files = [joined.split(file, likely[file.name]) if file.name in likely else file for file in files]
    found = {name: separator.name for name, separator in likely.items()}
    return Reading(files, list(choices.findings.notes), found)


def unpacked(given: Iterable[Source | Path], choices: Choices) -> list[Source]:
    """With the files of folders and zips in their place."""
    sources: list[Source] = []
    for each in given:
        if isinstance(each, Path) and each.is_dir():
            sources += beir.one_split(str(each), archives.files_in(each), choices)
        else:
            sources.append(Source.of_path(each) if isinstance(each, Path) else each)
    return [file for source in sources for file in detect.unpack(source, choices)]


def _with_misfit(error: LayoutError, findings: Findings) -> LayoutError:
    """A mapping that was meant for the file is the likelier fault."""
    if error.file not in findings.misfits or findings.mapped:
        return error
    misfit = LayoutError(f"The mapping does not fit: {findings.misfits[error.file]}", "Correct it.", error.file)
    misfit.file = error.file
    return misfit


def _check_used(request: Request, findings: Findings) -> None:
    if any(request.mappings.values()) and not findings.mapped:
        name, why = next(iter(findings.misfits.items()), (None, "no file has named columns."))
        raise RegradeError(f"The mapping does not fit: {why}", "Correct it, or leave it out.", name)
    if request.part is not None and request.part not in findings.parts:
        cure = f"Choose one of: {', '.join(findings.parts)}." if findings.parts else "Leave out --part."
        raise RegradeError(f"No file has a sheet, split or run {quoted(request.part)}.", cure)


class _Wanted:
    """The ids that something refers to. A text with no id is known by the id that would be made for it."""

    def __init__(self, dataset: Dataset) -> None:
        with dataset.read() as tx:
            stored = chunks.ids(tx.connection, tx.id)
        self.ids: set[str] = {key for row in stored for key in (row.chunk_id, row.parent_id) if key}
        self._has_texts = any(key.startswith(MADE_ID) for key in self.ids)

    def keeps(self, chunk: Chunk) -> bool:
        return chunk.chunk_id in self.ids or (self._has_texts and MADE_ID + digest(chunk.text or "") in self.ids)

    def learn(self, file: Contents) -> None:
        self.ids.update(chunk.parent_id for chunk in file.corpus if chunk.parent_id)
        for record in file.records:
            self._add(label.chunk for label in record.labels or ())
            if record.result:
                self._add([*(record.result.ranking or ()), *(record.result.context or ())])

    def _add(self, mentions: Iterable[Mention]) -> None:
        for mention in mentions:
            chunk = Chunk(mention) if isinstance(mention, str) else mention
            key = chunk.chunk_id or MADE_ID + digest(str(chunk.text))
            self.ids.update(filter(None, (key, chunk.parent_id)))
            self._has_texts |= key.startswith(MADE_ID)


def _only_referenced(
    sources: Sequence[Source], choices: Choices, dataset: Dataset, progress: Progress
) -> list[Contents]:
    """Smallest first, so that a corpus is mostly streamed once: again only if more turns out to be wanted."""
    wanted = _Wanted(dataset)
    choices = replace(choices, keep=wanted.keeps)
    parts: dict[Source, list[Contents]] = {}
    wanted_then: dict[Source, int] = {}
    due = sorted(sources, key=lambda source: source.size)
    while due:
        for source in due:
            wanted_then[source] = len(wanted.ids)
            parts[source] = detect.read_parts(source, choices, progress)
            for part in parts[source]:
                wanted.learn(part)
        cut = [source for source in sources if any(part.skipped[UNREFERENCED] for part in parts[source])]
        due = [source for source in cut if wanted_then[source] < len(wanted.ids)]
    if not wanted.ids:
        cure = "Import the labels or a run first, or together with the corpus."
        raise RegradeError("Neither the files nor the dataset refer to any chunk, so none would be kept.", cure)
    return [part for source in sources for part in parts[source]]
