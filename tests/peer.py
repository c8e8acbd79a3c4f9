"""pytrec_eval, asked for the same metrics under our names."""

import pytrec_eval

_FAMILIES = {"precision": "P", "recall": "recall", "hit_rate": "success", "ndcg": "ndcg_cut"}


def measures(ks):
    return {f"{theirs}.{','.join(map(str, ks))}" for theirs in _FAMILIES.values()} | {"recip_rank", "map"}


def names(ks):
    at_k = {f"{ours}@{k}": f"{theirs}_{k}" for ours, theirs in _FAMILIES.items() for k in ks}
    return at_k | {"mrr": "recip_rank", "map": "map"}


def as_scores(ranking):
    """Made from ranks, since pytrec_eval rounds scores to 32 bits."""
    return {chunk: float(len(ranking) - rank) for rank, chunk in enumerate(ranking)}


def per_query(qrels, rankings, ks, min_grade=1):
    """As with `trec_eval -c`: a labelled query that the run lacks scores 0."""
    evaluator = pytrec_eval.RelevanceEvaluator(qrels, measures(ks), relevance_level=min_grade)
    found = evaluator.evaluate({query: as_scores(ranking) for query, ranking in rankings.items() if ranking})
    return {
        query: {ours: found[query][theirs] if query in found else 0.0 for ours, theirs in names(ks).items()}
        for query in qrels
    }


def means(qrels, rankings, ks, min_grade=1):
    rows = per_query(qrels, rankings, ks, min_grade).values()
    return {name: sum(row[name] for row in rows) / len(rows) for name in names(ks)}
