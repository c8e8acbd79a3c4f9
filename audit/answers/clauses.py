"""An answer cut into clauses, each with its role, its citations and its plain wording."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from audit.answers import citations, roles, sentences, wording
from audit.answers.findings import Citation
from audit.answers.hedges import CONTEXT
from audit.answers.roles import HEDGES, SAYINGS, Role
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


_JOINT = re.compile(
    r"[,;:]? (?:but|although|though|whereas|because|mais|aber|pero|ale|но)\b,? |[,;] (?:however|yet|while|so)\b,? "
    rf"|,? and (?=I |there (?:is|are) no |(?:the |these )?{CONTEXT} |the (?:\w+ ){{1,3}}is not )"
    r"|, (?=which (?:is|are) not )"
    r"|; | [—–] |—|[，；、](?:但是?|不过|しかし)|(?<=[すた]が)、|(?P<aside> \((?=[^()]{12,200}+\)\W*$))"
)
_CONCESSION = re.compile(r"(?:while|although|though|even though|since|because) ([^,]{1,300}+), ", re.IGNORECASE)
_BOLD_LINE = re.compile(r"\*\*[^*.!]{1,80}+\*\*")
_ONLY_SOURCES = re.compile(r"(?:(?:source|reference|citation)s?\W*)?", re.IGNORECASE)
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
        elif whole.role is Role.CLAIM and _is_title(answer, segment, whole, place == len(segments) - 1):
            whole.role = Role.FILLER
        opens_list = answer[segment.start : segment.end].rstrip("*").endswith((":", "："))
        if clauses and not opens_list and _ONLY_SOURCES.fullmatch(whole.text):
            clauses[-1].citations += [cited for cited in whole.citations if cited not in clauses[-1].citations]
            continue
        if segment.layout is Layout.PROSE:
            opener = whole if opens_list else None
        elif opener:
            whole.introduction = opener.folded
            whole.citations = whole.citations or list(opener.citations)
        clauses.extend(reader.parts(whole) if whole.role in HEDGES else [whole])
    return clauses


def _is_title(answer: str, segment: Segment, clause: Clause, last: bool) -> bool:
    """A heading or the opening of a list. One that states a figure is a claim all the same."""
    if segment.layout is Layout.TABLE_HEAD:
        return True
    if last and not clause.text.endswith((":", "：")):  # it heads nothing: the answer itself, in bold
        return False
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
        text = wording.plain(self.answer, start, end, markers)
        # The cues need a marker that is part of the sentence: "passage 2 does not say".
        in_prose = any(self.answer[at].isalpha() for at, _, _ in markers)
        folded = roles.fold(wording.plain(self.answer, start, end, markers, "the passage") if in_prose else text)
        cited = list(dict.fromkeys(citation for _, _, citation in markers))
        if not roles.WORD.search(text):
            return Clause(start, end, "", folded, Role.FILLER, cited)
        return Clause(start, end, text, folded, roles.of(folded, previous), cited)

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
            if parts and SAYINGS.isdisjoint((part.role, parts[-1].role)):
                last = parts[-1]
                last.end, last.folded = part.end, f"{last.folded} {part.folded}"
                last.role = part.role if part.role in HEDGES and last.role is not Role.DECLINE else last.role
            else:
                parts.append(part)
        found = {part.role for part in parts}
        return parts if found & SAYINGS and not found.isdisjoint(HEDGES) else [hedge]

    def _stretches(self, sentence: Clause) -> Iterator[tuple[int, int, bool]]:
        """The spans between joints, and whether each may be only the tail of the one before."""
        start, end, dependent = sentence.start, sentence.end, False
        if concession := _CONCESSION.match(self.answer, start, sentence.end):
            yield concession.start(1), concession.end(1), False
            start = concession.end()
        for _, joint in zip(range(_MOST_JOINTS), _JOINT.finditer(self.answer, start, sentence.end), strict=False):
            if joint.start() > start and joint.end() < sentence.end:
                yield start, joint.start(), dependent
                start = joint.end()
                dependent = bool(joint["aside"]) or joint[0].strip(",;: ") in ("so", "because")
                if joint["aside"]:
                    end = self.answer.index(")", start)
                    break
        if start < end:
            yield start, end, dependent
