"""Corpora cut anew in several ways, where offsets tell which chunks really share text."""

import argparse
import json
import random
import re
import time
from itertools import accumulate
from typing import NamedTuple

from tabulate import tabulate

from audit.records import Chunk
from audit.text.overlap import Passage
from audit.text.overlap_search import among, in_corpus
from tests.benchmarks.data import machine
from tests.support import ROOT

WORTH_FINDING = 0.5  # a pair counts for recall where the shared part is this much of the shorter chunk


class Piece(NamedTuple):
    document: str
    start: int
    end: int
    text: str


def demo_documents():
    documents = {}
    for chunk in map(json.loads, (ROOT / "seed_data" / "corpus.jsonl").read_text("utf-8").splitlines()):
        documents.setdefault(chunk["parent_id"], []).append(chunk["text"])
    return documents


def generated_documents(paragraphs, seed):
    """Five yearly issues of each differ only in their figures. A tenth of the sentences is boilerplate."""
    rng = random.Random(seed)
    words = ["".join(rng.choices("abcdefghijklmnop", k=rng.randint(2, 9))) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def phrase():
        return " ".join(rng.choices(words, cum_weights=weights, k=rng.randint(5, 10)))

    boilerplate = [f"{phrase()} {phrase()}.".capitalize() for _ in range(50)]

    def sentence():
        return rng.choice(boilerplate) if rng.random() < 0.1 else f"{phrase()} # {phrase()}.".capitalize()

    documents = {}
    for series in range(max(paragraphs // 100, 1)):
        template = [" ".join(sentence() for _ in range(rng.randint(4, 8))) for _ in range(20)]
        for year in range(5):
            documents[f"{series}-{year}"] = [re.sub("#", lambda _: str(rng.randrange(9999)), each) for each in template]
    return documents


def paragraphs(text, parts, together=1):
    ends = [0, *accumulate(len(part) + 2 for part in parts)]
    return [(ends[n], min(ends[min(n + together, len(parts))], len(text))) for n in range(0, len(parts), together)]


def windows(size, step):
    return lambda text, parts: [(start, min(start + size, len(text))) for start in range(0, len(text), step)]


def sentences(text, parts):
    ends = [0, *(found.end() for found in re.finditer(r"\. |\n\n", text)), len(text)]
    return [(ends[n], ends[n + 1]) for n in range(len(ends) - 1)]


def extracted_anew(piece):
    """Other punctuation and ligatures, words broken at line ends, and a heading."""
    text = re.sub(r"\b([a-z]{5})([a-z]{5,})", "\\1-\n\\2", piece.text.replace("fi", "ﬁ").replace(",", " ;"), count=2)
    return f"Part of a report\n{text.replace('|', ' ').replace('.', '·')}"


WAYS = {
    "unchanged": (paragraphs, None),
    "three paragraphs": (lambda text, parts: paragraphs(text, parts, 3), None),
    "sentences": (sentences, None),
    "300 characters": (windows(300, 300), None),
    "800, overlap 200": (windows(800, 600), None),
    "300, with a heading": (windows(300, 300), lambda piece: f"Part of a report\n{piece.text}"),
    "other extraction": (paragraphs, extracted_anew),
}


def cut(documents, spans):
    texts = {name: "\n\n".join(parts) for name, parts in documents.items()}
    pieces = (Piece(name, a, b, text[a:b]) for name, text in texts.items() for a, b in spans(text, documents[name]))
    return [piece for piece in pieces if piece.text.strip()]


def shared(old, new):
    """Of the shorter."""
    length = min(old.end, new.end) - max(old.start, new.start) if old.document == new.document else 0
    return length / min(old.end - old.start, new.end - new.start)


def measure(documents, way, *, sources, labelled, seed, removed=0.1):
    """Some documents are removed, so that their labels have only look-alikes to go to."""
    rng, (spans, rewrite) = random.Random(seed), WAYS[way]
    old = cut(documents, paragraphs)
    old = rng.sample(old, min(labelled, len(old)))
    gone = set(rng.sample(sorted(documents), round(removed * len(documents))))
    new = cut({name: parts for name, parts in documents.items() if name not in gone}, spans)

    def chunks(pieces, prefix, text):
        return [Chunk(f"{prefix}{n}", text(p), p.document if sources else None) for n, p in enumerate(pieces)]

    before, after = chunks(old, "old", lambda p: p.text), chunks(new, "new", rewrite or (lambda p: p.text))
    started = time.perf_counter()
    found = in_corpus(before, after)
    seconds = time.perf_counter() - started

    places = {}
    for place, piece in enumerate(new):
        places.setdefault(piece.document, []).append(place)
    given = {(n, place) for n, matches in enumerate(found) for place in matches}
    wanted = {
        (n, p)
        for n, each in enumerate(old)
        for p in places.get(each.document, ())
        if shared(each, new[p]) >= WORTH_FINDING
    }
    right = sum(shared(old[n], new[place]) > 0 for n, place in given)
    return len(new), right / len(given), len(given & wanted) / len(wanted), seconds


def measure_in_place(documents, way, *, labelled, seed, depth=20):
    """Gold as bare text, against a ranking drawn from its own document and the two on either side, its look-alikes."""
    rng, (spans, rewrite) = random.Random(seed), WAYS[way]
    old, pieces, names = cut(documents, paragraphs), {}, list(documents)
    for piece in cut(documents, spans):
        pieces.setdefault(piece.document, []).append(piece)
    given, wanted = [], []
    for gold in rng.sample(old, min(labelled, len(old))):
        place = names.index(gold.document)
        near = [piece for name in names[max(place - 2, 0) : place + 3] for piece in pieces[name]]
        ranking = rng.sample(near, min(depth, len(near)))
        found = among(
            Passage(gold.text), {n: Passage(rewrite(p) if rewrite else p.text) for n, p in enumerate(ranking)}
        )
        given += [shared(gold, ranking[n]) > 0 for n in found]
        wanted += [n in found for n, piece in enumerate(ranking) if shared(gold, piece) >= WORTH_FINDING]
    return sum(given) / len(given), sum(wanted) / len(wanted)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(1 << 30))
    parser.add_argument("--paragraphs", type=int, default=10_000, help="of the generated corpus")
    parser.add_argument("--labelled", type=int, default=1000)
    parser.add_argument("--way", choices=WAYS, action="append")
    given = parser.parse_args(arguments)
    print(f"{machine()}, seed {given.seed}")
    corpora = {"demo": demo_documents(), "generated": generated_documents(given.paragraphs, given.seed)}
    rows = []
    for name, documents in corpora.items():
        for way in given.way or WAYS:
            known, unknown = (
                measure(documents, way, sources=sources, labelled=given.labelled, seed=given.seed)
                for sources in (True, False)
            )
            in_place = measure_in_place(documents, way, labelled=given.labelled, seed=given.seed)
            rows.append((name, way, *known, *unknown[1:], *in_place))
    titles = ["corpus", "cut", "chunks", "precision", "recall", "s", "no parent_id: precision", "recall", "s"]
    print(tabulate(rows, [*titles, "in place: precision", "recall"], floatfmt=".3f"))


if __name__ == "__main__":
    main()
