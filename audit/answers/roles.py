"""The part that a clause plays in an answer."""

import re
from enum import Enum, auto

from audit.answers import hedges, hedges_abroad
from audit.answers.hedges import ANY_TEXT, CONTEXT


class Role(Enum):
    CLAIM = auto()
    REPLY = auto()  # a bare yes or no: it answers, but has nothing to verify
    DECLINE = auto()  # the speaker cannot answer
    LACK = auto()  # the context does not say
    REQUEST = auto()  # the user is asked for what is missing
    FILLER = auto()


HEDGES = (Role.DECLINE, Role.LACK)
SAYINGS = frozenset((Role.CLAIM, Role.REPLY))

WORD = re.compile(r"[^\W_]+")
# Not a year, a place in a list, or part of a name such as Q2 or 10-K.
_FIGURE = re.compile(r"[$€£¥] ?\(?\d|\d ?%|(?<![\w.,-])(?!(?:19|20)\d\d\b)\d++(?:[.,]\d++)*+(?![\w-])")
# The constants of a formula or a rule of thumb.
_OPERAND = re.compile(
    r"(?:[*×÷]|\bx) ?\d{1,3}\b%?(?![.,]\d)|[ )]/ ?\d{1,3}\b|\b\d{1,3} ?[*×]"
    r"|\b(?:multipl|divid)\w+ [^\d.]{0,40}\d{1,3}\b"
    r"|\b(?:above|below|than|be|of) [01]\b(?![.,]\d| ?%| [mbt]\w+ion)"
)

