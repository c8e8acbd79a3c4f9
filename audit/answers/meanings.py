"""The context and answer metrics, in plain words. docs/answers.md has the definitions."""

from typing import NamedTuple


class Meaning(NamedTuple):
    title: str
    explanation: str
    needs: str  # why it is null when it is


MEANINGS = {
    "faithfulness": Meaning(
        "Faithful to the context",
        "Share of claims that the context supports. A correct refusal scores 1, an incorrect one 0.",
        "No answer could be checked against a context.",
    ),
    "hallucination_rate": Meaning(
        "Answers that hallucinate",
        "Share of checked answers with an unsupported or contradicted claim.",
        "No answer could be checked against a context.",
    ),
    "answer_relevancy": Meaning(
        "Addresses the question", "Word overlap of the answer with the query.", "No answer has a query text."
    ),
    "answer_completeness": Meaning(
        "Complete", "Share of the expected elements that the answer has.", "No answer has anything expected of it."
    ),
    "citation_grounding": Meaning(
        "Citations that hold",
        "Share of citations whose chunk supports their claim.",
        "No checked claim has a citation.",
    ),
    "context_precision": Meaning(
        "Context that is relevant",
        "Share of the context's chunks that are relevant.",
        "No labelled query has a context.",
    ),
    "context_recall": Meaning(
        "Facts in the context",
        "Share of the required facts that the context covers.",
        "No query has both context text and required facts or a reference answer.",
    ),
    "context_relevancy": Meaning(
        "Retriever's confidence",
        "Mean retriever score of the context's chunks.",
        "The run has no scores for its contexts, or some lie outside 0 to 1.",
    ),
    "context_utilization": Meaning(
        "Context that was used",
        "Share of the context's chunks that support some claim.",
        "No answer could be checked against a context.",
    ),
}

OUTCOME_TITLES = {
    "hallucination": "Hallucination",
    "incorrect_refusal": "Incorrect refusal",
    "correct_refusal": "Correct refusal",
    "unchecked": "Unchecked",
    "grounded": "Grounded",
}
