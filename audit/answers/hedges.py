"""Cues that a clause says what cannot be answered. They expect text folded by `roles.fold`.

Each names the speaker, the context or information as such, so that a plain negative ("the warranty does not cover
water damage", "police gave no details") stays a claim.
"""

import re

from audit.answers import hedges_abroad

_RETRIEVED = r"(?:provided|given|supplied|retrieved|available|above|attached|shared|cited|presented)"
_OWN_NAME = r"(?:context|passages?|excerpts?|snippets?|chunks?|texts?|sources|search results|knowledge base)"
_PAPER = (
    r"(?:documents?|documentation|docs|articles?|sources?|information|data|evidence|materials?|filings?|reports?"
    r"|contents?|tables?|statements?|sections?|extracts?|pages?|records?|files?|transcripts?|reviews?|details)"
)
# Words for the context and for nothing else; then those that may also be a thing that the answer is about.
CONTEXT = (
    rf"(?:{_OWN_NAME}|{_RETRIEVED} (?:{_OWN_NAME}|(?:[\w-]+ ){{0,2}}?{_PAPER})"
    rf"|{_PAPER} (?:{_RETRIEVED}|(?:that )?(?:you|i) (?:have|was|gave|sent|provided|shared))"
    r"|(?:the|this|these|those) (?:documents?|documentation|docs|article|filings?|information))"
)
ANY_TEXT = rf"(?:{CONTEXT}|{_PAPER})"
# Whatever was handed over, by any name. It may be a thing ("the provided charger"), so only some cues accept it.
_HANDED_OVER = (
    r"(?:(?:provided|retrieved|attached|uploaded) (?:[\w-]+ )?[\w-]+"
    r"|you(?: have)? (?:provided|shared|uploaded|pasted|attached|sent|gave me))"
)
_SOURCE = rf"(?:{CONTEXT}|{_HANDED_OVER})"
_FACTS = r"(?:information|info|details?|data|context|specifics|figures?|numbers|mention|answer)"
_RESULT = rf"(?:{_FACTS}|calculation|assessment|conclusion|estimate)"
_ADVERBS = r"(?:(?:\w+ly|seem to|appear to|be able to|even|yet|quite) ){0,2}"
_GAP = r"(?:[^\s,;]+ )"
_WORK_OUT = (
    r"(?:answer|determine|tell|say|calculate|compute|confirm|verify|assess|conclude|infer|know|identify|ascertain"
    r"|estimate|deduce|derive|quantify|evaluate|comment|speculate|guess|state)"
)
_DELIVER = (
    r"(?:find|locate|see|provide|give|offer|access|help|assist|retrieve|complete|perform|make|draw|share|proceed)"
)
_TELLS = r"(?:mention|specify|say|state|discuss|explain|describe|indicate|answer|tell|detail|clarify|talk|elaborate)"
_HOLDS = (
    r"(?:provide|contain|include|give|cover|address|have|offer|list|show|disclose|report|present|identify|name"
    r"|define|outline|break|reference|refer|supply|reveal|allow (?:me|us)|relate|pertain)"
)
_TOLD = r"(?:mentioned|specified|stated|discussed|described|explained|indicated|detailed|answered)"
_HELD = (
    r"(?:provided|given|included|available|present|found|listed|covered|addressed|shown|disclosed|contained"
    r"|reported|supplied|outlined|defined|named|clear|known|identified|broken)"
)


def _any_of(*cues: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(cues)})(?!\w)")


