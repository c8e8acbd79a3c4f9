"""The lines of each output file."""

import json
from collections.abc import Iterable
from dataclasses import asdict

from .cases import Case
from .model import CONTEXT_SIZE, Chunk, Reply
from .results import Result

Record = dict[str, object]


def json_lines(records: Iterable[Record]) -> str:
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def chunk_record(chunk: Chunk) -> Record:
    document = chunk.document
    return {
        "chunk_id": chunk.id,
        "text": chunk.passage.text,
        "parent_id": document.id,
        "metadata": {
            "source": document.title,
            "section": chunk.passage.section,
            "company": document.owner,
            "domain": document.domain,
        },
    }


def golden_record(case: Case) -> Record:
    question = case.question
    return {
        "query_id": case.id,
        "query": question.text,
        "query_type": question.type,
        "relevant_chunk_ids": [chunk.id for chunk in case.gold],
        "reference_answer": " ".join(question.required_facts),
        "required_facts": question.required_facts,
        "expected_elements": question.expected_elements,
        "metadata": {"company": question.owner, "domain": question.domain, "topic": question.topic},
    }


def run_record(result: Result, faithfulness: float) -> Record:
    ranked = zip(result.ranking, result.scores, strict=True)
    return {
        "query_id": result.case.id,
        "retrieved": [{"chunk_id": chunk.id, "score": score} for chunk, score in ranked],
        "context_size": CONTEXT_SIZE,
        "answer": result.answer.text,
        "scores": {"faithfulness": faithfulness},
    }


def verdict_record(run: str, result: Result) -> Record:
    return {
        "run": run,
        "query_id": result.case.id,
        "outcome": result.outcome,
        "refusal": result.reply is Reply.REFUSAL,
        "context_holds_answer": result.best_grade == 2,
        "wrong": result.wrong,
        "hedge": result.reply is Reply.HEDGE,
        "severity": result.severity,
        "spans": [asdict(span) for span in result.answer.spans],
        "category": result.category,
    }


def qrels_lines(case: Case, results: Iterable[Result]) -> str:
    """The true grade of the case's gold and of everything retrieved for it."""
    chunks = case.gold + [chunk for result in results for chunk in result.ranking]
    grades = {chunk.id: chunk.grade(case.question.fact) for chunk in chunks}
    return "".join(f"{case.id} 0 {chunk_id} {grade}\n" for chunk_id, grade in sorted(grades.items()))
