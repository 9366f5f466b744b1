"""Strategies for any Answer at all, with text that tries to ping, link, format and calculate."""

from datetime import UTC, datetime, timedelta

from hypothesis import strategies as st

from orchestration.answer import Answer, Chart, Section
from tools.query.keys import BY_HOUR
from tools.query.model import Count, Diagnose, Diagnosis, Select

PIECES = ["<!channel>", "<@U0COLLEAGUE>", "@here", "http://a.test", "=1+1", ". A", "📡", *'*`&< \n\r\txé\x1b;,"-$_\\^']
short_texts = st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
texts = short_texts | st.builds(lambda text, times: text * times, short_texts, st.sampled_from([10, 100, 1000]))


def some(strategy, *repeats):
    """A few values, and at times the same few many times over."""
    return st.builds(lambda items, times: items * times, st.lists(strategy, max_size=3), st.sampled_from([1, *repeats]))


@st.composite
def charts(draw):
    size, step = draw(st.sampled_from([1, 2, 25, 300])), draw(st.sampled_from([5, 60, 1440]))
    start = datetime(2026, 10, 31, tzinfo=UTC)
    values = st.lists(st.integers(0, 10**7), min_size=1, max_size=3).map(lambda few: (few * size)[:size])
    return Chart(
        title=draw(texts),
        zone=draw(st.sampled_from(["UTC", "America/New_York", "Asia/Kathmandu"])),
        times=[start + timedelta(minutes=step * index) for index in range(size)],
        series=draw(st.dictionaries(short_texts, values, max_size=3)),
        references=draw(st.dictionaries(short_texts, values, max_size=1)),
        marks=draw(st.dictionaries(short_texts, st.just(start + timedelta(hours=3)), max_size=1)),
    )


@st.composite
def answers(draw):
    keys = st.sampled_from(["cm_mac", "severity", "count", "message", "time", "per_modem", "raw", "marked"])
    columns = draw(st.dictionaries(keys, short_texts))
    cell = st.none() | st.integers(0, 10**9) | st.floats(0, 10**6) | st.just("2026-11-01T01:30:00-05:00") | texts
    rows = draw(some(st.fixed_dictionaries(dict.fromkeys(columns, cell)), 20)) if columns else []
    queries = st.builds(Diagnose, name=st.sampled_from(Diagnosis)) | st.builds(
        Select,
        group_by=st.sampled_from([(), ("cm_mac",), (BY_HOUR,)]),
        measure=st.sampled_from([None, Count()]),
        is_ranked=st.booleans(),
        limit=st.sampled_from([None, 50]),
    )
    sentences = ("headline", "truncation", "insight", "origin", "reading", "freshness", "planner_note")
    long_one = draw(st.sampled_from(sentences))
    return Answer(
        status=draw(st.sampled_from(["answered", "answered", "clarify", "declined", "not_found", "failed"])),
        columns=columns,
        rows=rows,
        total=len(rows) * draw(st.sampled_from([1, 100])),
        rows_shown=min(len(rows), 50),
        export=draw(st.booleans()),
        sections=draw(some(st.builds(Section, title=short_texts, lines=some(texts, 10)), 15)),
        chart=draw(st.none() | charts()),
        interpretation=draw(st.none() | queries),
        **{name: draw(texts if name == long_one else short_texts) for name in sentences},
        **{name: draw(some(texts)) for name in ("examples", "notes")},
        choices=draw(some(short_texts, 5) | st.lists(texts, max_size=2)),
    )
