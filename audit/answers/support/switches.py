"""A claim against the yes, no and null fields of a context."""

import re
from collections import Counter

from audit.answers.support.context import Context
from audit.answers.support.fields import Field, State
from audit.answers.support.polarity import clauses
from audit.answers.support.signals import Cue, Signal
from audit.answers.support.words import key_words, stem

_UNSURE = re.compile(r"\b(?:unknown|unclear|unspecified|information|specif\w+|mention\w*|listed|data|whether)\b")
# Closes up "check-out", and drops what only looks like a key: "a lot of", "12 Garden Street".
_DROPPED = re.compile(r"(?<=\w)(?:-(?=[A-Z]|in\b)|[- ](?=out\b))|\blots? of\b|\b(?:\d++|[A-Z]\w++)(?: [A-Z][a-z]++)++")


class Switches:
    def __init__(self, context: Context) -> None:
        fields = [field for field in context.fields if field.state]
        # A word that opens several keys is a prefix, which a claim need not repeat.
        openers = Counter(word for key in {field.key for field in fields} for word in key_words(key)[:1])
        self._mentions: dict[str, list[tuple[set[str], Field]]] = {}
        for field in fields:
            parts = key_words(field.key)
            parts = parts[1:] if len(parts) > 1 and openers[parts[0]] > 1 else parts
            for spelling in ([word for word in map(stem, parts) if word], [stem("".join(parts))], [stem(field.key)]):
                if spelling:
                    self._mentions.setdefault(spelling[-1], []).append((set(spelling), field))
        self._prose = [unit for unit in context.units if not isinstance(unit, Field)] if fields else []

    def conflicts(self, claim: str) -> list[Signal]:
        signals = []
        for clause in clauses(_DROPPED.sub("", claim)) if self._mentions else []:
            for word in sorted(clause.stems & self._mentions.keys()):
                named = [(spelling, field) for spelling, field in self._mentions[word] if spelling <= clause.stems]
                denied = word in clause.denied or bool(re.search(r"\b(?:disabled|false|turned off)\b", claim))
                if not named or any(field.state is (State.NO if denied else State.YES) for _, field in named):
                    continue
                spelling, field = named[0]
                if field.state is State.UNKNOWN and _UNSURE.search(claim):
                    continue
                # Free text may say otherwise than the field, and then either can be quoted.
                told = not denied and any(spelling <= unit.vocabulary for unit in self._prose)
                reason = f"The context gives “{field.key}” as {field.text.strip() or 'empty'}."
                contradicts = field.state is not State.UNKNOWN
                signals.append(Signal(Cue.FIELD, 0.4 if told else 1, reason, field, contradicts, decisive=not told))
        return signals