_CONTRACTIONS = (
    ("’", "'"),
    ("can't", "can not"),
    ("cannot", "can not"),
    ("won't", "will not"),
    ("n't", " not"),
    ("i'm", "i am"),
    ("i'd", "i would"),
    ("i've", "i have"),
    ("it's", "it is"),
    ("that's", "that is"),
    ("there's", "there is"),
    ("here's", "here is"),
)
_QUOTED = re.compile(r'"[^"]{1,400}+"|“[^“”]{1,400}+”')
_CONDITION = re.compile(r"(?:if|when|whenever|unless) [^,]++, ")  # "if the text is empty, …" is no hedge
_REPLY = re.compile(r"(?:yes|no|oui|non|ja|nein|sí|sì|sim|não|tak|nie|да|нет)\W*$")
_OPENER = r"(?:(?:however|but|and|so|also|otherwise|therefore|alternatively|additionally|again|overall|thus),? )?"
_PLEASANTRY = re.compile(
    r"(?:(?:sure(?: thing)?|certainly|of course|absolutely|okay|ok|hello|hi|hey|greetings|there|thanks|thank you|enjoy"
    r"|good luck|that is it|(?:that is an? |what an? )?(?:great|good|excellent) question|(?:i am )?(?:\w+ )?sorry"
    rf"|(?:my )?apologies|i apologi[sz]e|unfortunately|i am afraid|however|{hedges_abroad.APOLOGY.pattern})\b\W*+)++$"
)
_FILLER = re.compile(
    rf"{_OPENER}(?:(?:i )?hope (?:this|that|these|it|you)|thanks? (?:you )?for|i apologi[sz]e"
    r"|(?:i am )?sorry (?:for|about|that|to hear)"
    r"|(?:\w+[,!] )?i (?:would|am|will|can)(?: be)? (?:\w+ )?(?:happy|glad|help|assist|guide|show|explain|try"
    r"|do my best)"
    r"|i wish i could|that is a question for"
    r"|(?:please )?(?:let me|let us|let's|feel free|do not hesitate)|(?:happy|glad) to help"
    r"|(?:\w+[,!] )?(?:here|below) (?:is|are) (?:[\w-]+ ){0,4}?(?:summary|answer|overview|steps|how|what|list"
    r"|explanation)\b[^:]*$"
    r"|as an ai\b|i am (?:just |only )?an? (?:ai|language model)\b"
    r"|if you (?:have|need|want|would like|require) (?:any |some )?(?:more|other|further|additional"
    r"|questions)\b.*\b(?:me|i|ask)\b"
    r"|(?:sources?|references?|citations?|answer|summary)\W*$)"
)
_REQUEST = re.compile(
    rf"{_OPENER}(?:(?:please|(?:could|can|would) you(?: please)?) (?:provide|share|give|clarify|specify|supply"
    r"|paste|rephrase)"
    rf"\b.{{0,80}}?\b(?:{ANY_TEXT}|question|figures|numbers|me|i)\b"
    r"|(?:if|once) you (?:can |could )?(?:provide|share|give|supply|have)\b.*\bi (?:can|could|would|will)\b"
    r"|(?:i (?:would |will )?need [^,;]{1,120}?|more \w+ (?:is|are|would be) (?:needed|required)) to answer\b)"
)
_REFERRAL = re.compile(
    rf"{_OPENER}(?:for (?:the )?(?:more|further|most|additional|accurate|specific|exact|latest"
    rf"|up-to-date)\b[^,]{{0,90}}, "
    r"(?:please|you|i|it is|see|refer|check|consult|contact|visit)\b"
    r"|(?:please |always |(?:i|we) (?:would )?(?:recommend|suggest|advise) (?:that )?(?:you )?"
    r"|you (?:may|might|should|could|can|would)(?: \w+)?(?: (?:want|wish|need) to)? "
    r"|it is (?:\w+ ){1,2}to |it is recommended that you |be sure to )?"
    r"(?:consult|(?:seek|speak|talk)\w* (?:\w+ ){0,3}(?:advice|guidance|doctor|professional|expert|lawyer|advis[eo]r)"
    r"|(?:refer|check|review|see|try|visit)\w* (?:to )?(?:[\w'’-]+ ){0,3}(?:full|official|latest|original|most recent) "
    rf"(?:[\w'-]+ ){{0,3}}(?:{ANY_TEXT}|website))(?:ing)?\b)"
)
_ABOUT_CONTEXT = re.compile(rf"\b{CONTEXT}\b")
_DESCRIPTION = re.compile(
    rf"(?:\b{CONTEXT}|^(?:\w+, )?(?:[\w-]+ ){{0,3}}{ANY_TEXT}) (?:[\w-]+ ){{0,3}}?(?:(?:only|mainly|mostly"
    r"|primarily|instead) \w+|discuss|deal|focus|cover"
    r"|describe|concern|relate|pertain|talk|contain|include|provide|mention|list|consist|refer"
    r"|(?:is|are) (?:about|from)"
    r"|(?:seem|appear)s? to|(?:is|has been|was) (?:cut|truncated|incomplete))"
    r"|^(?:\w+, )?(?:they|it) (?:only |mainly |instead )?(?:discuss|deal|focus|cover|describe|mention|talk|provide)"
)
_DEFINITION = re.compile(
    r"\b(?:is|are) (?!not )(?:an? |the )?(?:[\w-]+ ){0,3}?(?:measure|metric|ratio|indicator|term|concept)\b"
    r"|\b(?:is|are|be) (?:\w+ly |then )?(?:calculated|computed|defined|measured|obtained|derived|expressed|used)\b"
    r"|\b(?:refers to|measures|stands for|means|represents|formula)\b|=| / "
)
_LOOK_UP = (
    r"(?:find|locate|obtain|look|check|review|refer|consult|access|calculate|compute|determine|assess|analy[sz]e|answer"
    r"|divide|subtract|multiply|round|compare|provide|contact|ask|perform)"
)
_METHOD = re.compile(
    rf"\b(?:(?:i|we|one) (?:\w+ ){{0,2}}(?:need|require|recommend|suggest)|you would|once you have|please"
    rf"|(?:you|we|one|i) (?:\w+ ){{1,3}}{_LOOK_UP}|(?:needed|necessary|required) to {_LOOK_UP}"
    r"|(?:be|is|are) (?:\w+ly )(?:found|listed|available|reported|disclosed|included|provided)"
    r"|(?:can|would|should|will|may) (?:\w+ )?(?:be (?:found|listed|available)|provide|give you|contain))\b"
    rf"|^(?:\w+, )?(?:(?:remember )?to )?{_LOOK_UP}\b"
)
_PLAN = re.compile(rf"to (?:\w+ly )?{_LOOK_UP}\b")
_WANT = re.compile(r"\b(?:i|we) (?:would (?:\w+ )?(?:need|require)\b(?! to (?!know|have|see))|need to know)")
_GENERAL = re.compile(
    r"\b(?:would|needs?|necessary|requires?|typically|usually|generally|in general|often|can|could|may|might"
    r"|should|will"
    r"|you|your|if|without|depends?|important)\b|^(?:\w+, )?(?:to \w+|add|use|try|once|remember|i)\b"
    r"|^(?:\w+, )?an? (?:[\w-]+ ){1,6}(?:indicates|suggests|implies)\b"
)
_SUPPOSED = re.compile(
    r"\b(?:hypothetical|suppose|assum\w+|let's say|for (?:example|instance), if|illustrat|placeholder)"
)


