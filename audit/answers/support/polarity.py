"""Whether a claim affirms what its evidence denies, or the reverse."""

import re
from typing import NamedTuple

from audit.answers.support.fields import Field
from audit.answers.support.lexicon import OPPOSITES
from audit.answers.support.signals import Cue, Signal
from audit.answers.support.units import Unit
from audit.answers.support.words import stem, stems, words

_NEGATOR = re.compile(
    r"(?=[acdefjklnpruwн不没沒无無未])"  # the letters that can begin one: a quick first test
    r"(?:\b(?:not(?! (?:only|just|limited)\b)|no(?![.,-]| (?:more|less|fewer|later|matter|doubt)\b)|never|cannot"
    r"|none|nobody|nothing|neither|nor|without|lack(?:s|ed|ing)?|unable|fail(?:s|ed)? to|(?:refus|declin)e[sd]? to"
    r"|den(?:y|ies|ied)|exclud\w+|except|unavailable|pas|jamais|aucune?|nie|nicht|kein\w*|nunca|não|niet|не|нет)\b"
    r"|n['’]t\b|不(?![仅但过同断少])|[没沒无無]有?|未(?!来))",
    re.IGNORECASE,
)
# These negate after a fashion, so that a "not" on the other side may well say the same.
_INDIRECT = re.compile(
    r"\b(?:prevent|avoid|stop|keep|kept|instead|rather|free\b|only\b|rarely|hardly|ban|prohibit|forb|unaware|unless)"
)
_CLAUSE = re.compile(
    r"[;:()，；—]|\b(?:but|however|although|though|while|whereas|because|so|when|until|which|who|where|yet|mais|ale)\b"
    r"|(?=\bif\b)|, (?=and (?!\w+\W*\Z)|(?:it|they|there|the|he|she|we|you)\b)"
    r"|\band (?=(?:it|they|there|is|are|was|were|has|have|does|do|will|can)\b)",
    re.IGNORECASE,
)
_ABSENT = re.compile(r"\W*(?:available|offered|provided|allowed|accepted|supported|included|enabled|an option)\b")
_PREFIXED = re.compile(r"\b((?:un|non|in|im|il|ir|dis)([a-z]{4,}))")
_END_OF_SCOPE = re.compile(r",|\band\b")
_OPPOSITES = {(stem(one), stem(other)) for pair in OPPOSITES for one, other in (pair, pair[::-1])}
_OPPOSABLE = {one for one, _ in _OPPOSITES} - {""}


class Clause(NamedTuple):
    stems: set[str]
    head: list[str]  # the first stems that a negation governs
    denied: set[str]  # all that it may govern


def clauses(text: str) -> list[Clause]:
    found: list[Clause] = []
    for part in _CLAUSE.split(text):
        before, *negated = _NEGATOR.split(part)
        subject, rest = stems(before), " ".join(negated)
        denied, head = stems(rest), stems(_END_OF_SCOPE.split(rest)[0])[:2]
        if negated and (not denied or _ABSENT.match(rest)):  # "parking is not available"
            denied, head = subject + denied, head or subject[-1:]
        # "…but not for children" leans on the clause before it.
        leaning = found[-1].stems if negated and not subject and found and len(found[-1].stems) < 20 else set()
        found.append(Clause({*subject, *denied, *leaning}, [] if part[:3].lower() == "if " else head, set(denied)))
    return found


def reversal(claim: str, about: set[str], near: list[Unit]) -> Signal | None:
    """Judged against the nearest units, and dropped if one that is as near agrees."""
    near = [unit for unit in near[:3] if not (isinstance(unit, Field) and unit.state)]
    if not near or 2 * (best := len(about & near[0].vocabulary)) < len(about):
        return None
    found = _against(claim, about, near[0])
    as_near = (unit for unit in near[1:] if len(about & unit.vocabulary) >= best)
    return found if found and all(_against(claim, about, unit) for unit in as_near) else None


def _against(claim: str, about: set[str], unit: Unit) -> Signal | None:
    missing = about - unit.vocabulary
    if len(missing) > 1 + len(about) // 5:
        return None
    claim_negates, unit_negates = bool(_NEGATOR.search(claim)), bool(_NEGATOR.search(unit.text))
    if opposite := _opposite(missing, unit.vocabulary - about, f"{claim} {unit.text}"):
        if claim_negates != unit_negates:  # "not open" is "closed"
            return None
        said, given = (_written(word, text) for word, text in zip(opposite, (claim, unit.text), strict=True))
        return _signal(f"The context says “{given}” where the claim says “{said}”.", unit)
    if not claim_negates and not unit_negates:
        return None
    if claim_negates and unit_negates and len(about) > 6:  # too long to tell which negation answers which
        return None
    ours, theirs = clauses(claim), clauses(unit.text)
    if word := _denied_only_by(theirs, ours, claim):
        return _signal(f"The context denies what the claim affirms (“{_written(word, claim)}”).", unit)
    if word := _denied_only_by(ours, theirs, unit.text):
        return _signal(f"The claim denies what the context affirms (“{_written(word, claim)}”).", unit)
    return None


def _denied_only_by(denying: list[Clause], others: list[Clause], other_text: str) -> str | None:
    """A stem that one side negates, in a clause that the other side has much the same of, but with no negation."""
    if _INDIRECT.search(other_text.lower()):
        return None
    for clause in [each for each in denying if each.head][:10]:
        twin = max(others, key=lambda other: (len(other.stems & clause.stems), bool(other.denied & clause.denied)))
        shared = len(twin.stems & clause.stems)
        flipped = [word for word in clause.head if word in twin.stems]
        if not flipped or twin.denied or shared < max(2, 0.65 * min(len(twin.stems), len(clause.stems))):
            continue
        if len(flipped) < len(clause.head) and shared < 0.6 * len(clause.stems):
            continue
        # "Not approved for children, but approved for adults" bears out "approved for adults".
        own = twin.stems - clause.stems
        if len(own) <= 1 + len(twin.stems) // 2 and not any(
            not each.denied and (own & each.stems or twin.stems <= each.stems) and flipped[0] in each.stems
            for each in denying
        ):
            return flipped[0]
    return None


def _signal(reason: str, unit: Unit) -> Signal:
    return Signal(Cue.NEGATION, 1, reason, unit, contradicts=True, decisive=True)


def _opposite(said: set[str], given: set[str], text: str) -> tuple[str, str] | None:
    if not said or not given:
        return None
    pairs = {(one, other) for one in said & _OPPOSABLE for other in given & _OPPOSABLE} & _OPPOSITES
    for word, root in _PREFIXED.findall(text):
        pairs |= {(stem(word), stem(root)), (stem(root), stem(word))}
    return min(((one, other) for one, other in pairs if one in said and other in given), default=None)


def _written(wanted: str, text: str) -> str:
    return next((word for word in words(text) if stem(word) == wanted), wanted)
