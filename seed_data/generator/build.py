"""From the seed to the files: documents, questions, scenarios, runs, and the key."""

from random import Random

from . import records
from .answers import write_answer
from .cases import Case, make_cases
from .companies import Company, make_companies
from .corpus import Corpus
from .distractors import Distractors
from .evaluator import faithfulness_scores
from .figure_questions import figure_questions
from .filings import filing_documents
from .manual_questions import manual_questions
from .manuals import manual_documents
from .model import CONTEXT_SIZE, Question
from .products import PRODUCTS
from .ranking import rank, retriever_scores
from .reason_questions import reason_questions
from .results import Result
from .scenarios import MISJUDGED, QUERY_COUNT, Attempt

SEED = 548


def build_files() -> dict[str, str]:
    """Each file's content, by its path in the output folder."""
    rng = Random(SEED)
    companies = make_companies(rng)
    corpus = Corpus(
        [document for company in companies for document in filing_documents(company)]
        + [document for product in PRODUCTS for document in manual_documents(product)]
    )
    cases = make_cases(_questions(companies, rng), corpus, rng)
    distractors = Distractors(corpus)
    runs = {
        "baseline": [_result(case, case.scenario.baseline, corpus, distractors, rng) for case in cases],
        "reranked": [_result(case, case.scenario.reranked, corpus, distractors, rng) for case in cases],
    }
    files = {
        "corpus.jsonl": records.json_lines(map(records.chunk_record, corpus.chunks)),
        "golden.jsonl": records.json_lines(map(records.golden_record, cases)),
    }
    for name, results in runs.items():
        scores = faithfulness_scores(results, MISJUDGED[name], rng)
        files[f"runs/{name}.jsonl"] = records.json_lines(map(records.run_record, results, scores))
    files["answer-key.qrels"] = "".join(map(records.qrels_lines, cases, zip(*runs.values(), strict=True)))
    files["answer-key.verdicts.jsonl"] = records.json_lines(
        records.verdict_record(name, result) for name, results in runs.items() for result in results
    )
    return files


def _questions(companies: list[Company], rng: Random) -> list[Question]:
    """All the written questions, made up to the total with a sample of the many possible FACTUAL ones."""
    questions = manual_questions()
    figures = []
    for position, company in enumerate(companies):
        questions += reason_questions(company, position, rng)
        figures += figure_questions(company, rng)
    return questions + rng.sample(figures, QUERY_COUNT - len(questions))


def _result(case: Case, attempt: Attempt, corpus: Corpus, distractors: Distractors, rng: Random) -> Result:
    ranking = rank(case, attempt, corpus, distractors, rng)
    answer = write_answer(case.question, attempt.reply, ranking[:CONTEXT_SIZE], rng)
    return Result(case, attempt.reply, ranking, retriever_scores(rng), answer)
