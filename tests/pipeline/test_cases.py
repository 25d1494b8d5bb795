from pathlib import Path

import pytest

from spacy_tempjoint.training.cases import check_cases


@pytest.fixture(scope="module")
def results(nlp):
    return check_cases(nlp, Path(__file__).parents[1] / "cases")


@pytest.mark.parametrize(
    ("name", "share"), [("times", 0.95), ("order", 0.85), ("when", 0.85), ("fluents", 0.8)]
)
def test_enough_cases_hold(results, name, share):
    failed = [case for case, holds in results[name] if not holds]
    assert len(failed) <= (1 - share) * len(results[name]), failed
