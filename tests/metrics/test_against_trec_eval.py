import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.metrics.arrays import Labels, Rankings, pack
from audit.metrics.judging import IndexedRun, Units
from audit.metrics.scorecard import Rules, Scorecard
from tests import peer

QUERIES = 5
chunk_numbers = st.integers(0, 14)
some_grades = st.dictionaries(chunk_numbers, st.integers(0, 2), max_size=12)
qrels = st.dictionaries(st.integers(0, QUERIES - 1), some_grades)
rules = st.builds(Rules, st.sets(st.integers(1, 20), min_size=1, max_size=4).map(sorted).map(tuple), st.integers(1, 2))
editions = st.dictionaries(st.integers(8, 14), st.integers(0, 7))


def runs(unique):
    return st.dictionaries(st.integers(0, QUERIES - 1), st.lists(chunk_numbers, unique=unique, max_size=15))


def scorecard(labels, run, chosen, units=None, set_aside=()):
    return Scorecard(
        IndexedRun(
            Rankings.of(QUERIES, {query: pack(ranking) for query, ranking in run.items()}), units or Units.of({})
        ),
        Labels.of((query, *label) for query, grades in labels.items() for label in grades.items()),
        np.isin(np.arange(QUERIES), list(set_aside)),
        chosen,
    )


@settings(max_examples=400)
@given(qrels, runs(unique=False), rules)
def test_every_value_equals_pytrec_evals(labels, run, chosen):
    card = scorecard(labels, run, chosen)
    theirs = peer.per_query(
        {str(query): {str(chunk): g for chunk, g in grades.items()} for query, grades in labels.items() if grades},
        {str(q): [str(c) if c not in r[:i] else f"repeat{i}" for i, c in enumerate(r)] for q, r in run.items()},
        *chosen,
    )
    assert sorted(map(int, theirs)) == card.counted.nonzero()[0].tolist()
    for query, expected in theirs.items():
        ours = card.of_query(int(query))
        assert {name: ours[name] for name in expected} == pytest.approx(expected)


@given(qrels, runs(unique=False), rules)
def test_the_metrics_that_trec_eval_lacks_follow_their_definitions(labels, run, chosen):
    card = scorecard(labels, run, chosen)
    for query, ranking in run.items():
        grades = labels.get(query, {})
        for k in chosen.ks:
            top, returned = ranking[:k], max(len(ranking[:k]), 1)
            relevant = {chunk for chunk in top if grades.get(chunk, 0) >= chosen.min_grade}
            assert card[f"precision_returned@{k}"][query] == pytest.approx(len(relevant) / returned)
            assert card[f"judged@{k}"][query] == pytest.approx(sum(chunk in grades for chunk in top) / returned)


@given(
    qrels,
    runs(unique=False),
    rules,
    st.builds(Units.of, editions, st.booleans()),
    st.lists(st.tuples(st.integers(0, QUERIES - 1), some_grades, st.booleans()), max_size=12),
)
def test_updates_equal_a_recompute_from_nothing(labels, run, chosen, units, changes):
    card, set_aside = scorecard(labels, run, chosen, units), {}
    for query, grades, aside in changes:
        card.update(query, grades, aside)
        labels[query], set_aside[query] = grades, aside
    fresh = scorecard(labels, run, chosen, units, [query for query, aside in set_aside.items() if aside])
    np.testing.assert_allclose(card.values, fresh.values)
    np.testing.assert_array_equal(card.totals, fresh.totals)
    assert card.means() == pytest.approx(fresh.means())
    assert ((card.values >= 0) & (card.values <= 1 + 1e-12)).all()


@pytest.mark.parametrize(
    ("output", "labels", "run", "import_flags", "min_grade"),
    [
        ("out.test.aq", "qrels.test", "results.test", [], 1),
        ("out.test.aq", "qrels.test.with-comments", "results.test", [], 1),
        ("out.test.aqc", "qrels.test", "results.trunc", [], 1),
        ("out.test.aql", "qrels.rel_level", "results.test", ["--grade-map", "3=2,4=2"], 2),
    ],
)
def test_trec_evals_own_outputs(cli, public_data, output, labels, run, import_flags, min_grade):
    folder, ks = public_data / "trec-eval", (1, 5, 10, 15, 20, 30, 100, 200, 500, 1000)
    cli("import", folder / labels, folder / run, *import_flags)
    ours = cli("metrics", "--k", ",".join(map(str, ks)), "--min-grade", min_grade, "--per-query", "--json").json
    # Mapping grades changes the gains, and so nDCG.
    names = {theirs: name for name, theirs in peer.names(ks).items() if not (import_flags and "ndcg" in name)}
    rows = [line.split() for line in (folder / output).read_text().splitlines()]
    expected = {(names[measure], query): float(value) for measure, query, value in rows if measure in names}
    found = {(name, query): (ours["per_query"] | {"all": ours["metrics"]})[query][name] for name, query in expected}
    assert len(expected) > 60
    assert found == pytest.approx(expected, abs=0.5e-4 + 1e-9)
