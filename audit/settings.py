"""A dataset's settings."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from audit import limits
from audit.answers.findings import DEFAULT_THRESHOLD
from audit.errors import RegradeError, quoted

GUIDELINE = """\
2, highly relevant: the chunk answers the question, or holds a fact that the answer cannot do without.
1, partly relevant: the chunk gives part of the answer, but would not be enough alone.
0, not relevant: the chunk does not help to answer, even if it is on the same topic.

Judge each chunk by its own text. The wrong company, year or version is not relevant."""


Share = Annotated[float, Field(ge=0, le=1)]


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    k: int = Field(
        default=5, ge=1, le=limits.CUTOFF, description="A query passes when its top k holds a relevant chunk."
    )
    min_grade: int = Field(default=1, ge=1, le=2, description="The lowest grade that counts as relevant.")
    score_by: Literal["chunk", "parent"] = Field(
        default="chunk", description="With parent, a chunk counts as the document that its parent_id names."
    )
    flag_threshold: float = Field(
        default=DEFAULT_THRESHOLD, gt=0, le=1, description="The doubt from which the checks flag a claim."
    )
    before: str = Field(default="original", description="The labels that now is measured against: or a version.")
    target_retrieval: Share | None = Field(default=None, description="The retrieval pass rate that the team aims for.")
    target_answers: Share | None = Field(default=None, description="The answer pass rate that the team aims for.")
    target_overall: Share | None = Field(default=None, description="The overall pass rate that the team aims for.")
    sample_size: int = Field(
        default=100, ge=10, le=limits.SAMPLE_QUERIES, description="Queries of each run in the blind sample."
    )
    sample_seed: int = Field(default=0, ge=0, lt=1 << 31, description="Decides which queries the blind sample draws.")
    show_metadata: tuple[str, ...] = Field(
        default=(), description="Chunk metadata that graders see, beside the source."
    )
    guideline: str = Field(default=GUIDELINE, max_length=limits.NOTE_CHARACTERS, description="What graders are told.")
    description: str = Field(default="", max_length=1000, description="Shown at the top of every page.")

    @field_validator("show_metadata", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        return [name.strip() for name in value.split(",") if name.strip()] if isinstance(value, str) else value

    @field_validator("target_retrieval", "target_answers", "target_overall", mode="before")
    @classmethod
    def _share(cls, value: object) -> object:
        if isinstance(value, str) and value.strip().endswith("%"):
            return round(float(value.strip()[:-1]) / 100, 10)
        return None if value == "" else value

    def changed(self, changes: Mapping[str, Any]) -> Self:
        try:
            return self.model_validate({**self.model_dump(), **changes})
        except ValidationError as error:
            problem = error.errors()[0]
            name = problem["loc"][0]
            if problem["type"] == "extra_forbidden":
                known = ", ".join(type(self).model_fields)
                raise RegradeError(f"There is no setting {quoted(name)}.", f"Use one of: {known}.") from error
            raise RegradeError(f"{name} cannot be {quoted(problem['input'])}.", f"{problem['msg']}.") from error
