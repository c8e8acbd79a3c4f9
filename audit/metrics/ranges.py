"""How far a score could still rise, were every unjudged chunk in the top k relevant."""

import numpy as np

from audit.metrics.arrays import Mask
from audit.metrics.scorecard import Scorecard


def ceilings(card: Scorecard, among: Mask) -> dict[str, float]:
    """For the metrics that a relevant chunk can only raise. Their floor is the score itself."""
    if not among.any():
        return {}
    found = {}
    relevant = card.totals[card.rules.min_grade + 1 :].sum(axis=0)[among]
    for k in card.rules.ks:
        shown = np.minimum(card.run.lengths[among], k)
        unjudged = ((1 - card[f"judged@{k}"][among]) * shown).round()
        best = (card[f"precision@{k}"][among] * k).round() + unjudged
        found[f"hit_rate@{k}"] = float((best > 0).mean())
        found[f"recall@{k}"] = float((best / np.maximum(relevant + unjudged, 1)).mean())
        found[f"precision@{k}"] = float(best.mean() / k)
        found[f"precision_returned@{k}"] = float((best / np.maximum(shown, 1)).mean())
    return found
