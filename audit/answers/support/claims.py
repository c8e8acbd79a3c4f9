"""Comparing the claims of an answer with a context."""

import re
from dataclasses import dataclass
from math import log1p

from audit.answers.support import names, numbers
from audit.answers.support.context import Context
from audit.answers.support.doubt import WEIGHTS, doubt
from audit.answers.support.figures import FALL, MEASURE_STEMS, RISE
from audit.answers.support.polarity import reversal
from audit.answers.support.schedule import misscheduled
from audit.answers.support.signals import Cue, Signal
from audit.answers.support.substitution import altered
from audit.answers.support.switches import Switches
from audit.answers.support.units import Unit
from audit.answers.support.words import quoted, stem, stems, words

_YES_OR_NO = re.compile(
    r"\s*(?:is|are|was|were|does|do|did|has|have|can|will)\b(?! (?:you|we|i|there)\b)", re.IGNORECASE
)
_SIGNS = frozenset(stems("loss profit negative minus increase decrease"))
_SOURCE = re.compile(r"(?:passages?|excerpts?|article|context)\b")
_NEAREST = 6
_FROM_QUERY = 0.3  # a word that only the question has is no evidence, but neither is it invented


@dataclass
class Comparison:
    signals: list[Signal]
    evidence: Unit | None
    supporters: list[int]
    has_figure: bool
    size: int  # distinct stems
    new: float  # how many of them the context lacks
    remark: str  # the reason, where no signal has a better one

    @property
    def doubt(self) -> float:
        return doubt(self.signals)

    @property
    def objection(self) -> Signal | None:
        """The weightiest signal that can be put in words."""
        worded = [signal for signal in self.signals if signal.reason and (signal.decisive or signal.strength >= 1)]
        return max(worded, key=lambda each: (each.decisive, each.contradicts, WEIGHTS[each.cue]), default=None)


def compare_all(claims: list[str], context: Context, query: str | None = None) -> list[Comparison]:
    """As the claims of one answer: invention in some of them casts doubt on the rest."""
    # To restate a yes-or-no question is to answer it, so its words excuse nothing.
    query = "" if not query or _YES_OR_NO.match(query) else query
    switches, asked = Switches(context), set(stems(query))
    compared = [_compare(claim, context, switches, query, asked) for claim in claims]
    novelty = sum(each.new for each in compared) / (sum(each.size for each in compared) + 5)
    for each in compared:
        each.signals += [Signal(Cue.ANSWER_NOVELTY, novelty), Signal(Cue.PROMINENCE, 1 / len(compared))]
    return compared


def _compare(claim: str, context: Context, switches: Switches, query: str, asked: set[str]) -> Comparison:
    said, named = numbers.stated(claim), names.names(claim)
    about = set(stems(claim)) - (MEASURE_STEMS if said else frozenset())
    near = context.nearest(about, _NEAREST)
    located = numbers.locate(claim, said, about, near, context, query)
    moves = about & {RISE, FALL}
    if located.units:  # these words were read as the signs of its figures
        about -= _SIGNS - located.units[0].vocabulary
    absent = {word for word in about if not context.knows(word)}
    new = len(absent - asked) + _FROM_QUERY * len(absent & asked)
    lacking = [word for word in words(claim) if stem(word) in absent] if absent else []
    # A figure that was found counts as a word that was found. The 1 keeps one word from deciding a short claim.
    size = len(about) + min(len(located.units), 2) + 1
    record = len(context.fields) > 3
    signals = [
        Signal(Cue.NEW_SHARE, new / size),
        Signal(Cue.SCATTER, min((len(about - unit.vocabulary) for unit in near), default=len(about)) / size),
        Signal(Cue.RECORD, log1p(new) if record else 0),
        Signal(Cue.ABOUT_SOURCE, bool(_SOURCE.search(claim.lower()))),
        *located.signals,
        *switches.conflicts(claim),
    ]
    others = [
        reversal(claim, about | moves, near),
        altered(claim, about, near[0], context) if near else None,
        misscheduled(claim, context),
        names.invented(claim, named, context, asked),
        names.swapped(claim, named, about, near[0]) if near else None,
    ]
    signals += filter(None, others)
    if about and absent == about and not located.units and not (record and len(about) > 3):
        signals.append(Signal(Cue.NEW_SHARE, 0, f"The context does not mention {quoted(lacking)}.", decisive=True))
    if lacking:
        remark = f"The context has {len(about) - len(absent)} of its {len(about)} key words, but not {quoted(lacking)}."
    else:
        remark = f"The context has all its key words{' and figures' * bool(located.units)}."
    evidence = next(iter(located.units + near), None)
    supporters = _supporters(about, located.units, near, context)
    return Comparison(signals, evidence, supporters, bool(said), len(about), new, f"{located.note} {remark}".strip())


def _supporters(about: set[str], with_figures: list[Unit], near: list[Unit], context: Context) -> list[int]:
    if with_figures:
        return sorted({unit.passage for unit in with_figures})
    best = len(about & near[0].vocabulary) if near else 0
    found = {unit.passage for unit in near if len(about & unit.vocabulary) >= max(best * 0.6, len(about) * 0.4)}
    most = max((len(about & vocabulary) for vocabulary in context.vocabularies), default=0)
    enough = max(most * 0.8, len(about) * 0.5, 1)
    return sorted(found | {at for at, each in enumerate(context.vocabularies) if len(about & each) >= enough})
