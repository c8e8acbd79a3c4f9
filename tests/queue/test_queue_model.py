import numpy as np
import pytest

from audit.queue.model import Model
from audit.queue.signals import Signal
from audit.queue.wording import Wording, bag


def examples(count, rng):
    signals = rng.normal(0, 0.5, (count, len(Signal) + 1))
    signals[:, Signal.BASE] = 1
    return signals


def test_with_no_judgments_the_model_is_its_prior():
    prior = Model.prior(1)
    assert prior.taught(np.zeros((0, len(Signal) + 1)), np.zeros(0, bool)).weights == pytest.approx(prior.weights)


def test_enough_judgments_overrule_the_prior():
    rng, prior = np.random.default_rng(0), Model.prior(1)
    truth, signals = prior._replace(weights=-prior.weights / 2), examples(20_000, rng)
    learned = prior.taught(signals, rng.random(len(signals)) < truth.chances(signals))
    assert learned.weights == pytest.approx(truth.weights, abs=0.2)
    assert (learned.draws(40).std(axis=0) < prior.draws(40).std(axis=0) / 5).all()


def test_judgments_that_all_agree_leave_some_doubt():
    signals = examples(10, np.random.default_rng(0))
    chances = Model.prior(1).taught(signals, np.zeros(10, bool)).chances(signals)
    assert 0.01 < chances.mean() < 0.5


def test_a_word_that_every_chunk_has_says_least():
    wording = Wording(bag(""), [bag("Acme revenue"), bag("Acme staff"), bag("Acme offices")])
    first, *others = wording.coverage(bag("Acme revenue"))
    assert first == pytest.approx(1)
    assert max(others) < 0.5


def test_another_figure_makes_another_chunk():
    text = (
        "Customers may return unused goods within {} days of delivery for a full refund to the card used at the till."
    )
    wording = Wording(bag("returns"), [bag(text.format(30)), bag(text.format(30) + " Thanks."), bag(text.format(60))])
    assert wording.near_duplicates(0, np.array([False, True, True])) == [1]
