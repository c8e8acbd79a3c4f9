import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from audit.stats import counts, drawing
from tests.benchmarks import intervals


@given(st.integers(0, 400), st.integers(0, 400), st.integers(10, 300))
def test_every_stratum_gets_some_and_a_larger_sample_takes_none_away(hits, misses, total):
    sizes = [hits, misses]
    shares, larger = (drawing.allocate(sizes, [0.3, 0.5], each) for each in (total, total + 1))
    assert sum(shares) == min(total, hits + misses)
    assert all(min(size, 5) <= share <= more <= size for size, share, more in zip(sizes, shares, larger, strict=True))


def test_the_less_certain_stratum_gets_more():
    assert drawing.allocate([1000, 1000], [0.3, 0.5], 80) == [30, 50]


def test_the_order_of_grading_says_nothing_of_the_stratum():
    lots, hits = drawing.lots(0, range(20_000)), np.arange(20_000) < 15_000
    passes, failures = (lots.turn[each.members] for each in drawing.draw(lots.draw.argsort(), hits, ~hits, 2000))
    assert stats.ks_2samp(passes, failures).pvalue > 0.05


@pytest.mark.parametrize(("size", "seen", "found"), [(43, 10, 10), (43, 10, 3), (548, 50, 1), (2000, 100, 97)])
def test_limits_are_the_hypergeometric_mid_p_ones(size, seen, found):
    totals = np.arange(size + 1)
    tails = stats.hypergeom.sf(found, size, totals, seen) + stats.hypergeom.pmf(found, size, totals, seen) / 2
    assert counts.fewest(size, seen, found, counts.TAIL) == totals[tails > counts.TAIL][0]


def test_a_census_leaves_only_the_open_members_in_doubt():
    assert counts.passes([counts.Tally(20, 20, 12, 1, 13, True), counts.Tally(9, 9, 3, 2, 5, False)]) == (16, 15, 18)


@pytest.mark.parametrize("scenario", [s for s in intervals.generated() if len(s.hits) < 1000], ids=lambda s: s.name)
def test_the_interval_holds_the_truth(scenario):
    found = intervals.measure(scenario, 500, seed=0)
    assert found.coverage >= 0.93
    assert abs(found.bias) < (0.04 if any(scenario.skips) else 0.015)


def test_one_failure_in_each_stratum_may_be_all_there_are():
    assert counts.passes([counts.Tally(16, 5, 4, 0, 15, True), counts.Tally(14, 5, 4, 0, 13, False)]).high == 28


def test_exact_coverage_over_random_populations():
    assert min(intervals.sweep(60, seed=0)) >= 0.93


def test_real_audits(public_data):
    found = [intervals.measure(scenario, 200, seed=0) for scenario in intervals.real(public_data / "audit")]
    assert len(found) == 20
    assert min(each.coverage for each in found) >= 0.93