def fold(text: str) -> str:
    """Lower case, with contractions written out and without quotations, whose "I" is somebody else."""
    folded = text.lower()
    if "'" in folded or "’" in folded or "cannot" in folded:
        for short, full in _CONTRACTIONS:
            folded = folded.replace(short, full)
    if '"' in folded or "“" in folded:
        unquoted = _QUOTED.sub("…", folded)
        folded = unquoted if WORD.search(unquoted) else folded.strip('"“”')
    return folded


def of(folded: str, previous: str = "") -> Role:
    """The role of a folded clause, given the one before it."""
    words = set(WORD.findall(folded))
    if not words or _PLEASANTRY.match(folded):
        return Role.FILLER
    if _REPLY.match(folded):
        return Role.REPLY
    main = folded[condition.end() :] if (condition := _CONDITION.match(folded)) else folded
    if hedges.declines(main, words):
        return Role.DECLINE
    if hedges.lacks(main, words, "not" in words and bool(_ABOUT_CONTEXT.search(previous))):
        return Role.LACK
    if _REQUEST.match(folded):
        return Role.REQUEST
    if folded.endswith(("?", "？")):
        return Role.FILLER
    if (_FILLER.match(folded) or _REFERRAL.match(folded)) and not _has_substance(folded):
        return Role.FILLER
    return Role.CLAIM


def _has_substance(folded: str) -> bool:
    """It opens like filler, but goes on to a figure, some code, or whatever a colon announces."""
    return "`" in folded or has_figure(folded) or bool(WORD.search(folded.partition(": ")[2]))


def describes_context(folded: str) -> bool:
    return bool(_DESCRIPTION.search(folded)) and not has_figure(folded)


def is_background(folded: str) -> bool:
    """A definition, or how one would find out: what refusals are padded with. With a figure, it is a fact."""
    if has_figure(folded):
        return is_supposed(folded)
    return bool(_METHOD.search(folded) or _DEFINITION.search(folded))


def is_plan(folded: str) -> bool:
    """How the answer would be found, as against the answer: "to calculate the ratio, we need…"."""
    return bool(_PLAN.match(folded))


def is_want(folded: str) -> bool:
    """A plan that says what the speaker would need for it."""
    return is_plan(folded) and bool(_WANT.search(folded))


def is_general(folded: str) -> bool:
    """Advice, or what may or tends to be so, as against a fact of the case."""
    return bool(_GENERAL.search(folded)) and not has_figure(folded)


def has_figure(folded: str) -> bool:
    return bool(_FIGURE.search(_OPERAND.sub(" ", folded)))


def is_supposed(folded: str) -> bool:
    return bool(_SUPPOSED.search(folded))
