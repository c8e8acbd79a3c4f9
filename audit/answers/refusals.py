"""Whether an answer's hedges amount to a refusal: an answer to no part of the query."""

import re
from dataclasses import dataclass

from audit.answers import roles
from audit.answers.clauses import Clause
from audit.answers.roles import HEDGES, SAYINGS, Role

_STEM = 5
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|(?<!s)s)$")


def _stem(word: str) -> str:
    return _ENDING.sub("", word)[:_STEM]


# Function words, and the words that any hedge or query has whatever its topic.
_NO_TOPIC = frozenset(
    _stem(word)
    for word in re.findall(
        r"\S+",
        """a about an and any are as at be been but by can could did do does for from had has have how i if in into is
        it its many me much my no not of on or our s should so than that the their them then there these they this
        those to us was we were what when where which who whether why will with would you your am also only alone here
        sorry afraid unfortunately unable able possible impossible enough sufficient insufficient necessary needed
        required requested specific exact direct explicit definitive accurate relevant answer question query based
        given provided supplied retrieved available information details data context passage passages excerpt text texts
        document source determine tell say know find found mention state stated contain include give help please
        therefore however because none nothing""",
    )
)
_CONCLUSION = re.compile(r"(?:therefore|thus|so|hence|in (?:summary|conclusion|short)|overall|the answer is)\b", re.I)
_WANTS_ADVICE = re.compile(r"\W*(?:how (?!much|many)|why\b|what (?:should|can|do|happens)|can i\b|should i\b)", re.I)
_PART_OF_QUERY = re.compile(r"\band\b|\?")
_NO_ACCESS = re.compile(r"\b(?:access|real-time|browse|ability|cut off|truncated)\b")
_NOTHING_MORE = re.compile(r"(?<!without )\bany (?:other|more|further|additional)\b")
_SOFT = re.compile(r"\b(?:(?:explicit|direct)(?:ly)?\b(?! access)|not (?:\w+ )?(?:sure|certain))")
_INFERENCE = re.compile(r"\b(?:probably|likely|i (?:think|believe)|(?:suggests|implies) that|can infer)\b(?! depend)")
_ON_TOPIC = 0.4  # the share of their words that a clause and the query have in common
_FULL_ANSWER = 3  # so many facts are an answer, even in other words than the query's


def is_refusal(answer: str, clauses: list[Clause], query: str | None) -> bool:
    """Whichever comes first, fact or hedge, is taken for the response, unless what follows overturns it."""
    said = [clause for clause in clauses if clause.role in SAYINGS]
    if not said:
        return True
    hedges = [clause for clause in clauses if clause.role in HEDGES]
    hedges = hedges or [clause for clause in clauses if clause.role is Role.REQUEST]
    query = (query or "").lower()
    wants_advice = bool(_WANTS_ADVICE.match(query))
    if not hedges:
        # It says what it would need, and gets no further.
        return roles.is_want(said[0].folded) and not wants_advice and not _facts(said, wants_advice)
    reading = _Reading(answer, clauses, hedges, _facts(said, wants_advice), _topic(query))
    if reading.is_inferred():
        return False
    if not reading.facts:
        # A definition or a method, said first, is the answer when the hedge is about something else.
        aside = reading.hedged() < _ON_TOPIC and not reading.is_blanket()
        answered = said[0].start < hedges[0].start and (aside or _NOTHING_MORE.search(hedges[0].folded))
        return not answered or reading.opens_with_plan() or all(roles.describes_context(c.folded) for c in said)
    if reading.answers_another_part(query):
        return False
    if reading.facts[0].start < hedges[0].start:
        return reading.is_withdrawn()
    return not reading.is_answered_after_all()


def is_padding(clause: Clause) -> bool:
    """What a refusal may say without claiming anything: a definition, a method, a description of the context."""
    if clause.role is not Role.CLAIM:
        return False
    if clause.introduction and not roles.has_figure(clause.folded) and roles.is_background(clause.introduction):
        return True
    return (
        roles.is_supposed(clause.introduction)
        or roles.is_background(clause.folded)
        or roles.describes_context(clause.folded)
    )


def _facts(said: list[Clause], wants_advice: bool) -> list[Clause]:
    """The clauses that could be an answer. Nothing after a made-up example is."""
    facts = []
    for clause in said:
        if roles.is_supposed(clause.folded) or roles.is_supposed(clause.introduction):
            break
        if not is_padding(clause) and (wants_advice or not roles.is_general(clause.folded)):
            facts.append(clause)
    return facts


def _topic(text: str) -> set[str]:
    return {_stem(word) for word in roles.WORD.findall(text)} - _NO_TOPIC


