from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fleetgate.model.schedule import Schedule, Window, zone
from fleetgate.planning.windows import cron_fault, last_close, next_window

ZONES = ["UTC", "Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu"]
QUARTER = timedelta(minutes=15)


def at(text):
    return datetime.fromisoformat(text)


@given(
    st.sets(st.integers(0, 6), min_size=1),
    st.integers(4, 20),
    st.integers(1, 4),
    st.sampled_from(ZONES),
    st.integers(0, 365 * 96),
)
def test_agrees_with_walking_the_clock(days, hour, hours, name, quarters):
    now = datetime(2027, 1, 1, tzinfo=UTC) + quarters * QUARTER
    schedule = Schedule((Window(f"0 {hour} * * {','.join(map(str, days))}", hours),), name)
    moments = (now + step * QUARTER for step in range(-9 * 96, 9 * 96))
    opens = [
        moment
        for moment in moments
        if (local := moment.astimezone(zone(name))).isoweekday() % 7 in days
        and (local.hour, local.minute) == (hour, 0)
    ]
    length = timedelta(hours=hours)
    assert next_window(schedule, now).opens == min(o for o in opens if o + length > now)
    assert last_close(schedule, now) == max(o + length for o in opens if o + length <= now)


@pytest.mark.parametrize(
    ("now", "opens"),
    [
        ("2027-03-27T12:00:00Z", "2027-03-28T01:00:00Z"),  # 02:30 does not exist, so 03:00.
        ("2027-10-30T12:00:00Z", "2027-10-31T00:30:00Z"),  # 02:30 comes twice: the first.
        ("2027-10-31T01:15:00Z", "2027-10-31T00:30:00Z"),  # Still open at the second 02:15.
        ("2027-10-31T01:45:00Z", "2027-11-07T01:30:00Z"),  # And not again at the second 02:30.
    ],
)
def test_when_the_clocks_change(now, opens):
    schedule = Schedule((Window("30 2 * * SUN", 1),), "Europe/Berlin")
    assert next_window(schedule, at(now)).opens == at(opens)


def test_a_day_of_the_month_and_of_the_week_mean_either_as_in_cron():
    schedule = Schedule((Window("0 2 15 * FRI", 1),))
    assert next_window(schedule, at("2027-01-04T12:00:00Z")).opens == at("2027-01-08T02:00:00Z")


@pytest.mark.parametrize("cron", ["0 0 30 2 *", "0 0 * *", "0 0 0 * * *", "61 0 * * *", "@daily"])
def test_a_cron_that_never_fires(cron):
    assert cron_fault(cron)
    assert next_window(Schedule((Window(cron, 1),)), at("2027-01-04T12:00:00Z")) is None
