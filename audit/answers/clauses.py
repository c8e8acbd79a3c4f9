"""An answer cut into clauses, each with its role, its citations and its plain wording."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from audit.answers import citations, roles, sentences
from audit.answers.findings import Citation
from audit.answers.hedges import ANY_TEXT, CONTEXT
from audit.answers.roles import HEDGES, Role
from audit.answers.sentences import Layout, Segment


@dataclass
class Clause:
    start: int
    end: int
    text: str
    folded: str
    role: Role
    citations: list[Citation]
    introduction: str = ""  # folded: the line that opens the list that this is in


_EMPHASIS = re.compile(r"(`[^`]++`)|\*\*++(?=[^\W\d])|(?<![\w)])\*\*++|\*\*++(?![\w(])|(?<![\w*])([*_])([^\s*_][^*_]*+)(?<! )\2(?!\w)")
_SOURCE = rf"(?:(?:the|this|these|both|all|my|your) )?(?:\w+ )??{ANY_TEXT}(?: (?:provided|given|above))?(?: #?\d{{1,3}}\b(?:(?:,? and|,) \d\b)*+)?"
_LEAD_IN = re.compile(
    r"(?:(?:however|but|therefore|thus|so|also|additionally|furthermore|moreover|overall|finally|in (?:summary|conclusion"
    r"|short|addition)|that said|sure|certainly|of course|unfortunately)[,!] "
    r"|(?:please )?note(?: that|:) |it(?: is|['’]s) (?:important to note|worth noting) that |answer: "
    rf"|(?:according to|based (?:solely |only )?on|as (?:per|\w+ed in)|per|from|in) {_SOURCE}(?: (?:in|from|of) {_SOURCE})? ?[,:] "
    rf"|{_SOURCE} (?:also )?(?:state|say|mention|note|indicate|explain|suggest|show|report|confirm|add)s?(?: that|:|,) "
    r"|(?:passage|source|document|excerpt) \d{1,3}(?::| (?:also )?(?:states|says|mentions|notes|describes|explains|suggests)) "
    r"|(?:according to|based on|per)[,:] )++",
    re.IGNORECASE,
)
_POINTER = re.compile(
    r"(?:[,(] ?)?\b(?:according to|as (?:\w+ )?in|(?:mentioned|stated|described) in|see|from|in|per) $", re.IGNORECASE
)
_JOINT = re.compile(
    r"[,;:]? (?:but|although|though|whereas|because|mais|aber|pero|ale|но)\b,? |[,;] (?:however|yet|while|so)\b,? "
    rf"|,? and (?=I |there (?:is|are) no |(?:the |these )?{CONTEXT} )|, (?=which (?:is|are) not )"
    r"|; | [—–] |—|[，；、](?:但是?|不过|しかし)|(?<=[すた]が)、|(?P<aside> \((?=[^()]{12,200}+\)\W*$))"
)
_CONCESSION = re.compile(r"(?:while|although|though|even though|since|because) ([^,]{1,300}+), ", re.IGNORECASE)
_BOLD_LINE = re.compile(r"\*\*[^*.!]{1,80}+\*\*")
_MOST_JOINTS = 6


def cut(answer: str, chunk_ids: Sequence[str]) -> list[Clause]:
    reader = _Reader(answer, citations.find(answer, chunk_ids))
    segments = sentences.segments(answer)
    clauses: list[Clause] = []
    opener: Clause | None = None
    for place, segment in enumerate(segments):
        whole = reader.clause(segment.start, segment.end, clauses[-1].folded if clauses else "")
        if segment.layout is Layout.CODE:
            whole.text, whole.role, whole.citations = answer[segment.start : segment.end], Role.CLAIM, []
        elif whole.role is Role.CLAIM and place + 1 < len(segments) and _is_title(answer, segment, whole):
            whole.role = Role.FILLER
        elif whole.citations and not whole.text and clauses:  # markers on a line of their own
            clauses[-1].citations += whole.citations
            continue
        if segment.layout is Layout.PROSE:
            opener = whole if answer[segment.start : segment.end].rstrip("*").endswith((":", "：")) else None
        elif opener:
            whole.introduction = opener.folded
            whole.citations = whole.citations or list(opener.citations)
        clauses.extend(reader.parts(whole) if whole.role in HEDGES else [whole])
    return clauses


def _is_title(answer: str, segment: Segment, clause: Clause) -> bool:
    """A heading or the opening of a list. One that states a figure is a claim all the same."""
    if segment.layout is Layout.TABLE_HEAD:
        return True
    titled = (
        segment.layout is Layout.HEADING
        or clause.text.endswith((":", "："))
        or (segment.layout is Layout.PROSE and _BOLD_LINE.fullmatch(answer, segment.start, segment.end))
    )
    return bool(titled) and (len(clause.text) < 12 or "here " in clause.folded or not roles.has_figure(clause.folded))


@dataclass
class _Reader:
    answer: str
    markers: list[tuple[int, int, Citation]]

    def clause(self, start: int, end: int, previous: str) -> Clause:
        markers = self.markers[bisect_left(self.markers, (start,)) : bisect_left(self.markers, (end,))]
        text = self._without_markers(start, end, markers)
        if "*" in text or "_" in text:
            text = _EMPHASIS.sub(lambda match: match[1] or match[3] or "", text)
        text = " ".join(text.split())
        if lead_in := _LEAD_IN.match(text):
            text = text[lead_in.end() :]
        folded = roles.fold(text)
        cited = list(dict.fromkeys(citation for _, _, citation in markers))
        return Clause(start, end, text if roles.WORD.search(text) else "", folded, roles.of(folded, previous), cited)

    def _without_markers(self, start: int, end: int, markers: list[tuple[int, int, Citation]]) -> str:
        kept = []
        for at, stop, _ in markers:
            if at < start:
                continue
            before = self.answer[start:at]
            if not self.answer[at].isalpha():
                kept.append(before.rstrip() if not self.answer[stop : stop + 1].isalnum() else before + " ")
            elif pointer := _POINTER.search(before, max(len(before) - 30, 0)):
                kept.append(before[: pointer.start()].rstrip())
                stop += self.answer.startswith(")" if pointer[0][0] == "(" else ",", stop)
            else:  # the subject of its sentence, which the cues need
                kept.append(self.answer[start:stop])
            start = stop
        return "".join(kept) + self.answer[start:end]

    def parts(self, hedge: Clause) -> list[Clause]:
        """A hedging sentence, with any claim that is joined to it set apart."""
        parts: list[Clause] = []
        previous = ""
        for start, end, dependent in self._stretches(hedge):
            part = self.clause(start, end, previous) if (start, end) != (hedge.start, hedge.end) else hedge
            previous = part.folded
            concrete = roles.has_figure(part.folded)
            stands_alone = concrete or (not dependent and (len(part.text.split()) > 2 or not part.text.isascii()))
            if part.role is Role.CLAIM and (not stands_alone or roles.describes_context(part.folded)):
                part.role = Role.FILLER
            if parts and Role.CLAIM not in (part.role, parts[-1].role):
                last = parts[-1]
                last.end, last.folded = part.end, f"{last.folded} {part.folded}"
                last.role = part.role if part.role in HEDGES and last.role is not Role.DECLINE else last.role
            else:
                parts.append(part)
        found = {part.role for part in parts}
        return parts if Role.CLAIM in found and not found.isdisjoint(HEDGES) else [hedge]

    def _stretches(self, sentence: Clause) -> Iterator[tuple[int, int, bool]]:
        """The spans between joints, and whether each may be only the tail of the one before."""
        start, dependent = sentence.start, False
        if concession := _CONCESSION.match(self.answer, start, sentence.end):
            yield concession.start(1), concession.end(1), False
            start = concession.end()
        for _, joint in zip(range(_MOST_JOINTS), _JOINT.finditer(self.answer, start, sentence.end), strict=False):
            if joint.start() > start and joint.end() < sentence.end:
                yield start, joint.start(), dependent
                start = joint.end()
                dependent = bool(joint["aside"]) or joint[0].strip(",;: ") in ("so", "because")
        if start < sentence.end:
            yield start, sentence.end, dependent