def _share(clause: Clause, asked: set[str]) -> float:
    topic = _topic(clause.folded)
    return len(topic & asked) / max(min(len(topic), len(asked)), 1)


@dataclass
class _Reading:
    """An answer that has hedges, beside its query."""

    answer: str
    clauses: list[Clause]
    hedges: list[Clause]
    facts: list[Clause]
    asked: set[str]

    def answers_another_part(self, query: str) -> bool:
        """The query asks for revenue and margin; the hedges are about one, and a fact is about the other."""
        question = query[: query.rfind("?")] if "?" in query else query
        if question.startswith("if "):  # a premise is not asked
            question = question.partition(",")[2]
        parts = [_topic(part) for part in _PART_OF_QUERY.split(question, maxsplit=8)]
        if len(parts) < 2 or "between" in question or self.is_blanket():
            return False
        declined = set().union(*(_topic(hedge.folded) for hedge in self.hedges))
        stated = _topic(self.facts[0].folded)
        return any(len(part & stated) > len(part & declined) for part in parts)

    def is_inferred(self) -> bool:
        """The hedges deny only certainty, or that it is said in so many words, and a guess follows them."""
        later = [c for c in self.clauses if c.role is Role.CLAIM and c.start > self.hedges[-1].start]
        return self._is_soft() and any(_INFERENCE.search(c.folded) and not is_padding(c) for c in later)

    def is_withdrawn(self) -> bool:
        """The facts come first. They are the answer, unless they only lead up to saying that there is none."""
        if self.facts[0].role is Role.REPLY or any(map(self._concludes, self.facts)):
            return False
        if _NOTHING_MORE.search(self.hedges[0].folded):
            return False
        closing = self._closing()
        if closing and self.opens_with_plan():
            given_up = self.hedged() >= _ON_TOPIC and len(self.facts) < 2 * _FULL_ANSWER
            return given_up or closing[-1].role is Role.REQUEST
        if len(self.facts) >= _FULL_ANSWER:
            if not closing or self.hedged() < _ON_TOPIC:
                return False
            concluded = self._concludes(closing[-1]) and len(self.facts) < 2 * _FULL_ANSWER
            return concluded or closing[-1].role is Role.REQUEST
        stated = max(_share(fact, self.asked) for fact in self.facts)
        if closing:
            return self.hedged() > max(stated, _ON_TOPIC)
        return self.hedged() >= 2 * _ON_TOPIC and stated < _ON_TOPIC

    def is_answered_after_all(self) -> bool:
        """The hedge comes first. It stands, unless it is a caveat to an answer that follows."""
        closing = self._closing()
        later = [fact for fact in self.facts if not closing or fact.start > closing[-1].start]
        for fact in later[-2:]:
            worked_out = len(later) >= _FULL_ANSWER and roles.has_figure(fact.folded)
            if (worked_out or self._concludes(fact)) and _share(fact, self.asked) >= _ON_TOPIC:
                return True
        if later and roles.has_figure(later[0].folded) and self._is_soft():
            return True
        if not later:
            return False
        stated = max(_share(fact, self.asked) for fact in later)
        if self.is_blanket():
            # "I have no access" is only a disclaimer when a fact follows in the query's own words.
            disclaimer = all(_NO_ACCESS.search(hedge.folded) for hedge in self.hedges) and self.hedged() < _ON_TOPIC
            return disclaimer and len(self.asked) > 1 and stated >= 2 * _ON_TOPIC
        if closing:
            return self.hedged() < _ON_TOPIC <= stated
        figures = sum(roles.has_figure(fact.folded) for fact in later)
        full = len(later) >= _FULL_ANSWER or (figures > 1 and stated >= _ON_TOPIC)
        # If nothing has the query's words, the hedge has paraphrased it, unless a figure follows.
        aside = self.hedged() < _ON_TOPIC and (stated > 0 or figures > 0 or not self.asked)
        return full or aside or stated > self.hedged()

    def hedged(self) -> float:
        """How closely the hedges follow the query."""
        return max(_share(hedge, self.asked) for hedge in self.hedges)

    def is_blanket(self) -> bool:
        """Some hedge names nothing in particular, or says that nothing can be looked up."""
        return any(not _topic(hedge.folded) or _NO_ACCESS.search(hedge.folded) for hedge in self.hedges)

    def opens_with_plan(self) -> bool:
        return roles.is_plan(self.clauses[0].folded)

    def _is_soft(self) -> bool:
        return all(_SOFT.search(hedge.folded) for hedge in self.hedges)

    def _closing(self) -> list[Clause]:
        return [clause for clause in self.clauses if clause.role in (Role.DECLINE, Role.REQUEST)]

    def _concludes(self, clause: Clause) -> bool:
        return bool(_CONCLUSION.match(self.answer, clause.start))
