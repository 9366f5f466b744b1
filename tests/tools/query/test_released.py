import pytest
from pydantic import BaseModel

from tools.query.model import AnyOf, Count, Diagnose, Diagnosis, Distinct, Having, Is, Matches, Rate, Select, of_kind
from tools.query.released import StoredQuery, StoredScope, as_released, from_released
from tools.query.values import NONE, SOME, Bounds

T3S = of_kind("t3_timeout")


class Saved(BaseModel):
    query: StoredQuery | None = None
    scope: StoredScope | None = None


def threshold(**bounds):
    return {"view": "list", "subject": "rpd", "thresholds_per": "rpd", "thresholds": [{"lines": {}, **bounds}]}


def having(bounds):
    return Select((Having("rpd", Count(), bounds),), group_by=("rpd",))


@pytest.mark.parametrize(
    ("stored", "query"),
    [
        ({"view": "count", "subject": "rpd", "lines": {"kinds": ["t3_timeout"]}}, Select(T3S, measure=Distinct("rpd"))),
        ({"view": "breakdown", "subject": "hour"}, Select(group_by=("time:3600",), measure=Count())),
        (
            {"view": "rank", "subject": "rpd", "per_modem": True},
            Select(group_by=("rpd",), measure=Rate(Count()), is_ranked=True),
        ),
        (
            {"view": "lines", "lines": {"without_event_ids": [7], "texts": ["a", "b"], "any_text": True}},
            Select((Is("event_id", ("7",), excluded=True), AnyOf((Matches("a"), Matches("b"))))),
        ),
        ({"view": "compare", "measure": "cm_mac"}, Diagnose(name=Diagnosis.COMPARE, measure=Distinct("cm_mac"))),
        (threshold(at_least=1), having(SOME)),
        (threshold(at_most=0), having(NONE)),
        (threshold(at_least=6, strict=True), having(Bounds(low=5, strict=True))),
        (threshold(at_most=19, strict=True), having(Bounds(high=20, strict=True))),
    ],
)
def test_a_released_query_is_read_and_written_back(stored, query):
    assert from_released(stored) == query
    written = as_released(query)
    assert "is_partial" not in written
    assert from_released({key: value for key, value in written.items() if key != "query"}) == query


@pytest.mark.parametrize(
    "query",
    [
        Select((*T3S, Is("field:Logger", ("dhcp",)))),
        Select((*T3S, Matches("a|b", is_regex=True))),
        Select(T3S, group_by=("rpd", "kind"), measure=Count()),
        Select(T3S, group_by=("time:900",), measure=Count()),
        Select(T3S, before=5),
    ],
)
def test_what_the_released_shape_cannot_hold_is_marked_and_kept(query):
    written = as_released(query)
    assert (written["is_partial"], written["lines"]["kinds"]) == (True, ["t3_timeout"])
    assert from_released(written) == query


def test_a_stored_query_is_read_in_either_shape_and_written_in_full():
    saved = Saved(query=threshold(at_least=1), scope={"entity_type": "rpd", "values": ["N1"]})
    assert (saved.query, saved.scope) == (having(SOME), Is("rpd", ("N1",)))
    assert Saved.model_validate_json(saved.model_dump_json(exclude_defaults=True)) == saved
