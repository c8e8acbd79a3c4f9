"""Whether a claim affirms what its evidence denies, or the reverse."""

import re
from itertools import pairwise
from typing import NamedTuple

from audit.answers.support.context import Context
from audit.answers.support.fields import Field, State
from audit.answers.support.lexicon import OPPOSITES
from audit.answers.support.signals import Cue, Signal
from audit.answers.support.units import Unit
from audit.answers.support.words import key_words, stem, stems, words

_NEGATOR = re.compile(
    r"\b(?:not(?! (?:only|just|limited)\b)|no(?![.-]| (?:more|less|fewer|later|matter|doubt)\b)|never|cannot|none"
    r"|neither|nor|without|lack(?:s|ed|ing)?|unable|fail(?:s|ed)? to|(?:refus|declin)(?:e[sd]?) to|den(?:y|ies|ied)"
    r"|exclud\w+|except|unavailable|pas|jamais|aucune?|nie|nicht|kein\w*|nunca|não|niet|не|нет)\b|n['’]t\b"
    r"|不(?![仅但过同断少])|[没沒无無]有?|未(?!来)",
    re.IGNORECASE,
)
_CLAUSE = re.compile(
    r"[;:()，；—]|\b(?:but|however|although|though|while|whereas|because|so|if|unless|when|until|which|yet|mais|ale)\b"
    r"|, (?=and (?!\w+\W*\Z)|(?:it|they|there|the|he|she|we|you)\b)|\band (?=(?:it|they|there|is|are|has|have|does|do)\b)",
    re.IGNORECASE,
)
_ABSENT = re.compile(r"\W*(?:available|offered|provided|allowed|accepted|supported|included|enabled|an option)\b")
_UNSURE = re.compile(r"\b(?:unknown|unclear|unspecified|information|specif\w+|mention\w*|listed|data|whether)\b")
_OPPOSITES = {(stem(one), stem(other)) for pair in OPPOSITES for one, other in (pair, pair[::-1])}
_OPPOSABLE = {one for one, _ in _OPPOSITES} - {""}
_REACH = 4  # how many stems a negation governs in prose


class Stance(NamedTuple):
    affirmed: set[str]
    denied: set[str]


def stance(text: str, reach: int = _REACH) -> Stance:
    affirmed: set[str] = set()
    denied: set[str] = set()
    for clause in _CLAUSE.split(text):
        before, *negated = _NEGATOR.split(clause)
        # "Parking is not available" denies what comes before the negation.
        (denied if negated and (_ABSENT.match(negated[0]) or not stems(negated[0])) else affirmed).update(stems(before))
        for part in negated:
            denied.update(stems(part if reach > _REACH else part.partition(",")[0])[:reach])
    return Stance(affirmed, denied)


def reversal(claim: str, about: set[str], near: list[Unit]) -> Signal | None:
    """Judged against the nearest units, and dropped if one that is as near agrees."""
    near = [unit for unit in near[:3] if not (isinstance(unit, Field) and unit.state)]
    if not near or 2 * (best := len(about & near[0].vocabulary)) < len(about):
        return None
    found = [_against(claim, about, unit) for unit in near if len(about & unit.vocabulary) >= best]
    return found[0] if all(found) else None


