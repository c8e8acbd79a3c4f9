"""Reading the numbers of a text, with their sign, scale, unit and precision, and telling when two agree."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from audit.answers.support.lexicon import MONTHS
from audit.answers.support.measures import CURRENCIES, MONEY_SCALES, NUMBER_WORDS, PERCENT, SCALES, UNITS


class Kind(Enum):
    AMOUNT = auto()
    YEAR = auto()
    DATE = auto()  # month × 100 + day
    TIME = auto()  # minutes after midnight


@dataclass(slots=True)
class Quantity:
    start: int
    end: int
    kind: Kind
    digits: float  # as written, without sign or scale
    step: float = 1  # what the last digit is worth, before scaling
    scale: float = 1
    unit: str = ""  # a currency or a dimension
    size: float = 1  # of the unit, in its dimension
    minus: bool = False
    bracketed: bool = False  # as in "(4.0)", which only a table makes negative for sure
    loose: str = ""  # "~", ">" or "<"
    spelled: bool = False
    implied_scale: bool = False  # from a heading such as "(in millions)"

    @property
    def value(self) -> float:
        return self.digits * self.scale * self.size


_MONTH = "|".join(f"{month[:3].title()}(?:{month[3:]})?" for month in MONTHS) + "|Sept"
_SPELLED = "|".join([*sorted(NUMBER_WORDS, key=len, reverse=True), "a(?= (?:dozen|hundred|thousand|[mb]illion))"])
_PATTERN = rf"""
    (?P<year>\d{{4}})-(?P<month>[01]\d)-(?P<day>[0-3]\d)(?!\d)
  | (?P<hour>[012]?\d)(?::(?P<minute>[0-5]?\d)(?::\d\d)?(?!\d)|(?=\ ?[apAP]\.?[mM]\b))(?:\ ?(?P<half>[apAP])\.?[mM]\b)?
  | (?P<date>[0-3]?\d)(?:st|nd|rd|th)?\ (?:of\ )?(?P<of>{_MONTH})\b(?!\.?\ \d\d?\b)
  | (?P<number>\d{{1,3}}(?:\.\d{{3}}){{1,5}}(?:,\d\d?|\.\d{{3}})(?!\d|\.\d)
        |(?:\d{{1,3}}(?:(?:[,\u00a0\u202f]\d{{3}}|\ 000|\ \d{{3}}(?=\ (?:m[il]l|mln|[€z])))(?!\d)){{1,6}}
        |\d{{1,30}}+)(?:\.\d{{1,12}}+|(?<!,\d{{3}}),\d\d?(?![\d,])|/[2-8](?![\d/]))?)(?P<more>(?:\.\d++)++|\d++)?
