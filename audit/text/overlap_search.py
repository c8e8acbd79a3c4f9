"""Finding where labelled texts went, among look-alikes: the same paragraph for another year, and boilerplate."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from audit.records import Chunk
from audit.text.overlap import Match, Passage, Relation, exact, fold, similar, squeeze
from audit.text.overlap_index import candidates

Found = dict[int, Match]  # by the chunk's place in its corpus
Compare = Callable[[Passage, Passage], Match | None]

# Shares of the old text.
_LEAST_AT_HOME, _LEAST_ELSEWHERE, _NEARLY_ALL, _NEWS = 0.25, 0.75, 0.9, 0.1
_MOST_COPIES, _MOST_TIES = 20, 3
_PASSAGES_KEPT = 4096


def passage(chunk: Chunk) -> Passage:
    return Passage(chunk.text or "", _source(chunk))


def _source(chunk: Chunk) -> str | None:
    source = chunk.parent_id or (chunk.metadata or {}).get("source")
    return str(source) if source else None


def in_corpus(
    labelled: Sequence[Chunk], corpus: Sequence[Chunk], progress: Callable[[float], None] = lambda share: None
) -> list[Found]:
    """Each text is looked for in its own source, and in the whole corpus if that does not hold it exactly."""
    members: dict[str | None, list[int]] = {}
    for place, chunk in enumerate(corpus):
        members.setdefault(_source(chunk), []).append(place)
    homes: dict[str, list[int]] = {}
    for number, chunk in enumerate(labelled):
        if (source := _source(chunk)) and source in members:
            homes.setdefault(source, []).append(number)

    found: list[Found] = [{} for _ in labelled]
    for done, (source, numbers) in enumerate(homes.items()):
        places = members[source]
        at_home = _search([labelled[n] for n in numbers], [corpus[p] for p in places], _LEAST_AT_HOME)
        for number, matches in zip(numbers, at_home, strict=True):
            found[number] = {places[place]: match for place, match in matches.items()}
        progress(done / len(homes) / 2)
    rest = [n for n, matches in enumerate(found) if all(m.relation == Relation.SIMILAR for m in matches.values())]
    elsewhere = _search([labelled[n] for n in rest], corpus, _LEAST_ELSEWHERE) if rest else ()
    for done, (number, matches) in enumerate(zip(rest, elsewhere, strict=True)):
        if not found[number] or any(match.whole for match in matches.values()):
            found[number] = matches
        progress((1 + done / len(rest)) / 2)
    return found


def among(old: Passage, retrieved: Mapping[int, Passage]) -> Found:
    """A ranking holds only some of a text's pieces, perhaps of several chunkings, so each stands for itself."""
    near = {no: new for no, new in retrieved.items() if None in (old.source, new.source) or old.source == new.source}
    found = {no: match for no, new in near.items() if (match := exact(old, new)) and not match.slight}
    if not any(match.whole for match in found.values()):
        alike = {no: match for no, new in near.items() if no not in found and (match := _much_alike(old, new))}
        closest = max((match.closeness for match in alike.values()), default=0)
        found |= {no: m for no, m in alike.items() if m.closeness > closest - _NEWS and _adds([m], found.values())}
    return found or {no: match for no, new in retrieved.items() if (match := exact(old, new)) and match.whole}


def _much_alike(old: Passage, new: Passage) -> Match | None:
    match = similar(old, new)
    return None if match is None or match.slight else match


def _search(labelled: Sequence[Chunk], corpus: Sequence[Chunk], least: float) -> Iterator[Found]:
    olds = [passage(chunk) for chunk in labelled]
    copies: dict[bytes, list[int]] = {old.squeezed: [] for old in olds if old.squeezed}
    for place, chunk in enumerate(corpus):
        if (text := squeeze(chunk.text or "")) in copies:
            copies[text].append(place)
    lost = [b"" if copies.get(old.squeezed) else old.folded for old in olds]
    likely = candidates(lost, (fold(chunk.text or "") for chunk in corpus))

    @lru_cache(_PASSAGES_KEPT)
    def new(place: int) -> Passage:
        return passage(corpus[place]) if 0 <= place < len(corpus) else Passage("")

    for number, old in enumerate(olds):
        if same := copies.get(old.squeezed):
            namesakes = [place for place in same if corpus[place].chunk_id == labelled[number].chunk_id]
            yield dict.fromkeys(namesakes or same[:_MOST_COPIES], Match(Relation.SAME))
            continue
        found = _chosen(_spread(old, likely.get(number, []), new, exact))
        if _cover(found.values()) < _NEARLY_ALL:
            found = _chosen(_spread(old, likely.get(number, []), new, _any_relation))
        yield {place: m for place, m in found.items() if not m.slight} if _cover(found.values()) >= least else {}


def _any_relation(old: Passage, new: Passage) -> Match | None:
    match = exact(old, new)
    return match if match and not match.slight else similar(old, new) or match


def _spread(old: Passage, places: list[int], new: Callable[[int], Passage], compare: Compare) -> Found:
    """The pieces of a text follow each other in a corpus, so one leads to those that are all boilerplate."""
    found, seen, waiting = {}, set(), list(places)
    while waiting:
        if (place := waiting.pop()) not in seen:
            seen.add(place)
            if match := compare(old, new(place)):
                found[place] = match
                if not match.whole or place in places:
                    waiting += [place - 1, place + 1]
    return found


def _chosen(found: Found) -> Found:
    """The stretch of the corpus that holds most of the text, its equals, and whatever holds a part that they lack."""
    stretches: list[Found] = []
    for place, match in sorted(found.items()):
        if place - 1 not in found:
            stretches.append({})
        stretches[-1][place] = match
    ranked = sorted(map(_without_echoes, stretches), key=_merit, reverse=True)
    chosen: Found = {}
    for rank, stretch in enumerate(ranked):
        tied = rank < _MOST_TIES and _merit(stretch) == _merit(ranked[0])
        if tied or (_adds(stretch.values(), chosen.values()) and not all(match.slight for match in stretch.values())):
            chosen |= stretch
    return chosen


def _without_echoes(stretch: Found) -> Found:
    """A similar chunk counts only for a part of the text that no closer one holds."""
    kept = {place: match for place, match in stretch.items() if match.relation != Relation.SIMILAR}
    for place, match in sorted(stretch.items(), key=lambda each: -each[1].closeness):
        if place not in kept and _adds([match], kept.values()):
            kept[place] = match
    return kept


def _merit(stretch: Found) -> tuple[float, bool]:
    matches = stretch.values()
    closeness = min((match.closeness for match in matches), default=0)
    return round(_cover(matches) * closeness, 3), all(match.relation != Relation.SIMILAR for match in matches)


def _adds(matches: Iterable[Match], to: Iterable[Match]) -> bool:
    """Whether much of what the matches hold is not yet held."""
    new, held = list(matches), list(to)
    return _cover([*new, *held]) - _cover(held) > _cover(new) / 3


def _cover(matches: Iterable[Match]) -> float:
    covered = reached = 0.0
    for start, end in sorted((match.start, match.end) for match in matches):
        covered += max(end - max(start, reached), 0)
        reached = max(reached, end)
    return covered
