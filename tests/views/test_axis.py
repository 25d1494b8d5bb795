import random
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise

import pytest
from views.made import dated

from spacy_tempjoint.views.axis import Axis, on_calendar


def axis_of(*dates):
    return Axis(on_calendar(dated(*dates)._.timexes))


def labels(ticks):
    return [f"{tick.date.detail} {tick.date.period}".strip() for tick in ticks]


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (["1990", "1991"], ["1990", "1991"]),
        (["May 1990", "June 1990"], ["May 1990", "Jun 1990"]),
        (["the 1960s", "the 1970s"], ["1960", "1970"]),
        (["218 BC", "201 BC"], ["215 BC", "210 BC", "205 BC"]),
        (["2 BC", "AD 2"], ["2 BC", "1 BC", "AD 1", "AD 2"]),
        (["250 BC", "AD 280"], ["200 BC", "100 BC", "AD 1", "AD 100", "AD 200"]),
        (["late 1999"], ["1998", "1999", "2000", "2001"]),
    ],
)
def test_ticks_are_round_and_no_finer_than_the_text(dates, expected):
    assert labels(axis_of(*dates).scale_ticks()) == expected


@pytest.mark.parametrize("n_days", [2, 9, 20, 50, 200, 700, 9000, 200_000])
def test_ticks_stand_where_their_labels_say_and_keep_apart(n_days):
    rng = random.Random(n_days)
    days = {date(1400, 1, 20) + timedelta(rng.randrange(n_days)) for _ in range(12)}
    axis = axis_of(*(day.isoformat() for day in sorted(days)))
    for tick, label in zip(axis.scale_ticks(), labels(axis.scale_ticks()), strict=True):
        pattern = " ".join(["%d", "%b", "%Y"][-len(label.split()) :])
        moment = datetime.strptime(label, pattern).replace(tzinfo=UTC).timestamp()
        assert tick.position == pytest.approx(axis.to_scale(moment))
    for ticks in (axis.scale_ticks(), axis.spread_ticks()):
        assert len(ticks) > 1
        assert all(b.position - a.position > 0.12 for a, b in pairwise(ticks))


def test_the_axis_is_spread_only_if_dates_would_run_together():
    assert not axis_of("1950", "1961", "1975", "1990").is_crowded
    axis = axis_of("1968", "11 March 2024", "13 March 2024", "15 March 2024")
    assert axis.is_crowded
    assert labels(axis.spread_ticks()) == ["1968", "11 Mar 2024", "13 Mar 2024", "15 Mar 2024"]
