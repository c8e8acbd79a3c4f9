"""How well and how fast the built-in checks find hallucinations: on RAGTruth's answers in FOLDER, and on the demo."""

import argparse
import json
import random
import time
from collections import Counter
from hashlib import blake2b
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tabulate import tabulate

from audit.answers import response
from audit.answers.check import check
from audit.answers.findings import DEFAULT_THRESHOLD, Case, Passage
from audit.answers.support.claims import compare_all
from audit.answers.support.context import Context
from audit.answers.support.doubt import WEIGHTS, doubt, strengths
from audit.answers.support.signals import Cue
from audit.answers.support.words import stems
from tests.benchmarks.data import machine

TASKS = "qa", "summary", "data2txt"
HALVES = "development", "held-out"
DEMO = Path(__file__).parents[2] / "seed_data"
SET_CUES = [Cue.MISPLACED, Cue.NEGATION]
FITTED_CUES = [cue for cue in Cue if cue not in SET_CUES]
FOLDS, REPEATS = 10, 5


class Answer(NamedTuple):
    task: str
    half: str
    source: str
    hallucinated: bool
    marked: set[int]  # the characters that people marked
    new_words: int  # the baseline
    claims: list  # the characters and the signals of each
    cues: np.ndarray  # a row of FITTED_CUES for each claim


def lines(path):
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def labelled(folder, task, half):
    """Answers to one source fall in the same half."""
    keys = {key["query_id"]: key for key in lines(folder / f"{task}.key.jsonl")}
    for record in lines(folder / f"{task}.jsonl"):
        if HALVES[blake2b(record["query_id"].rpartition("-")[0].encode()).digest()[0] % 2] == half:
            context = [Passage(chunk["chunk_id"], chunk["text"]) for chunk in record["retrieved"]]
            yield Case(record["answer"], context, record["query"]), keys[record["query_id"]]


def auc(scores, truth):
    above = scores[truth][:, None] - scores[~truth]
    return ((above > 0) + (above == 0) / 2).mean()


def f1_precision_recall(both, flagged, true):
    return 2 * both / max(flagged + true, 1), both / max(flagged, 1), both / max(true, 1)


def read_answer(task, half, case, key):
    statements = response.read(case.answer, case.query, [each.chunk_id for each in case.context]).statements
    compared = compare_all([each.text for each in statements], Context(text for _, text in case.context), case.query)
    signals = {(one.start, one.end): each.signals for one, each in zip(statements, compared, strict=True)}
    claims = [(range(claim.start, claim.end), signals[claim.start, claim.end]) for claim in check(case).claims]
    known = " ".join([case.query, *(passage.text for passage in case.context)])
    return Answer(
        task,
        half,
        f"{task} {key['query_id'].rpartition('-')[0]}",
        key["hallucinated"],
        {at for span in key["spans"] for at in range(span["start"], span["end"])},
        len(set(stems(case.answer)) - set(stems(known))),
        claims,
        np.array([[strengths(each).get(cue, 0) for cue in FITTED_CUES] for _, each in claims]),
    )


def logistic(cues, truth):
    """The weights of a ridge regression with a free bias, by Newton's method."""
    ridge = np.diag([0.0] + [1.0] * cues.shape[1])
    cues, weights = np.column_stack([np.ones(len(cues)), cues]), np.zeros(len(ridge))
    for _ in range(25):
        chance = 1 / (1 + np.exp(-cues @ weights))
        slope = cues.T @ (chance - truth) + ridge @ weights
        weights -= np.linalg.solve((cues.T * chance * (1 - chance)) @ cues + ridge, slope)
    return weights[1:]


def fit(answers):
    """Weights from the spans that people marked, then the bias with the best F1 on answers, averaged over the tasks."""
    answers = [answer for answer in answers if answer.claims]
    marked = [not answer.marked.isdisjoint(span) for answer in answers for span, _ in answer.claims]
    weights = logistic(np.vstack([answer.cues for answer in answers]), np.array(marked))
    worst = np.array([(answer.cues @ weights).max() for answer in answers])
    ruled = np.array([any(each.decisive for _, signals in answer.claims for each in signals) for answer in answers])
    truth, tasks = np.array([answer.hallucinated for answer in answers]), np.array([answer.task for answer in answers])

    def total_f1(bias):
        flagged = ruled | (worst + bias >= 0)
        parts = [(flagged[tasks == task], truth[tasks == task]) for task in TASKS]
        return sum(f1_precision_recall((ours & true).sum(), ours.sum(), true.sum())[0] for ours, true in parts)

    bias = max(np.arange(-60, 0) / 10, key=total_f1)
    return bias, dict(zip(FITTED_CUES, weights, strict=True)) | {cue: WEIGHTS[cue] for cue in SET_CUES}


def cross_validated(answers, seed):
    """Each answer with its claims' doubts, under weights and a bias fitted without any answer to its source."""
    sources = sorted({answer.source for answer in answers})
    random.Random(seed).shuffle(sources)
    for fold in range(FOLDS):
        left_out = set(sources[fold::FOLDS])
        model = fit([answer for answer in answers if answer.source not in left_out])
        for answer in answers:
            if answer.source in left_out:
                yield answer, [doubt(signals, *model) for _, signals in answer.claims]


