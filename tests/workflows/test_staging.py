"""A large import lets grades through, and is still all or nothing."""

from contextlib import suppress

import pytest

from audit.workflows import managing, status
from audit.workflows.database import Dataset
from audit.workflows.grading import cards
from audit.workflows.intake import importing
from tests.support import exported, judge, load, read, report, with_text

CORPUS = [{"chunk_id": f"new{n}", "text": f"Zeppelin number {n}."} for n in range(7)]
RUN = [{"query_id": "q", "retrieved": ["new3", "a", *(f"bare{n}" for n in range(5))]}]


class KilledError(Exception):
    pass


@pytest.fixture
def graded(dataset, monkeypatch):
    monkeypatch.setattr("audit.workflows.intake.staging._WITH_TEXT", 2)
    monkeypatch.setattr("audit.workflows.intake.staging._BARE", 2)
    load(dataset, corpus=with_text("a"), golden="q 0 a 2\n")
    judge(dataset, "Ana", "q", "a", "grade", 1)
    return dataset


def import_with(dataset, between):
    """Calls `between` after each piece, with its number."""
    pieces = []

    def progress(step, _share):
        if step == "Saving chunks":
            pieces.append(step)
            between(len(pieces))

    importing.import_files(dataset, [read(CORPUS, "corpus"), read(RUN, "run")], importing.Options(), progress)
    return len(pieces)


def found(dataset):
    return sorted(card["id"] for card in cards.find(dataset, "Ana", 0, "zeppelin")["cards"])


def kill(piece):
    if piece == 6:
        raise KilledError


def test_grades_are_saved_between_the_pieces_and_none_of_those_is_seen(graded):
    def between(piece):
        judge(graded, "Ana", "q", "a", "grade", piece % 2 + 1)
        assert (status.holdings(graded).chunks, found(graded)) == (1, [])

    assert import_with(graded, between) == 7
    held = status.holdings(graded)
    assert (held.chunks, held.judgments, len(found(graded)), report(graded).metrics["mrr"]) == (13, 8, 7, 0.5)


def test_a_killed_import_leaves_nothing_and_the_next_is_not_in_its_way(graded):
    before = status.holdings(graded), exported(graded)
    with pytest.raises(KilledError):
        import_with(graded, kill)
    assert (status.holdings(graded), exported(graded), found(graded)) == (*before, [])
    load(graded, corpus=[{"chunk_id": "new1", "text": "No airship."}], golden="q 0 new1 2\n")
    assert (exported(graded)["q"]["judgments"][1]["text"], found(graded)) == ("No airship.", [])


def test_a_new_dataset_does_not_exist_until_its_import_is_whole(graded):
    new = Dataset(graded.database, "new")
    with pytest.raises(KilledError):
        import_with(new, kill)
    assert (new.uid(), graded.database.dataset_names(archived=True)) == ("", ["default"])
    import_with(new, lambda piece: None)
    assert (status.holdings(new).chunks, len(found(new))) == (13, 7)

    with pytest.raises(KilledError):
        import_with(Dataset(graded.database, "wanted"), kill)
    assert status.holdings(managing.rename_dataset(new, "wanted")).chunks == 13


@pytest.mark.parametrize("piece", [2, 7])
@pytest.mark.parametrize("finishes", [True, False])
def test_an_import_that_is_overtaken_still_arrives_whole(graded, piece, finishes):
    others = [{"chunk_id": f"other{n}", "text": f"Balloon {n}."} for n in range(6)]

    def stop(step, _share):
        if step == "Saving chunks" and not finishes:
            raise KilledError

    def between(number):
        if number == piece:
            with suppress(KilledError):
                importing.import_files(graded, [read(others, "corpus")], importing.Options(), stop)

    import_with(graded, between)
    assert (status.holdings(graded).chunks, len(found(graded))) == (13 + 6 * finishes, 7)
    assert [card["text"] for card in cards.find(graded, "Ana", 0, "new3")["cards"]] == ["Zeppelin number 3."]
    assert len(cards.find(graded, "Ana", 0, "balloon")["cards"]) == 6 * finishes
