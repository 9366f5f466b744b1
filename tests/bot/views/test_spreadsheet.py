import csv
import io

import pytest
from hypothesis import example, given

from bot.views.spreadsheet import as_csv
from orchestration.answer import Answer
from tests.support.answers import texts


def opened(rows, delimiter=","):
    content = as_csv(Answer(status="answered", headline="", rows=rows))
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=delimiter))


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@given(text=texts)
@example(text='ranging;=HYPERLINK("http://a.test")')
@example(text='ranging;"@SUM(1)')
@example(text="\t-2+3")
def test_no_cell_is_a_formula_whatever_the_spreadsheet_splits_at(delimiter, text):
    rows = opened([{text: text, "message": text}], delimiter)
    assert not [cell for row in rows for cell in row if cell.lstrip().startswith(("=", "+", "-", "@"))]


def test_ordinary_cells_come_back_as_they_were():
    text = 'T3 time-out;CM-VER=3.1; said "é", twice'
    assert opened([{"raw": text, "count": 1200, "cm_mac": None}]) == [["raw", "count", "cm_mac"], [text, "1200", ""]]


def test_a_time_is_one_that_a_spreadsheet_reads_with_its_offset_beside_it():
    times = ["2026-11-01T01:30:00.250000-04:00", "2026-11-01T01:30:00-05:00", None]
    assert opened([{"time": time} for time in times]) == [
        ["time", "utc_offset"],
        ["2026-11-01 01:30:00", "UTC-04:00"],
        ["2026-11-01 01:30:00", "UTC-05:00"],
        ["", ""],
    ]
