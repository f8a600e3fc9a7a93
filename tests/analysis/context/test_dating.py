from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from forensics_app.analysis.context.admission import period, timing


@pytest.mark.parametrize(
    ("earlier", "claimant", "expected"),
    [
        ("1857", "3 November 1887", "before"),
        ("2020", "2019-12-31", "after"),
        ("2019", "2019-04-12", "unclear"),
        ("03/04/2019", "2019-03-20", "unclear"),
        ("03/04/2019", "2019-05", "before"),
        ("1912–13", "1913", "unclear"),
        ("1912-13", "1914", "before"),
        ("ca. 1890", "1893", "unclear"),
        ("c. 1890", "1900", "before"),
        ("after 1890", "1900", "undated"),
        ("", "1900", "undated"),
        ("1890", "unknown", "unclear"),
    ],
)
def test_before_and_after_hold_on_every_reading(earlier, claimant, expected):
    assert timing(earlier, claimant) == expected


@given(st.dates(date(1000, 1, 1)), st.dates(date(1000, 1, 1)))
def test_whole_dates_are_ordered_as_the_calendar_orders_them(one, other):
    expected = "before" if one < other else "after" if one > other else "unclear"
    assert timing(one.isoformat(), other.isoformat()) == expected


@given(st.text("0123456789-–/. ca", max_size=14) | st.text(max_size=14))
def test_whatever_is_typed_gives_a_period_or_none(typed):
    found = period(typed)
    assert found is None or found[0] <= found[1]
