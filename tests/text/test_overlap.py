import random

import pytest

from audit.records import Chunk
from audit.text import overlap_search
from audit.text.overlap import Passage
from audit.text.overlap_words import holds_answer, shared_spans
from tests.benchmarks import rechunking

FIRST = "Norvane spent $41 million on research in 2025, most of it on field trials of the new gearbox."
SECOND = "The board expects that spending to level off once the plant in Bergen has opened its doors."
THIRD = "Nothing in this report is an offer of securities, and past results are no guide to the future."
OTHER = "A token expires after an hour, unless the client has asked for a longer life when signing in."
BOTH = f"{FIRST} {SECOND}"
CHINESE = (
    "公司去年在研究方面投入了四千万元，主要用于新产品的现场试验。",
    "董事会预计新工厂投产以后这项支出将会趋于平稳。",
)
THAI = "บริษัทใช้เงินสี่สิบล้านในการวิจัยเมื่อปีที่แล้ว", "คณะกรรมการคาดว่าค่าใช้จ่ายจะคงที่หลังเปิดโรงงาน"


def in_corpus(old, *new):
    """Each is a text, or a text and its source."""
    first, *rest = (Chunk(f"c{n}", *([each] if isinstance(each, str) else each)) for n, each in enumerate((old, *new)))
    return {place: match.relation for place, match in overlap_search.in_corpus([first], rest)[0].items()}


def among(old, *new):
    found = overlap_search.among(Passage(old), dict(enumerate(map(Passage, new))))
    return {place: match.relation for place, match in found.items()}


@pytest.mark.parametrize("search", [in_corpus, among])
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (FIRST, [OTHER, FIRST.replace(" ", "\n ")], {1: "same"}),
        (FIRST, [BOTH, OTHER], {0: "merged"}),
        (BOTH, [FIRST, SECOND, OTHER], {0: "split", 1: "split"}),
        (BOTH, [f"{OTHER} {FIRST}", f"{SECOND} {THIRD}"], {0: "overlaps", 1: "overlaps"}),
        (BOTH, [BOTH.replace("fi", "ﬁ").replace("spending", "spend-\ning").replace(",", "")], {0: "similar"}),
        (BOTH, [f"Research\n{FIRST}", f"Research\n{SECOND}"], {0: "overlaps", 1: "similar"}),
        (FIRST, [FIRST.replace(",", ""), BOTH], {1: "merged"}),
        (BOTH, [BOTH.replace("2025", "2024")], {}),
        (BOTH, [BOTH.replace("Norvane", "Dunmarrow")], {}),
        (f"{FIRST} In 2024, 2023: 12, 9. {SECOND}", [f"{FIRST} In 2025, 2024: 15, 12. {SECOND}"], {}),
        (f"{FIRST} 2024 2023 {SECOND}", [f"{FIRST} 2025 2024 {SECOND}"], {}),
        (BOTH, [f"{FIRST} Page 7 {SECOND}"], {0: "similar"}),
        (BOTH, [f"doors. {OTHER}", ""], {}),
        ("".join(CHINESE), CHINESE, {0: "split", 1: "split"}),
        (CHINESE[0], ["".join(CHINESE).replace("，", ",")], {0: "similar"}),
        (THAI[0], ["".join(THAI)], {0: "merged"}),
        ("Yes", ["Yesterday", "Yes"], {1: "same"}),
        ("Version 1.2", ["Version 1.25 is out.", OTHER, "Version 1.2 is out."], {2: "merged"}),
        ("---", ["***", " --- "], {1: "same"}),
        (FIRST, [], {}),
    ],
)
def test_relations(search, old, new, expected):
    assert search(old, *new) == expected


def test_the_own_source_wins_over_a_copy_elsewhere():
    assert in_corpus((BOTH, "2025"), (BOTH, "2024"), (FIRST, "2025"), (SECOND, "2025")) == {1: "split", 2: "split"}
    assert in_corpus((BOTH, "renamed"), (OTHER, "2024"), (BOTH, "2025")) == {1: "same"}


def test_boilerplate_goes_with_its_neighbours_and_is_no_match_alone():
    filler = [text for n in range(100) for text in (f"Item {n} is another matter.", THIRD)]
    assert in_corpus(f"{FIRST} {THIRD}", *filler, OTHER, FIRST, THIRD) == {201: "split", 202: "split"}
    assert in_corpus(f"{FIRST} {THIRD}", *filler) == {}


def test_the_piece_with_the_answer():
    asked = "What did Norvane spend on research?"
    assert [holds_answer(piece, BOTH, asked, "It was $41 million.") for piece in (FIRST, SECOND)] == [True, False]
    assert holds_answer(FIRST, BOTH, asked, "Quite little.") is None


def test_shared_words_are_found_in_both_texts():
    new = f"<p>Heading</p> {SECOND.upper()}"
    ((start, end),), ((new_start, new_end),) = shared_spans(BOTH, new)
    assert BOTH[start:end].upper() == new[new_start:new_end] == SECOND[:-1].upper()


@pytest.mark.parametrize("seed", range(10))
def test_any_cut_is_followed(seed):
    rng = random.Random(seed)
    text = "".join(rng.choices(rng.choice(["abcdefghij  ", "абвгдежзий  ", "的一是不了人我在有他"]), k=8000))

    def spans():
        size = rng.randint(60, 900)
        return rechunking.windows(size, rng.randint(size // 2, size))(text, None)

    old, new = ([rechunking.Piece("d", a, b, text[a:b]) for a, b in spans() if b - a >= 60] for _ in range(2))
    corpus = [Chunk(f"new{n}", piece.text) for n, piece in enumerate(new)]
    old = [piece for piece in old if piece.end <= new[-1].end]
    for piece, found in zip(old, overlap_search.in_corpus([Chunk("old", p.text) for p in old], corpus), strict=True):
        shares = [rechunking.shared(piece, each) for each in new]
        assert all(shares[place] > 0 for place in found)
        assert {place for place, share in enumerate(shares) if share > 0.9} <= found.keys()


@pytest.mark.parametrize("way", rechunking.WAYS)
def test_precision_and_recall_among_the_demos_look_alikes(way):
    _, precision, recall, _ = rechunking.measure(rechunking.demo_documents(), way, sources=False, labelled=150, seed=1)
    assert precision > 0.9
    assert recall > 0.9