"""
_NUMBER = re.compile(rf"(?=\d)(?:{_PATTERN})", re.VERBOSE)
_SPELLED_NUMBER = re.compile(
    rf"\b(?=[aefnostz])({_SPELLED})(?:[- ](one|two|three|four|five|six|seven|eight|nine))?\b", re.IGNORECASE
)
_SIGNS = re.compile(r"(?:(?<![\w%)])([-−–]))?(\()?(?:(?:(?:US|[AC])?([$€£¥₹])|\b(USD|EUR|GBP|CHF)) ?([-−(])?)?\Z")
_MONTH_BEFORE = re.compile(rf"\b({_MONTH})\.? \Z")
_NAME_BEFORE = re.compile(r"(?:[A-Za-z_]|[A-Z]-|[a-z]\d*\.(?=\d))(?<!FY)(?<!USD)(?<!EUR)\Z")
_VERSION_BEFORE = re.compile(r"(?:[A-Z]\w*|version) \Z")
_AFTER = re.compile(
    r"(\))?[ \u00a0\u202f-]?(per cent|basis points?|°\s?[CF]|[%％$€£]|[千百万萬亿億]+|[美欧]?元|[^\W\d_]+)"
)
_LOOSE = re.compile(
    r"(?:\b(about|around|approximately|roughly|nearly|almost|some|close to|estimated|environ|około)|([~≈约])"
    r"|\b(over|more than|at least|above|exceed\w*)|\b(under|less than|fewer than|below|up to)) ?\Z"
)
_YEARS = range(1500, 2101)


def quantities(text: str, spelled: bool = True) -> list[Quantity]:
    """In order. `spelled` may be False where the text is known to have no numbers in words."""
    found: list[Quantity] = []
    for match in _NUMBER.finditer(text):
        found += _read(text, match)
    if spelled:
        for match in _SPELLED_NUMBER.finditer(text):
            digits = sum(NUMBER_WORDS.get(word.lower(), 1) for word in match.groups() if word)
            found.append(_dressed(text, Quantity(*match.span(), Kind.AMOUNT, digits, spelled=True)))
        found.sort(key=lambda quantity: quantity.start)
    for low, high in zip(found, found[1:], strict=False):  # noqa: RUF007
        if high.start - low.end < 6 and text[low.end : high.start].strip() in ("-", "–", "to", "and", "or"):
            _share_range(low, high)
    return found


def _read(text: str, match: re.Match[str]) -> list[Quantity]:
    start, end = match.span()
    if match["year"]:
        date = int(match["month"]) * 100 + int(match["day"])
        return [Quantity(start, start + 4, Kind.YEAR, int(match["year"])), Quantity(start, end, Kind.DATE, date)]
    if match["hour"]:
        hour = int(match["hour"])
        if match["half"]:
            hour = hour % 12 + 12 * (match["half"] in "pP")
        return [Quantity(start, end, Kind.TIME, hour % 24 * 60 + int(match["minute"] or 0), spelled=not match["half"])]
    if match["date"]:
        return [Quantity(start, end, Kind.DATE, _month(match["of"]) * 100 + int(match["date"]))]
    number, before = match["number"], text[max(start - 11, 0) : start]
    if match["more"] or _NAME_BEFORE.search(before[-4:]):  # a version or a code, which is compared as a word
        return []
    if len(number) < 3 and number.isdigit():
        if before.endswith("FY"):
            return [Quantity(start - 2, end, Kind.YEAR, 2000 + int(number))]
        if month := _MONTH_BEFORE.search(before):
            return [Quantity(start - len(month[0]), end, Kind.DATE, _month(month[1]) * 100 + int(number))]
    if before.endswith(".") and not before[-2:-1].strip(" $("):
        number, start = f"0.{''.join(filter(str.isdigit, number))}", start - 1
    quantity = _dressed(text, Quantity(start, end, Kind.AMOUNT, *_digits(number)))
    bare = not quantity.unit and quantity.scale == 1 and not quantity.minus
    if bare and len(number) == 4 and number.isdigit() and int(number) in _YEARS:
        return [Quantity(start, end, Kind.YEAR, quantity.digits)]
    if bare and "." in number and _VERSION_BEFORE.search(before):
        quantity.step = 0  # Python 3.1 is no rounding of Python 3.11
    return [quantity]


def _month(name: str) -> int:
    return next(number for number, month in enumerate(MONTHS, 1) if month.startswith(name.lower()))


def _digits(number: str) -> tuple[float, float]:
    if number.isdigit():
        return float(number), 1
    number = "".join(number.split())
    if "/" in number:
        above, below = number.replace(",", "").split("/")
        return float(above) / float(below), 0.01
    if number.count(".") > 1 or "." in number.rpartition(",")[0]:  # 1.200,5
        number = number.replace(".", "")
    if "," in number[-3:]:  # a decimal comma
        number = ".".join(number.rsplit(",", 1))
    return float(number.replace(",", "")), 10.0 ** -len(number.partition(".")[2])


def _dressed(text: str, quantity: Quantity) -> Quantity:
    """With what stands before and after its digits."""
    opened = False
    if text[max(quantity.start - 2, 0) : quantity.start].strip(" abcdefghijklmnopqrstuvwxyz,"):
        signs = _SIGNS.search(text, max(quantity.start - 7, 0), quantity.start)
        if signs and signs[0].strip():
            dash, bracket, symbol, code, inner = signs.groups()
            quantity.unit = UNITS[(symbol or code).lower()][0] if symbol or code else ""
            opened = bool(bracket) or inner == "("
            quantity.minus = bool(dash) or inner in ("-", "−")
            if quantity.unit or quantity.minus:
                quantity.start = signs.start()
    if loose := _LOOSE.search(text[max(quantity.start - 15, 0) : quantity.start].lower()):
        quantity.loose = "~~><"[(loose.lastindex or 1) - 1]
    if opened and text.startswith(")", quantity.end):
        quantity.bracketed = True
        quantity.minus |= text[quantity.start] != "(" and bool(quantity.unit)  # "$(4.0)", where "($4)" may be an aside
        quantity.start -= text[quantity.start - 1 : quantity.start] == "("
        quantity.end += 1
    _read_suffixes(text, quantity)
    if text[quantity.start] == "(" and not quantity.bracketed:
        quantity.start += 1
    return quantity


def _read_suffixes(text: str, quantity: Quantity) -> None:
    for _ in range(3):
        after = _AFTER.match(text, quantity.end)
        if not after or after[1]:
            return
        word = after[2].lower().replace(" ", "")
        money = quantity.unit in CURRENCIES
        if word in SCALES or (word in MONEY_SCALES and (money or after[0] in ("M", "B"))):
            quantity.scale *= SCALES.get(word) or MONEY_SCALES[word]
        elif word in UNITS and not quantity.unit:
            quantity.unit, quantity.size = UNITS[word]
        else:
            return
        quantity.end = after.end()
        quantity.minus |= quantity.bracketed


def _share_range(low: Quantity, high: Quantity) -> None:
    """In "5 to 10 million" and "9-11 pm" the second number speaks for both."""
    if low.kind is Kind.AMOUNT and high.kind is Kind.TIME and low.digits in range(1, 13):
        low.kind, low.digits, low.spelled = Kind.TIME, low.digits * 60, True
    elif low.kind is high.kind is Kind.AMOUNT and low.digits < high.digits:
        if low.scale == 1 and (low.unit in ("", high.unit) or not high.unit):
            low.scale = high.scale
        if low.unit in CURRENCIES and not high.unit:
            high.unit = low.unit
        if not low.unit:
            low.unit, low.size = high.unit, high.size


def comparable(one: Quantity, other: Quantity) -> bool:
    if one.kind is not other.kind:
        return False
    return one.unit == other.unit or (not (one.unit and other.unit) and PERCENT not in (one.unit, other.unit))


def equal(said: Quantity, given: Quantity) -> bool:
    """Whether they are the same number, sign aside."""
    if said.kind is Kind.TIME is given.kind:  # without "am" or "pm", 7:30 may be either
        unsure = (said.spelled and said.digits < 780) or (given.spelled and given.digits < 780 and given.digits > 720)
        return (said.digits - given.digits) % (720 if unsure else 1440) == 0
    if said.kind is not given.kind:  # "2000 people" reads as a year
        return {said.kind, given.kind} == {Kind.YEAR, Kind.AMOUNT} and said.value == given.value
    if PERCENT in (said.unit, given.unit) and said.unit != given.unit and (said.scale, given.scale) != (1, 1):
        return False
    if said.digits == given.digits and not (said.unit and given.unit):
        return said.scale == given.scale or (given.implied_scale and said.scale == 1)
    if said.digits == given.digits and given.implied_scale and said.scale == 1:
        return said.unit == given.unit
    return comparable(said, given) and abs(said.value - given.value) <= 1e-9 * given.value


def rounds(said: Quantity, value: float) -> bool:
    """Whether `said` is a fair way to put `value`: 1.2 billion for 1,234 million, but not 1 billion."""
    if said.kind is not Kind.AMOUNT:
        return False
    gap, step = abs(said.value - value), said.step * said.scale * said.size
    if said.loose in (">", "<"):
        return (value >= said.value) == (said.loose == ">") and gap <= 0.25 * said.value
    if said.loose:
        return gap <= max(0.05 * value, min(step / 2, 0.25 * value))
    return gap <= step * 0.5001 and gap <= 0.07 * value
