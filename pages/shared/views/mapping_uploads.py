"""The files in the uploader: reading them once, and asking what is unclear in them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from audit.errors import RegradeError
from audit.formats.choices import Findings
from audit.formats.mapping import FieldMap
from audit.formats.refusals import LayoutError, ScaleError
from audit.formats.source import Source
from audit.workflows.database import Dataset
from audit.workflows.intake import reading
from pages.shared import messages
from pages.shared.views import import_views, mapping_fields, mapping_grades

_HELD = "uploaded_files"


@dataclass
class Uploads:
    key: str
    sources: list[Source]
    mappings: dict[str, FieldMap] = field(default_factory=dict)
    _asked: object = None
    _outcome: reading.Reading | RegradeError | None = None
    _findings: Findings = field(default_factory=Findings)
    _unpacked: dict[str, Source] = field(default_factory=dict)

    @classmethod
    def of(cls, files: Sequence[UploadedFile]) -> "Uploads":
        key = " ".join(file.file_id for file in files)
        held: Uploads | None = st.session_state.get(_HELD)
        if held is None or held.key != key:
            sources = [Source.of_bytes(file.name, file.getvalue()) for file in files]
            held = st.session_state[_HELD] = cls(key, sources, held.kept_mappings(files) if held else {})
        return held

    def kept_mappings(self, files: Sequence[UploadedFile]) -> dict[str, FieldMap]:
        """Adding a file does not undo what was said about the others."""
        staying = {file.name for file in files if file.file_id in self.key.split()}
        return {name: mapping for name, mapping in self.mappings.items() if name.partition("/")[0] in staying}

    @property
    def _part(self) -> str | None:
        return st.session_state.get(f"part {self.key}")

    def read(self, request: reading.Request, target: Dataset, grade_map_key: str) -> reading.Reading | None:
        """None while something is wrong, which is then on screen with the step that mends it."""
        split = st.session_state.get(f"split {self.key}", False)
        request = replace(request, mappings=dict(self.mappings), part=self._part, split_contexts=split)
        asked = request, request.only_referenced and (target.name, target.stamp())
        if asked != self._asked:
            self._read_anew(request, target)
            self._asked = asked
        if self._findings.parts:
            parts = list(self._findings.parts)
            st.selectbox(
                "Read only the sheet, split or run",
                parts,
                None,
                key=f"part {self.key}",
                placeholder="Optional",
                width=340,
            )
        found = self._outcome
        if isinstance(found, LayoutError):
            messages.show(f"{found.where}: {found.cause} Say below what holds what.", "error")
            self._offer_saved(found.file, target)
            self._ask_for_mapping(found.file, target)
        elif isinstance(found, RegradeError):
            with messages.errors_shown():
                if not isinstance(found, ScaleError):
                    raise found
                mapping_grades.step(found, request.grade_map, grade_map_key)
            self.offer_mapping(target)
        return None if isinstance(found, RegradeError) else found

    def offer_choices(self, found: reading.Reading, target: Dataset) -> None:
        for file in self._unpacked:
            self._offer_saved(file, target)
        for note in found.notes:
            import_views.note(note)
        for file, between in found.joined.items():
            messages.show(f"{file}: Each context seems to join several documents, with {between} between them.")
        if found.joined:
            st.checkbox("Split them into chunks", key=f"split {self.key}")

    def offer_mapping(self, target: Dataset) -> None:
        files = list(self._unpacked)
        if files and st.toggle("Columns: say what each holds", key=f"columns {self.key}"):
            self._ask_for_mapping(st.selectbox("File", files, width=340) if len(files) > 1 else files[0], target)

    def _read_anew(self, request: reading.Request, target: Dataset) -> None:
        self._asked, self._outcome, self._findings = None, None, Findings()
        with messages.progress() as progress:
            try:
                self._unpacked = {each.name: each for each in reading.unpacked(self.sources, request.choices())}
                self._outcome = reading.read(self.sources, request, target, progress, self._findings)
            except RegradeError as error:
                self._outcome = error

    def _offer_saved(self, file: str, target: Dataset) -> None:
        if file not in self.mappings:
            self._use(file, mapping_fields.offer_saved(target.database, self._unpacked[file], f"{self.key} {file}"))

    def _ask_for_mapping(self, file: str, target: Dataset) -> None:
        start = self.mappings.get(file, FieldMap())
        key = f"{self.key} {file} {start}"
        self._use(file, mapping_fields.step(target.database, self._unpacked[file], self._part, start, key))

    def _use(self, file: str, mapping: FieldMap | None) -> None:
        if mapping is not None:
            self.mappings[file] = mapping
            st.rerun()


def forget() -> None:
    st.session_state.pop(_HELD, None)
    mapping_fields.forget()
