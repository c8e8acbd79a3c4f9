import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from audit.stats import paired

scores = st.sampled_from([0, 1, -1, 0.5, -0.5, 1 / 3, -1 / 3, 1 / 6, 0.2, -0.25])


def scipy_p(differences, resamples):
    test = stats.permutation_test((differences,), np.sum, permutation_type="samples", n_resamples=resamples, rng=1)
    return test.pvalue


def generated(kind, count, seed=0):
    """Differences whose mean is about two standard errors, where a p-value matters most."""
    rng = np.random.default_rng(seed)
    one, other = 1 / rng.integers(1, 11, (2, count)) if kind == "few values" else rng.random((2, count)) ** 4
    differences = one - other
    for place in rng.permutation(count):
        if differences.sum() > 2 * np.sqrt((differences**2).sum()):
            break
        differences[place] = abs(differences[place])
    return differences


@given(st.lists(scores, min_size=2, max_size=10))
def test_few_differences_get_the_exact_p_value(differences):
    sixtieths = np.round(60 * np.array(differences))  # whole numbers, so that SciPy sees every tie
    assert paired.p_value(np.array(differences, float)) == pytest.approx(scipy_p(sixtieths, np.inf))


@pytest.mark.parametrize(("wins", "losses"), [(1, 0), (6, 0), (84, 60), (15_200, 14_900)])
def test_passes_and_failures_get_the_sign_test(wins, losses):
    differences = np.repeat([1.0, -1.0, 0.0], [wins, losses, 500])
    assert paired.p_value(differences) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


@pytest.mark.parametrize("kind", ["few values", "many values"])
@pytest.mark.parametrize("count", [43, 300, 6000])
def test_many_differences_get_scipys_p_value_and_always_the_same(kind, count):
    differences = generated(kind, count)
    signs = np.random.default_rng(1).choice(np.int8([-1, 1]), (5000, count))
    peer = scipy_p(differences, 20_000) if count < 1000 else (abs(signs @ differences) >= differences.sum()).mean()
    assert paired.p_value(differences) == pytest.approx(peer, abs=0.008)
    assert paired.p_value(differences) == pytest.approx(paired.p_value(-differences[::-1]), abs=1e-12)


def test_the_interval_is_students_and_close_to_the_bootstraps():
    differences = generated("many values", 300)
    assert paired.interval(differences) == pytest.approx(stats.ttest_1samp(differences, 0).confidence_interval())
    peer = stats.bootstrap((differences,), np.mean, rng=1).confidence_interval
    assert paired.interval(differences) == pytest.approx(peer, abs=0.003)


@pytest.mark.parametrize(
    ("differences", "interval"), [([1], None), ([1, 1, 1], None), ([0, 0], (0, 0)), ([1, -1], (-1, 1))]
)
def test_intervals_from_almost_nothing(differences, interval):
    assert paired.interval(np.array(differences, float)) == interval


def test_holm():
    assert paired.holm([0.04, 0.01, 0.03, 0.6, 0.7]) == pytest.approx([0.12, 0.05, 0.12, 1, 1])
