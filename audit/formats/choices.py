"""What the user says about how to read files, and what the readers have to say in return."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from audit.formats.fields import Keep
from audit.formats.mapping import FieldMap
from audit.formats.values import GradeMap

ANY_FILE = ""


@dataclass
class Findings:
    notes: dict[str, None] = field(default_factory=dict)  # in order, each once
    parts: dict[str, None] = field(default_factory=dict)  # the sheets, splits and runs that can be chosen
    mapped: set[str] = field(default_factory=set)  # the files that a mapping fitted
    misfits: dict[str, str] = field(default_factory=dict)  # why it did not fit the others


@dataclass(frozen=True)
class Choices:
    grade_map: GradeMap = field(default_factory=dict)
    mappings: Mapping[str, FieldMap] = field(default_factory=dict)  # by a file's name, or for ANY_FILE that it fits
    part: str | None = None
    one_run: bool = False
    keep: Keep | None = None
    findings: Findings = field(default_factory=Findings)

    def mapping(self, file: str) -> FieldMap | None:
        return self.mappings.get(file) or self.mappings.get(ANY_FILE)

    def note(self, file: str, text: str) -> None:
        self.findings.notes[f"{file}: {text}"] = None

    def chosen(self, parts: Sequence[str]) -> str | None:
        """The one of a file's parts that was asked for."""
        if len(parts) > 1 or self.part in parts:
            self.findings.parts.update(dict.fromkeys(parts))
        return self.part if self.part in parts else None