def _against(claim: str, about: set[str], unit: Unit) -> Signal | None:
    missing = about - unit.vocabulary
    claim_negates, unit_negates = bool(_NEGATOR.search(claim)), bool(_NEGATOR.search(unit.text))
    opposite = _opposite(missing, unit.vocabulary - about)
    if opposite:
        if claim_negates != unit_negates:  # "not open" is "closed"
            return None
        said, given = (_written(word, text) for word, text in zip(opposite, (claim, unit.text), strict=True))
        reason = f"The context says “{given}” where the claim says “{said}”."
        return _signal(reason, unit, len(missing) <= 1 + len(about) // 6)
    if not claim_negates and not unit_negates:
        return None
    ours, theirs = stance(claim), stance(unit.text)
    if ours.denied & theirs.denied:
        ours, theirs = ours._replace(denied=ours.denied - theirs.denied), theirs
        if not (theirs.denied - theirs.affirmed) & ours.affirmed or not ours.denied & theirs.affirmed:
            return None
    tight = len(missing) <= len(about) // 5
    if flipped := (theirs.denied - theirs.affirmed) & (ours.affirmed - ours.denied):
        reason = f"The context denies what the claim affirms (“{_written(min(flipped), claim)}”)."
        return _signal(reason, unit, tight and not claim_negates)
    if flipped := (ours.denied - ours.affirmed) & (theirs.affirmed - theirs.denied):
        reason = f"The claim denies what the context affirms (“{_written(min(flipped), claim)}”)."
        return _signal(reason, unit, tight and not unit_negates)
    return None


def _signal(reason: str, unit: Unit, tight: bool) -> Signal:
    return Signal(Cue.NEGATION, 1 if tight else 0.3, reason, unit, contradicts=True, decisive=tight)


def _opposite(said: set[str], given: set[str]) -> tuple[str, str] | None:
    pairs = [(one, other) for one in said & _OPPOSABLE for other in given & _OPPOSABLE if (one, other) in _OPPOSITES]
    for prefix in ("un", "non", "in", "im", "il", "dis") if said else ():
        pairs += [(word, prefix + word) for word in said if len(word) > 3 and prefix + word in given]
        pairs += [(word, root) for word in said if len(root := word.removeprefix(prefix)) > 3 and root in given]
    return min(pairs, default=None)


def _written(wanted: str, text: str) -> str:
    return next((word for word in words(text) if stem(word) == wanted), wanted)


class Switches:
    """The yes, no and null fields of a context, by the words that would mention them."""

    def __init__(self, context: Context) -> None:
        fields = [field for field in context.fields if field.state]
        first_words = [key_words(key)[:1] for key in dict.fromkeys(field.key for field in fields)]
        seen: set[str] = set()
        # A word that opens several keys is a prefix, which a claim need not repeat.
        prefixes = {word for each in first_words for word in each if word in seen or seen.add(word)}  # type: ignore[func-returns-value]
        self._mentions: dict[str, list[tuple[set[str], Field]]] = {}
        for field in fields:
            parts = key_words(field.key)
            parts = parts[1:] if len(parts) > 1 and parts[0] in prefixes else parts
            for spelling in ([word for word in map(stem, parts) if word], [stem("".join(parts))]):
                if spelling:
                    self._mentions.setdefault(spelling[-1], []).append((set(spelling), field))
        self._prose = [unit for unit in context.units if not isinstance(unit, Field)] if fields else []

    def conflicts(self, claim: str) -> list[Signal]:
        if not self._mentions:
            return []
        # A capitalised word after a number or another name is part of a name: "12 Garage Street".
        plain = re.sub(r"(?<=\w)-(?=Fi|out|in\b)|\blots? of\b|(?:\d+|[A-Z]\w+)(?: [A-Z][a-z]+)+", "", claim)
        ours = stance(plain, reach=12)
        every = ours.affirmed | ours.denied | {stem("".join(pair)) for pair in pairwise(words(plain))}
        signals = []
        for word in sorted(every & self._mentions.keys()):
            fields = [field for spelling, field in self._mentions[word] if spelling <= every]
            said = State.NO if word in ours.denied else State.YES
            if not fields or any(field.state is said for field in fields):
                continue
            field = fields[0]
            if said is State.NO and _UNSURE.search(claim) and field.state is State.UNKNOWN:
                continue
            told = any(word in unit.vocabulary for unit in self._prose)
            reason = f"The context gives “{field.key}” as {field.text.strip() or 'empty'}."
            signals.append(
                Signal(Cue.FIELD, 0.3 if told else 1, reason, field, field.state is not State.UNKNOWN, not told)
            )
        return signals
