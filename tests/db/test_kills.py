import random

import pytest

from tests.benchmarks import kills


@pytest.mark.parametrize("work", [kills.importing, kills.migrating])
def test_a_killed_process_leaves_the_database_as_before_or_as_after(work, tmp_path):
    assert work(tmp_path, random.Random(1), 3).total() == 3
