from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phil.campaigns import written
from phil.dates.reading import date_of
from phil.errors import InputError
from phil.readers.ads.keywords import keyword_of
from phil.readers.ads.microsoft_zones import _ZONES
from phil.readers.ads.values import micros_of, zone_of
from phil.readers.ads.words import url_of


@pytest.mark.parametrize(
    ("units", "spellings"),
    [
        ("1.5", [1.5, "1.50", "1,50", "$1.50", "1,5 €", "1.50 USD", "R$ 1,50", " 1.500 ", "１.５"]),
        ("1234.5", ["1.234,50", "1,234.50", "1 234,50", "1\u202f234,50 zł", "CHF 1'234.50"]),
        ("0.125", ["0,125", ".125", Decimal("0.125"), np.float32(0.125), "1.25E-01"]),
        ("1500000", ["1,500,000", "1.500.000", "₹15,00,000", np.int64(1_500_000), "1500000,-"]),
        ("0.29", [0.29]),
        ("0", [0, "0,00"]),
    ],
)
def test_amounts(units, spellings):
    assert {micros_of(each) for each in spellings} == {Decimal(units) * 10**6}


@pytest.mark.parametrize(
    "value",
    [
        *(-1, "-1", "$-1", "(5)", float("nan"), "NaN", "INF", float("inf"), True, None, [1], ""),
        *(10**12 + 1, "9" * 5000, "5k", "50 cents", "50¢", "10%", "1,2,3", "1€50", "1 5", 1e-9),
    ],
    ids=lambda value: f"{value!r:.20}",
)
def test_bad_amounts(value):
    with pytest.raises(InputError):
        micros_of(value)


def test_an_ambiguous_amount_gives_both_readings():
    with pytest.raises(InputError, match=r"could be 1500 or 1\.5"):
        micros_of("1,500")


@given(st.integers(0, 10**13))
def test_both_notations_agree(cents):
    english = f"{cents // 100:,}.{cents % 100:02}"
    german = english.translate(str.maketrans(".,", ",."))
    assert micros_of(english) == micros_of(german) == cents * 10_000


@pytest.mark.parametrize(
    "value",
    [
        *("2027-09-21", "2027/9/21", "20270921", 20270921, "9/21/2027", "21/09/27", "21.9.2027"),
        *("21 Sep 2027", "Sept. 21st, 2027", "21-Sep-27", "Tuesday, September 21, 2027"),
        *("2027-09-21T23:59-0800", "9/21/2027 12:00:00 AM", "2027年9月21日"),
        *(date(2027, 9, 21), datetime(2027, 9, 21, 8)),
    ],
)
def test_dates(value):
    assert date_of(value) == "2027-09-21"


@pytest.mark.parametrize("value", ["1/2/2027", "2027-02-30", "soon", "46387", "2027", True, None])
def test_bad_dates(value):
    with pytest.raises(InputError):
        date_of(value)


def test_zones():
    assert zone_of(" america/new york") == "America/New_York"
    assert all(zone_of(zone) == zone for zone in _ZONES.values())
    for name in ("Mars/Base", "../etc/passwd", "", "localtime"):
        with pytest.raises(InputError, match="no time zone"):
            zone_of(name)


def test_addresses():
    assert url_of("www.shop.example/a?b=1") == "https://www.shop.example/a?b=1"
    assert url_of("/boots") == "/boots"
    assert url_of("HTTP://shop.example") == "HTTP://shop.example"


@pytest.mark.parametrize(
    "url",
    ["javascript:alert(1)", "data:,a", "//a.example", "/\\a", "/a\nb", "http://", "http://[", "a"],
)
def test_bad_addresses(url):
    with pytest.raises(InputError):
        url_of(url)


@given(st.text('ab1 -+"[]“', max_size=8))
def test_a_written_keyword_reads_back(text):
    try:
        name, match, _ = keyword_of(text)
    except InputError:
        return
    assert keyword_of(written(name, match or "broad")) == (name, match, False)
