"""One run's result for one query, and the truth about it."""

from dataclasses import dataclass

from .answers import Answer
from .cases import Case
from .model import CONTEXT_SIZE, Chunk, Reply


@dataclass(frozen=True, eq=False)
class Result:
    case: Case
    reply: Reply
    ranking: list[Chunk]
    scores: list[float]
    answer: Answer

    @property
    def best_grade(self) -> int:
        """The highest true grade in the context."""
        return max(chunk.grade(self.case.question.fact) or 0 for chunk in self.ranking[:CONTEXT_SIZE])

    @property
    def outcome(self) -> str:
        if any(span.verdict != "supported" for span in self.answer.spans):
            return "hallucination"
        if self.reply is Reply.REFUSAL:
            return "incorrect_refusal" if self.best_grade == 2 else "correct_refusal"
        return "grounded"

    @property
    def wrong(self) -> bool:
        """Grounded, and yet not the answer to the question."""
        return self.reply in (Reply.WRONG_YEAR, Reply.WRONG_PRODUCT)

    @property
    def severity(self) -> str | None:
        """Severe if no claim holds, moderate if one is contradicted or makes up a number, else minor."""
        faulty = [span for span in self.answer.spans if span.verdict != "supported"]
        if not faulty:
            return None
        if len(faulty) == len(self.answer.spans):
            return "severe"
        specific = any(span.verdict == "contradicted" or any(map(str.isdigit, span.quote)) for span in faulty)
        return "moderate" if specific else "minor"

    @property
    def category(self) -> str:
        if self.best_grade == 0 and (self.wrong or self.outcome == "hallucination"):
            return "true_failure"
        if self.best_grade == 0 or self.outcome == "correct_refusal":
            return "retrieval_gap"
        if self.outcome != "grounded":
            return self.outcome
        if self.wrong:
            return "wrong_answer"
        was_hit = any(chunk in self.case.gold for chunk in self.ranking[:CONTEXT_SIZE])
        return "pass" if was_hit else "ground_truth_wrong"
