"""How well and how fast the built-in checks find hallucinations: on RAGTruth's answers in FOLDER, and on the demo."""

import argparse
import json
import random
import time
from collections import Counter
from hashlib import blake2b
from pathlib import Path

import numpy as np
from tabulate import tabulate

from audit.answers import response
from audit.answers.check import check
from audit.answers.findings import DEFAULT_THRESHOLD, Case, Passage
from audit.answers.support.claims import compare_all
from audit.answers.support.context import Context
from audit.answers.support.doubt import strengths
from audit.answers.support.signals import Cue
from audit.answers.support.words import stems
from tests.benchmarks.data import machine

TASKS = "qa", "summary", "data2txt"
HALVES = "development", "held-out"
DEMO = Path(__file__).parents[2] / "seed_data"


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


def accuracy(examples):
    scores, counts, truth, characters = [], [], [], np.zeros(3)
    for case, key in examples:
        claims = check(case).claims
        scores.append(max((claim.doubt for claim in claims), default=0))
        known = " ".join([case.query, *(passage.text for passage in case.context)])
        counts.append(len(set(stems(case.answer)) - set(stems(known))))
        truth.append(key["hallucinated"])
        ours = {at for claim in claims if claim.doubt >= DEFAULT_THRESHOLD for at in range(claim.start, claim.end)}
        theirs = {at for span in key["spans"] for at in range(span["start"], span["end"])}
        characters += len(ours & theirs), len(ours), len(theirs)
    scores, truth = np.array(scores), np.array(truth)
    flagged = scores >= DEFAULT_THRESHOLD
    answers = f1_precision_recall((flagged & truth).sum(), flagged.sum(), truth.sum())
    return len(truth), *answers, auc(scores, truth), auc(np.array(counts), truth), *f1_precision_recall(*characters)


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


def claim_table(folder):
    """A row for each development claim: its task, its answer, whether people marked it, and its cues."""
    rows = []
    examples = [(at, *example) for at, task in enumerate(TASKS) for example in labelled(folder, task, HALVES[0])]
    for number, (task, case, key) in enumerate(examples):
        statements = response.read(case.answer, case.query, [each.chunk_id for each in case.context]).statements
        compared = compare_all(
            [each.text for each in statements], Context(text for _, text in case.context), case.query
        )
        for statement, comparison in zip(statements, compared, strict=True):
            marked = any(span["start"] < statement.end and statement.start < span["end"] for span in key["spans"])
            cues = strengths(comparison.signals)
            rows.append([task, number, marked, *(cues.get(cue, 0) for cue in Cue)])
    return np.array(rows)


def fit(folder):
    """Ridge logistic regression by Newton's method."""
    table = claim_table(folder)
    marked, cues = table[:, 2], np.column_stack([np.ones(len(table)), table[:, 3:]])
    ridge, weights = np.diag([0.0] + [1.0] * len(Cue)), np.zeros(len(Cue) + 1)
    for _ in range(25):
        chance = 1 / (1 + np.exp(-cues @ weights))
        slope = cues.T @ (chance - marked) + ridge @ weights
        weights -= np.linalg.solve((cues.T * chance * (1 - chance)) @ cues + ridge, slope)
    return tabulate(zip(["bias", *Cue], weights, strict=True), floatfmt=".2f")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--development", action="store_true", help="leave the held-out half unseen")
    parser.add_argument("--fit", action="store_true", help="print weights fitted to the development half, and stop")
    options = parser.parse_args()
    if options.fit:
        print(fit(options.folder))
        return
    print(machine())
    for chunks, count in (5, 200), (50, 40), (500, 10):
        print(f"{chunks} chunks of 200 words: {answers_a_second(options.folder, chunks, count):.0f} answers a second")
    halves = HALVES[:1] if options.development else HALVES
    rows = [[task, half, *accuracy(labelled(options.folder, task, half))] for half in halves for task in TASKS]
    columns = (
        "task",
        "half",
        "answers",
        "F1",
        "precision",
        "recall",
        "AUC",
        "word count AUC",
        "span F1",
        "span P",
        "span R",
    )
    print(tabulate(rows, columns, floatfmt=".3f"), demo(), sep="\n\n")


if __name__ == "__main__":
    main()
