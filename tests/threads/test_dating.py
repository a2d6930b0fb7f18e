import pytest

from phil import read_documents
from phil.errors import InputError
from stories import story


@pytest.fixture
def thread_of(collection):
    """Give one story these dates, and return the thread through all that have one."""

    def find(*dates, field="when", length=None, **options):
        pairs = zip(story(0, len(dates)), dates, strict=True)
        documents = ({**each, "id": each["id"][-1], "when": date} for each, date in pairs)
        collection.index(documents, learn=False)
        (thread,) = collection.threads(field, 1, length=length or len(dates), **options)
        return thread

    return find


def test_mixed_spellings_are_ordered_by_moment(thread_of):
    thread = thread_of(
        "March 3rd, 2021 1:00 PM",
        "2021-03-03T13:30+02:00",
        1614729600000,
        "3-MAR-2021 12:10",
        "2020",
    )
    assert thread.documents == ["4", "2", "1", "3", "0"]
    assert thread.dates[2] == "2021-03-03T11:30:00Z"


@pytest.mark.parametrize(
    ("dates", "order", "expected"),
    [
        (["3/4/2021", "25/4/2021"], None, "2021-04-03"),
        (["3/4/2021", "4/25/2021"], None, "2021-03-04"),
        (["3/4/2021", "5/6/2021"], "dmy", "2021-04-03"),
        (["3/4/2021", "5/6/2021"], "mdy", "2021-03-04"),
        (["3.4.2021", "5.6.2021"], None, "2021-04-03"),
        (["3.4.2021", "5.6.2021"], "mdy", "2021-03-04"),
        (["3.4.2021", "4.25.2021"], None, "2021-03-04"),
        (["24-03-02", "24-03-28"], "ymd", "2024-03-02"),
        (["24-03-02", "24-03-28"], "dmy", "2002-03-24"),
        (["24/03/21", "02/04/21"], None, "2021-03-24"),
        (["2024-01-01", "2025-01-01"], None, "2024-01-01"),
        (["2024-03-01T00:00+09:00", "2024-03-02T00:00+09:00"], None, "2024-03-01"),
        (["Mar 3, 2024 9:00 PM EST", "Apr 3, 2024 9:00 PM EDT"], None, "2024-03-03T21:00:00"),
        (["March 2021", "2021-04"], None, "2021-03"),
    ],
)
def test_the_column_settles_the_order(thread_of, dates, order, expected):
    assert thread_of(*dates, date_order=order).dates[0] == expected


@pytest.mark.parametrize("others", [["2021-04-25", "5/5/2021"], ["25/4/2021", "4/26/2021"]])
def test_an_ambiguous_column_is_refused(thread_of, others):
    message = "'3/4/2021' in document '0'.* 3 April 2021 or 4 March 2021.*--date-order dmy"
    with pytest.raises(InputError, match=message):
        thread_of("3/4/2021", *others)


def test_a_column_that_may_start_with_the_year_is_refused(thread_of):
    with pytest.raises(InputError, match=r"'24-03-02' .* --date-order ymd"):
        thread_of("24-03-02", "24-03-28")


def test_markdown_posts_are_dated_by_their_front_matter(collection, tmp_path):
    (tmp_path / "posts").mkdir()
    for day, each in zip([3, 1, 2], story(0, 3), strict=True):
        head = f'---\ntitle: Day {day}\nDate: "2021-05-0{day}"\ntags: [news]\n---\n'
        (tmp_path / f"posts/{day}.md").write_text(f"{head}{each['title']} {each['text']}")
    collection.index(read_documents(tmp_path / "posts"))
    assert collection.threads("date", 1, length=3)[0].titles == ["Day 1", "Day 2", "Day 3"]


def test_a_value_against_the_given_order_is_told(thread_of, caplog):
    assert thread_of("3/4/2021", "25/4/2021", date_order="mdy").dates[1] == "2021-04-25"
    assert "'25/4/2021' in document '1' does not fit" in caplog.text


def test_documents_with_no_date_are_counted_and_bad_values_named(thread_of, caplog):
    thread = thread_of(2020, None, "9999-12-31", "N/A", "2021-02-30", 2021, length=2)
    assert thread.documents == ["0", "5"]
    assert "no 'when': 3 of 6 documents" in caplog.text
    assert "1 of 6 documents, such as '2021-02-30' in document '4'" in caplog.text


def test_fields_are_found_in_any_case_and_inside_others(thread_of):
    assert thread_of(2021, 2020, field="WHEN").documents == ["1", "0"]
    assert thread_of({"On": 2020}, {"on": 2021}, field="when.on").documents == ["0", "1"]


def test_a_wrong_field_is_explained(thread_of):
    with pytest.raises(InputError, match="'wehn'; the fields are date, id, text, title, when"):
        thread_of(2020, 2021, field="wehn")
    with pytest.raises(InputError, match="'when' holds no dates: 'soon' in document"):
        thread_of("soon", "soon")
