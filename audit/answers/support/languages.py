"""Whether two texts are in different languages, so that comparing their words would mean nothing."""

import re
import unicodedata
from collections import Counter

from audit.answers.support.lexicon import listed

_COMMONEST = {
    "English": listed("the of and to is was are were that with for it this has have not by from in on"),
    "French": listed("le la les des du de est et une un dans pour que qui pas sont était été au aux en sur il à l"),
    "German": listed("der die das und ist nicht ein eine mit von für im den dem sind wurde auf zu betrug"),
    "Spanish": listed("el la los las de del es y una un en para que por con fue fueron son se su"),
    "Italian": listed("il la le gli di del della è e una un per che non sono nel con stato"),
    "Portuguese": listed("o os da de dos das é e uma um em para que não foi são com na"),
    "Dutch": listed("de het een en van niet met voor zijn dat werd op"),
    "Polish": listed("w z na się nie jest że są od przez dla oraz roku był była było jak po ze"),
}
_SAMPLE = 2000
_JAPANESE_OR_CHINESE = {"CJK", "HIRAGANA", "KATAKANA"}


def differ(answer: str, passages: list[str]) -> bool:
    """True if no passage may be in the answer's language."""
    script, language = _script(answer), _language(answer)
    return all(
        (script and (other := _script(text)) and other != script)
        or (language and (spoken := _language(text)) and spoken != language)
        for text in passages
        if text.strip()
    )


def _script(text: str) -> str | None:
    if text.isascii():
        return "LATIN" if re.search("[A-Za-z]", text) else None
    scripts: Counter[str] = Counter()
    for letter, count in Counter(filter(str.isalpha, text[:_SAMPLE])).items():
        name = unicodedata.name(letter, "?").split()[0]
        # One such character says as much as several letters.
        scripts.update({"CJK": 4 * count} if name in _JAPANESE_OR_CHINESE else {name: count})
    return scripts.most_common(1)[0][0] if scripts else None


def _language(text: str) -> str | None:
    found = re.findall(r"[^\W\d_]+", text[:_SAMPLE].lower())
    counts = sorted(((sum(map(common.__contains__, found)), name) for name, common in _COMMONEST.items()), reverse=True)
    (most, name), (second, _) = counts[:2]
    if most > second and (most > 1 or name == "English" or not text.isascii()):
        return name
    english = next(count for count, name in counts if name == "English")
    accented = sum(not word.isascii() for word in found)
    return "another" if not english and not most > 3 and accented > 1 else None