def accuracy(scored):
    characters = np.zeros(3)
    for answer, doubts in scored:
        spans = [span for (span, _), each in zip(answer.claims, doubts, strict=True) if each >= DEFAULT_THRESHOLD]
        ours = set().union(*spans)
        characters += len(ours & answer.marked), len(ours), len(answer.marked)
    scores = np.array([max(doubts, default=0) for _, doubts in scored])
    truth = np.array([answer.hallucinated for answer, _ in scored])
    counts = np.array([answer.new_words for answer, _ in scored])
    flagged = scores >= DEFAULT_THRESHOLD
    answers = f1_precision_recall((flagged & truth).sum(), flagged.sum(), truth.sum())
    return *answers, auc(scores, truth), auc(counts, truth), *f1_precision_recall(*characters)


def accuracy_table(answers, halves):
    repeats = [list(cross_validated(answers, seed)) for seed in range(REPEATS)]
    groups = {half: [half] for half in halves} | ({"all": halves} if len(halves) > 1 else {})
    rows = []
    for (name, group), task in product(groups.items(), TASKS):
        parts = [[each for each in scored if each[0].task == task and each[0].half in group] for scored in repeats]
        rows.append([task, name, len(parts[0]), *np.mean([accuracy(part) for part in parts], axis=0)])
    columns = "answers", "F1", "precision", "recall", "AUC", "word count AUC", "span F1", "span P", "span R"
    return tabulate(rows, ["task", "sources", *columns], floatfmt=".3f")


def demo_cases():
    corpus = {chunk["chunk_id"]: chunk["text"] for chunk in lines(DEMO / "corpus.jsonl")}
    golden = {query["query_id"]: query for query in lines(DEMO / "golden.jsonl")}
    keys = {(key["run"], key["query_id"]): key for key in lines(DEMO / "answer-key.verdicts.jsonl")}
    for path in sorted((DEMO / "runs").glob("*.jsonl")):
        for result in lines(path):
            ids = [chunk["chunk_id"] for chunk in result["retrieved"][: result["context_size"]]]
            about = map(golden[result["query_id"]].get, ("query", "reference_answer", "required_facts"))
            elements = golden[result["query_id"]].get("expected_elements")
            case = Case(result["answer"], [Passage(each, corpus[each]) for each in ids], *about, elements)
            yield case, keys[path.stem, result["query_id"]]


def demo():
    counts = Counter()
    for case, key in demo_cases():
        found = check(case)
        kind = "grounded, wrong" if key["wrong"] else key["outcome"]
        counts[kind, "answers"] += 1
        counts[kind, "flagged"] += any(claim.doubt >= DEFAULT_THRESHOLD for claim in found.claims)
        counts[kind, "conflict"] += bool(found.conflict)
    columns = "answers", "flagged", "conflict"
    kinds = sorted({kind for kind, _ in counts})
    return tabulate([[kind, *(counts[kind, each] for each in columns)] for kind in kinds], ["demo", *columns])


def answers_a_second(folder, chunks, count):
    """Real answers, each with its own passages, made up to 200-word chunks with news text that no other has."""
    rng = random.Random(0)
    news = " ".join(case.context[0].text for case, _ in labelled(folder, "summary", HALVES[0])).split()
    cases = []
    for case, _ in list(labelled(folder, "qa", HALVES[0]))[:count]:
        own = [passage.text.split() for passage in case.context] + [[]] * chunks
        starts = rng.sample(range(len(news) - 200), chunks)
        texts = [" ".join([*text, *news[at : at + 200]][:200]) for text, at in zip(own, starts, strict=False)]
        cases.append(Case(case.answer, [Passage(str(at), text) for at, text in enumerate(texts)], case.query))
    start = time.process_time()
    for case in cases:
        check(case)
    return len(cases) / (time.process_time() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="the hallucinations folder of the public data")
    parser.add_argument("--development", action="store_true", help="leave the held-out half unseen")
    parser.add_argument("--fit", action="store_true", help="print weights fitted to the answers, and stop")
    options = parser.parse_args()
    halves = HALVES[:1] if options.development else HALVES
    examples = ((*part, *example) for part in product(TASKS, halves) for example in labelled(options.folder, *part))
    if options.fit:
        bias, weights = fit(read_answer(*example) for example in examples)
        print(tabulate([("bias", bias), *weights.items()], floatfmt=".2f"))
        return
    print(machine())
    for chunks, count in (5, 200), (50, 40), (500, 10):
        print(f"{chunks} chunks of 200 words: {answers_a_second(options.folder, chunks, count):.0f} answers a second")
    print(f"Means of {REPEATS} runs of {FOLDS}-fold cross-validation, grouped by source:")
    print(accuracy_table([read_answer(*example) for example in examples], halves), demo(), sep="\n\n")


if __name__ == "__main__":
    main()
