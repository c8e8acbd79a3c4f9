"""The pass rates, the categories of a test and the reasons for a retrieval gap, in plain words."""

from enum import IntEnum
from typing import NamedTuple


class _Coded(IntEnum):
    @property
    def key(self) -> str:
        return self.name.lower()


class Category(_Coded):
    GROUND_TRUTH_WRONG = 0
    RETRIEVAL_GAP = 1
    TRUE_FAILURE = 2
    HALLUCINATION = 3
    INCORRECT_REFUSAL = 4
    WRONG_ANSWER = 5
    PASS = 6
    UNLABELLED = 7
    EXCLUDED = 8


class Reason(_Coded):
    NONE = 0
    RANKED_BELOW_K = 1
    NEVER_RETRIEVED = 2
    CUT_FROM_CONTEXT = 3
    ONLY_PARTLY_RELEVANT = 4
    NO_RELEVANT_CHUNK_KNOWN = 5
    MISSING_FROM_RUN = 6
    NOT_YET_CHECKED = 7


class Meaning(NamedTuple):
    title: str
    explanation: str
    fix: str | None = None


MEASURES = {
    "retrieval": Meaning(
        "Retrieval", "Share of labelled queries with a relevant chunk in the top k, of each evidence group."
    ),
    "answers": Meaning("Answer", "Share of checked answers that are grounded and not wrong, or a correct refusal."),
    "overall": Meaning("Overall", "Share of tests that pass both."),
}

CATEGORIES = {
    Category.GROUND_TRUTH_WRONG: Meaning(
        "Labels wrong",
        "The test failed because of its labels. Once that is confirmed, it passes.",
        "Grade the unjudged chunks: the answer suggests that one of them is relevant.",
    ),
    Category.RETRIEVAL_GAP: Meaning("Retrieval gap", "Retrieval fell short, and no answer made things worse."),
    Category.TRUE_FAILURE: Meaning(
        "True failure",
        "Retrieval missed, and the answer is hallucinated or wrong.",
        "Improve retrieval, and have the prompt refuse when the context does not answer.",
    ),
    Category.HALLUCINATION: Meaning(
        "Hallucination",
        "The answer says something that its context does not support.",
        "A stricter prompt, required citations, or a stronger generator.",
    ),
    Category.INCORRECT_REFUSAL: Meaning(
        "Incorrect refusal",
        "The context holds the answer, and the model refused.",
        "Change the prompt: it refuses too readily.",
    ),
    Category.WRONG_ANSWER: Meaning(
        "Wrong answer",
        "The answer follows its context, and is still wrong.",
        "Keep look-alike chunks out of the context, for example with filters on year or product.",
    ),
    Category.PASS: Meaning("Pass", "Retrieval found a relevant chunk, and the answer, if checked, is sound."),
    Category.UNLABELLED: Meaning("Unlabelled", "No chunk of the query has a grade, so it cannot be scored."),
    Category.EXCLUDED: Meaning("Excluded", "A bad question, unanswerable with no answer, or no ranking recorded."),
}

REASONS = {
    Reason.RANKED_BELOW_K: Meaning(
        "Ranked too low", "A relevant chunk was retrieved, below the top k.", "Add a reranker, or raise k."
    ),
    Reason.NEVER_RETRIEVED: Meaning(
        "Never retrieved",
        "No relevant chunk is anywhere in the ranking.",
        "Improve recall: hybrid search, query rewriting or other chunking. No reranker can help.",
    ),
    Reason.CUT_FROM_CONTEXT: Meaning(
        "Cut from the context",
        "A relevant chunk, or its document, is in the top k, but the model did not see the passage.",
        "Give the model more of the ranking, or whole parents.",
    ),
    Reason.ONLY_PARTLY_RELEVANT: Meaning(
        "Only partly relevant",
        "What was found touches on the question without answering it.",
        "Cut larger chunks, or return their parents.",
    ),
    Reason.NO_RELEVANT_CHUNK_KNOWN: Meaning(
        "No relevant chunk known",
        "None of the query's labelled chunks is relevant.",
        "Search the corpus in Grade. If the answer is not there, add it or mark the query unanswerable.",
    ),
    Reason.MISSING_FROM_RUN: Meaning(
        "Missing from the run", "The run has no result for the query.", "Run the system on these queries."
    ),
    Reason.NOT_YET_CHECKED: Meaning(
        "Not yet checked",
        "The top k has unjudged chunks, and no answer hints at their worth.",
        "Grade the unjudged chunks before blaming the retriever or the labels.",
    ),
}
