"""Questions that compose into a Query, but not into the one that they mean."""

from datetime import timedelta

from config.knowledge import Knowledge
from orchestration.language.compose.sentence import Item, Sentence
from orchestration.language.compose.shape import OVER_TIME
from orchestration.language.problems import unclear
from tools.query.model import TIME_BUCKETS, Query, View


def check_answerable(query: Query, sentence: Sentence, knowledge: Knowledge) -> None:
    is_paired = any(
        "event" in item.between and {"and", "or"} & set(item.between) for item in sentence.wanted("identifier")
    )
    if is_paired and len(sentence.items("event")) > 1:
        raise unclear("That asks about different events in different places. Can you ask about each in turn?")
    only = query.scopes[0] if len(query.scopes) == 1 else None
    if (
        query.is_topology
        and only
        and only.entity_type == query.subject
        and not (only.excluded or only.from_last_answer)
    ):
        raise unclear(
            f"What would you like to know about {knowledge.entities[only.entity_type].label} `{only.values[0]}`?"
        )
    if query.subject in (*TIME_BUCKETS, OVER_TIME) and sentence.has_threshold:
        raise unclear(
            "I can apply a threshold to a whole period, but not to each hour or day of it. Which period do you mean?"
        )
    if sentence.has_threshold and any(_is_any_such_stretch(item, sentence) for item in sentence.items("time")):
        raise unclear(
            "I can't look for bursts within any such stretch. If you mean the latest one, say “in the last …”."
        )
    for name in (query.subject if query.view in (View.RANK, View.BREAKDOWN) else None, query.measure):
        entity = knowledge.entities.get(name or "")
        if entity and entity.is_behind_modem and query.lines.kinds:
            raise unclear(f"Events are logged for modems, not for {entity.plural}. Ask about modems first.")


def _is_any_such_stretch(time: Item, sentence: Sentence) -> bool:
    """ "5 T3s in 10 minutes", as against "in the last 10 minutes" or "in 24h"."""
    stretch = time.span.value.first.stretch
    is_bare = sentence.role(time.index - 1) == "in" and not time.span.words.startswith(("last", "past", "prev", "this"))
    return bool(is_bare and stretch and stretch[1] - stretch[0] < timedelta(hours=12))