_DECLINES = _any_of(
    # I cannot, I don't know, I found nothing
    r"i (?:\w+ )?(?:can not|could not|(?:am|was) (?:\w+ )?(?:unable|not (?:able|in a position|allowed|permitted"
    r"|qualified|authori[sz]ed)) to|would rather not"
    r"|(?:will not be|have not been) able to|(?:must|have to) decline)\b(?! (?:wait|recommend|stress|believe))",
    rf"i (?:\w+ )?(?:do|did|would|will) not {_ADVERBS}(?:have|know|see(?! (?:any reason|why))|find|possess"
    r"|answer|guess|speculate|understand)",
    r"i (?:was not|have not been) (?:given|provided|told|shown)|not something i (?:know|can)|which i have not seen",
    r"i (?:\w+ )?(?:have no|lack|(?:found|see) no(?:thing)?|am not (?:sure|certain|aware)|am unsure)",
    r"i (?:looked|searched|checked|read|reviewed|went)\b[^;]{0,80}?\b"
    r"(?:(?:did|could|can|do) not (?:find|see)|found no(?:thing)?)",
    r"my search (?:did not (?:return|find|turn up|yield)|(?:returned|found|yielded) no(?:thing)?)",
    # It is not for me to answer
    r"(?:outside|beyond) (?:the scope )?(?:of )?(?:my (?:knowledge|scope|training|expertise|abilit\w+)|what i)",
    r"i (?:can|am able to) only (?:answer|help|assist)",
    r"(?:this|that|your) (?:question|topic) (?:is|falls) (?:out of|outside|beyond)",
    # "We" may be a company ("we cannot guarantee delivery"), so it needs a verb of finding out.
    rf"(?:we|one|assistant) (?:can not|could not|(?:are|is|were) (?:unable|not able) to) {_ADVERBS}"
    rf"(?:{_WORK_OUT}|{_DELIVER} {_GAP}{{0,4}}?{_RESULT}|find any(?:thing)?)",
    rf"we (?:do not have|lack|have no) {_GAP}{{0,4}}?{_FACTS}",
    # It is impossible to tell, it cannot be determined, there is not enough information
    rf"(?:not possible|impossible|no way)(?: for (?:me|us))? to {_ADVERBS}"
    rf"(?:{_WORK_OUT}|(?:provide|give|make|draw) {_GAP}{{0,5}}?{_RESULT})",
    r"^without [^;]{1,200}?, it (?:is|would be) (?:not possible|impossible) to (?:provide|give) "
    r"(?:the|an? (?:accurate|exact|precise|definit\w+|reliable))",
    rf"^(?:it (?:is|would be) )?(?:hard|difficult) to {_ADVERBS}{_WORK_OUT}\b[^;]{{0,150}}?"
    rf"\b(?:without (?:\w+ ){{0,3}}?(?:{_FACTS}|logs)|{_SOURCE})",
    rf"^(?:without|from|given|based on) [^;]{{0,150}}?\b(?:{_FACTS}|{ANY_TEXT})\b[^;]{{0,150}}?"
    rf"\bit (?:is|would be) (?:hard|difficult|challenging) to {_ADVERBS}(?:{_WORK_OUT}|provide|give)",
    rf"(?:can|could) not {_ADVERBS}be {_ADVERBS}(?:answered|determined|confirmed (?:that|whether|from)|calculated"
    r"|computed|inferred|ascertained|assessed|deduced|concluded)\b"
    r"(?! (?:until|unless|when|if (?:you|the \w+ is)|before|after|automatically)\b)",
    r"no (?:\w+ )?(?:answer (?:can|could|is|was)|conclusions? can)",
    r"(?:not (?:\w+ )?(?:enough|sufficient)|insufficient|too little) (?:\w+ )?(?:information|context|details?)",
    rf"(?:is|have) (?:not enough|insufficient) data to {_WORK_OUT}",
    # The stock replies that prompts ask for
    r"unable to answer (?:based|(?:the|this|that) question|your)",
    rf"^(?:sorry,? )?(?:(?:unable|not able) to|can not|could not) (?:{_WORK_OUT}|find|provide)",
    r"^(?:unknown|n/a|no (?:answer|idea|clue|information)|not (?:found|sure|known|available|enough data)|unanswerable"
    r"|empty response|insufficient data|do not know)(?: found| available|, sorry)?\W*$",
)
_LACKS = _any_of(
    # The excerpts do not give it, are silent, contain no details
    rf"{CONTEXT}(?: [\d,]+(?: and \d+)?)? (?:(?:{_RETRIEVED}|here|alone|also|itself|in the \w+|to me|\w+ly) ){{0,3}}"
    rf"(?:(?:do|does|did) not {_ADVERBS}(?:{_TELLS}|{_HOLDS})|fails? to|lacks?|says? nothing"
    r"|(?:is|are) (?:silent|insufficient|irrelevant|unrelated|not (?:relevant|related|enough|sufficient|about))"
    r"|(?:has been|is|was|(?:seems|appears) to be) (?:cut off|truncated|empty)"
    r"|(?:contain|provide|give|make|offer|include|mention|ha|hold)(?:s|ve)? "
    rf"(?:nothing|no {_GAP}{{0,2}}?(?:{_FACTS}|reference|such)))",
    # The excerpts are about risks, but do not say; the lease you sent in May does not say
    rf"(?:{_SOURCE}\b[^;]{{0,250}}?(?:\b(?:but|and|yet|it|they|which)|,)"
    rf"|^{_GAP}{{0,3}}?{_SOURCE}(?: (?:from|of|in|on|for|about)(?: (?!that )[^\s,;]+){{1,10}}?)?)"
    rf" (?:do|does|did) not {_ADVERBS}"
    rf"(?:{_TELLS}|address|{_HOLDS} {_GAP}{{0,4}}?(?:{_FACTS}|instructions|definition|breakdown))",
    # The report does not say; but "the report does not include options" may be a fact about the report.
    rf"{_PAPER} (?:do|does) not {_ADVERBS}(?:{_TELLS}|{_HOLDS} {_GAP}{{0,3}}?(?:information|details|specifics))",
    # None of the sources, no passage says
    rf"(?:none|neither|nothing|nowhere) (?:of|in) {_GAP}{{0,2}}?(?:{CONTEXT}|documents)",
    rf"(?:neither|no) (?:passage|excerpt|source|document) (?:{_TELLS}|{_HOLDS})[sd]?",
    # It is not given in the context, is missing from it, is not specified
    rf"not {_ADVERBS}(?:been |be )?(?:{_TOLD}|{_HELD}|appear)(?: or \w+)?(?: \w+)? (?:in|within|from|by|among) "
    rf"{_GAP}{{0,3}}?{CONTEXT}",
    rf"not {_ADVERBS}(?:{_TOLD}|available|given|shown|listed|found) in {_GAP}{{0,3}}?{_HANDED_OVER}",
    r"(?:unclear|not clear) from [^,;]{1,60}? (?:whether|if|what|who|when|why|how|which)",
    r"(?:is|are) (?:not in|not something|(?:missing|absent|unclear) from|(?:outside|beyond) the scope of) "
    rf"{_GAP}{{0,2}}?{CONTEXT}",
    rf"(?<!when it )(?<!if it )(?:is|are) not {_ADVERBS}(?:{_TOLD}(?=\W*$)|{_HELD} here)",
    r"^(?:(?!(?:when|if|unless|where|that|which) )[^\s;]+ ){1,40}?"
    rf"(?:is|are) not (?:explicitly|directly) (?:{_TOLD}|provided|given)",
    rf"(?:this|that|these|those) (?:{_FACTS}|values?) (?:is|are) (?:missing|unavailable)(?=\W*$)",
    rf"^{_FACTS} (?:on|about|regarding) [^,;]{{1,90}}? (?:is|are) (?:unavailable|missing)",
    # That information is not available, there is no mention, no documents were found, you did not give the figures
    rf"{_FACTS} {_GAP}{{0,8}}?(?:(?:is|are) not|ha(?:s|ve) not been) {_ADVERBS}"
    rf"(?:provided|given|available|{_TOLD})(?=\W*$|,)",
    rf"there (?:is|are|(?:seems|appears) to be) no {_GAP}{{0,2}}?(?:information|mention|details)",
    rf"there (?:is|are) not any {_GAP}?(?:information|mention|details)",
    rf"there (?:is|are) no {_GAP}{{0,2}}?(?:{_FACTS}|reference|indication) [^;]{{0,120}}?\bin {_GAP}{{0,2}}?{_SOURCE}",
    rf"^no {_GAP}{{0,2}}?(?:{_FACTS}|{_OWN_NAME}|documents?|results?) {_GAP}{{0,10}}?"
    r"(?:(?:is|are) (?:provided|given|available)|found)",
    rf"you (?:(?:have|did) not|forgot to) (?:provide|give|share|include|specif|attach)\w* {_GAP}{{0,8}}?"
    rf"(?:{_FACTS}|{ANY_TEXT})",
)
_ANAPHOR = re.compile(rf"^(?:\w+, )?(?:it|they) (?:\w+ )?(?:do|does) not {_ADVERBS}(?:{_TELLS}|{_HOLDS})\b")
# Most sentences have none of these words, and are spared the patterns. The "n" is that of "n/a".
_NEGATIVES = frozenset(
    re.findall(
        r"\S+",
        """not no none nothing neither nowhere unable impossible insufficient lack lacks fail fails silent missing
        absent unclear unsure unknown unanswerable irrelevant unrelated outside beyond little decline cut truncated
        empty unavailable hard difficult challenging only out forgot n""",
    )
)


def declines(folded: str, words: set[str]) -> bool:
    """The speaker cannot answer: "I cannot determine the margin"."""
    return (not _NEGATIVES.isdisjoint(words) and bool(_DECLINES.search(folded))) or hedges_abroad.found(folded, words)


def lacks(folded: str, words: set[str], after_context: bool) -> bool:
    """The context is wanting: "the excerpts do not give the margin". With `after_context`, "they" may stand for it."""
    if _NEGATIVES.isdisjoint(words):
        return False
    return bool(_LACKS.search(folded) or (after_context and _ANAPHOR.match(folded)))
