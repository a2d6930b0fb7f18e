from datetime import UTC, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phil.dates.reading import moment_readings

SPELLINGS = {
    "2021-03-25T15:01:00": [
        *("2021-03-25T15:01Z", "2021-03-25 16:01:00+01:00", "2021-03-26T00:01:00+0900"),
        *("20210325T150100Z", "2021/03/25 15:01", "2021-03-25 15:01:00 UTC", "25.03.2021, 15:01"),
        *("Thu, 25 Mar 2021 15:01:00 GMT", "Thu, 25 Mar 2021 07:01:00 -0800 (PST)"),
        *("25 Mar 21 10:01 EST", "Thu Mar 25 15:01:00 2021", "Thu Mar 25 20:31:00 +0530 2021"),
        *("3/25/2021 3:01 PM", "March 25th, 2021 at 3:01pm", "3:01 p.m., 25 March 2021"),
        *("25/Mar/2021:08:01:00 -0700", "2021-03-25 17:01 UTC+2", "2021年3月25日 15:01"),
        "Thu Mar 25 2021 16:01:00 GMT+0100 (Central European Standard Time)",
        *(1616684460, "1616684460", 1616684460.0, 1616684460000, 1616684460 * 10**9),
        *("25. März 2021, 16:01 Uhr MEZ", "jeudi 25 mars 2021 à 16h01 CET", "25 Mar 2021 3.01pm"),
        *("2021-03-26 00:01 JST", "2021-03-25 16:01 Europe/Berlin", "March 25, 2021 11:01 a.m. ET"),
        *(
            "2021-03-25T16:01:00+01:00[Europe/Paris]",
            "25MAR2021:15:01:00",
            "2021-03-25 11:31 -3:30",
        ),
        *(202103251501, "20210325150100", 44280.62569444),
    ],
    "1987-02-26T15:01:01.790": ["26-FEB-1987 15:01:01.79", " 26-Feb-87  3:01:01,79 PM "],
    "1987-10-20T09:00": ["9:00 OCT 20 1987", "20 October 1987, 9am"],
    "2021-03-03": [
        "March 3rd, 2021",
        "3/3/2021",
        "3 Mar 2021 12:00 AM",
        20210303,
        *(
            "the 3rd of March 2021",
            "Published Mar. 3, 2021",
            "3 de marzo de 2021",
            "2021년 3월 3일",
        ),
        *("Mittwoch, 3. Mrz. 2021", "２０２１‑０３‑０３", "3 maart 2021"),
    ],
    "2021-03-03T12:30": ["3 Mar 2021 12:30 PM"],
    "2021-03-01": ["2021-03", "03/2021", "March 2021", "Mar. 2021", "2021年3月", 202103, "2021.03"],
    "2021-01-01": ["2021", 2021, 2021.0],
    "1960-01-01": [-315619200, -315619200000],
}


@pytest.mark.parametrize(
    ("value", "moment"), [(value, moment) for moment in SPELLINGS for value in SPELLINGS[moment]]
)
def test_spellings(value, moment):
    assert set(moment_readings(value).values()) == {
        datetime.fromisoformat(moment).replace(tzinfo=UTC)
    }


def test_day_and_month_may_be_either_way_round():
    assert moment_readings("3/4/2021 9:00") == {
        True: datetime(2021, 4, 3, 9, tzinfo=UTC),
        False: datetime(2021, 3, 4, 9, tzinfo=UTC),
    }
    assert moment_readings("25/4/2021") == {True: datetime(2021, 4, 25, tzinfo=UTC)}


@pytest.mark.parametrize(
    "value",
    [
        *("soon", "", "2021-02-30", 20210230, "2021-13", "15:01", "March 3", "13/13/2021", True),
        *("2021-03-25 25:00", "2021-03-25 13:00 PM", 0, 12, 19.99, "1e99", float("nan"), [1, 2]),
        *("3 days ago", "May-21", "May 3 - June 4, 2021", "3 jui 2021", "2021-03-25 10:00 +99"),
    ],
)
def test_what_is_no_date(value):
    assert not moment_readings(value)


@given(st.datetimes(datetime(1900, 1, 1), datetime(2100, 1, 1)), st.integers(-48, 56))
def test_mail_dates_read_back(moment, quarters):
    moment, offset = moment.replace(microsecond=0), timedelta(minutes=15 * quarters)
    written = format_datetime(moment.replace(tzinfo=timezone(offset)))
    assert set(moment_readings(written).values()) == {(moment - offset).replace(tzinfo=UTC)}
