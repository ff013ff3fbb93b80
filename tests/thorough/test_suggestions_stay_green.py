"""Suggested tests, through a month in the life of two generated businesses."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "bench" / "living"))
from score import BUSINESSES
from suggestions import failures


@pytest.mark.parametrize("name", BUSINESSES)
def test_no_blocking_test_fails_in_thirty_ordinary_days(tmp_path, name):
    offered, fired = failures(BUSINESSES[name], tmp_path, days=30)
    assert offered["error"] > 0 and offered["warn"] > 0
    assert [test for severity, test in fired if severity == "error"] == []
