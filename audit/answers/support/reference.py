"""Where an answer's numbers or names conflict with the reference answer's. Saying more or less is no conflict."""

from audit.answers.support.figures import Figure, opposed, other_period
from audit.answers.support.names import names
from audit.answers.support.numbers import stated
from audit.answers.support.quantities import Kind, comparable, equal, rounds
from audit.answers.support.words import stem, stems, words


def conflict(claims: list[str], reference: list[str], query: str | None) -> str | None:
    """Both are given as sentences."""
    return _figures(claims, reference, query or "") or _names(claims, reference, query or "")


def _figures(claims: list[str], reference: list[str], query: str) -> str | None:
    ours, theirs = ([figure for text in side for figure in stated(text)][:100] for side in (claims, reference))
    asked = stated(query)
    unmet = [expected for expected in theirs if not any(_agree(said, expected) for said in ours)]
    extra = [said for said in ours if not any(_agree(said, expected) for expected in theirs)]
    for expected in sorted(unmet, key=lambda figure: figure.quantity.kind is Kind.YEAR):
        for said in extra:
            if _alike(said, expected):
                if other_period(said, expected):
                    return f"The answer gives {said.text} for {said.period}; the reference, for {expected.period}."
                return f"The answer gives {said.text} the opposite sign to the reference answer's."
        for said in extra:
            restated = any(equal(said.quantity, figure.quantity) for figure in asked)
            if comparable(said.quantity, expected.quantity) and not restated and _same_subject(said, expected):
                return f"The answer gives {_dated(said)} where the reference answer gives {_dated(expected)}."
    return None


def _dated(figure: Figure) -> str:
    return f"{figure.text} for {figure.period}" if figure.period else figure.text


def _same_subject(said: Figure, expected: Figure) -> bool:
    if said.quantity.unit and said.quantity.unit == expected.quantity.unit:
        return True
    return not said.label or not expected.label or bool(said.label & expected.label)


def _alike(said: Figure, expected: Figure) -> bool:
    one, other = said.quantity, expected.quantity
    if equal(one, other):
        return True
    # A reference is often a bare number, to a question that set the scale.
    scales = (1, 1e3, 1e6, 1e9) if other.scale == 1 and not expected.label else (1,)
    return comparable(one, other) and any(
        rounds(one, other.value * scale) or rounds(other, one.value / scale) for scale in scales
    )


def _agree(said: Figure, expected: Figure) -> bool:
    return _alike(said, expected) and not opposed(said, expected) and not other_period(said, expected)


def _names(claims: list[str], reference: list[str], query: str) -> str | None:
    answer, expected, asked = (set(stems(" ".join(side))) for side in (claims, reference, [query]))
    ours, theirs = (_named(side, others) for side, others in ((claims, expected), (reference, answer)))
    extra = [name for name in ours if stem(name) not in expected and stem(name) not in asked]
    unmet = [name for name in theirs if stem(name) not in answer]
    # "Acme" for "Acme Foods" leaves out no name.
    whole = " ".join(reference)
    met = [name for name in theirs if stem(name) in answer]
    unmet = [name for name in unmet if not any(f"{part} {name}" in whole or f"{name} {part}" in whole for part in met)]
    if extra and unmet:
        return f"The answer names “{extra[0]}” where the reference answer names “{unmet[0]}”."
    return None


def _named(texts: list[str], others: set[str]) -> list[str]:
    """A first word counts as a name if it stands alone, or if it is all that sets the two sides apart."""
    found = []
    for text in texts:
        own = [word for word in words(text) if stem(word)]
        apart = own and own[0].istitle() and all(stem(word) in others for word in own[1:])
        found += [*names(text), *(own[:1] if apart else [])]
    return found[:100]
