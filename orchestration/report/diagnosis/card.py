"""The modem card in words: the verdict, its evidence, a timeline, and where the modem is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from zoneinfo import ZoneInfo

from config.knowledge import MODEM
from orchestration.answer import Answer, CardVerdict, Chart, Section
from orchestration.report import figures
from orchestration.report.caveats import caveats_of_finding
from orchestration.report.charts import bucket_start, chart_of
from orchestration.report.figures import amount, by_kind, span
from orchestration.report.plain import plain_sentence
from orchestration.report.wording import Wording, capitalised, code, counted, listed, minute, some_names
from tools.diagnosis.card import Card, Episode
from tools.diagnosis.neighbours import FEWEST_NEIGHBOURS
from tools.diagnosis.periods import HOUR, Period
from tools.query.keys import BY_HOUR
from tools.query.model import Diagnose, Query
from tools.query.values import MAX_ROWS, ResultRow
from tools.store.dataset import Dataset
from tools.store.history import Activity

_EPISODES_SHOWN, _LARGEST_SHOWN = 6, 2
_FEWEST_CHARTED = 8
_MOST_CHOICES = 5
_LARGEST_NODE = 1000  # modems
_FINDINGS = {
    "customer": "probably the customer's drop or home. The rest of {place} did not share its trouble",
    "plant": "probably the plant. Others on {burst_place} were in trouble at the same time",
    "both": "probably both the plant ({burst_place}) and the customer's drop or home",
    "small_group": "I can't tell customer from plant. A few others on {place} share its trouble",
}
_VERDICTS: dict[str, CardVerdict] = {"customer": "home", "plant": "plant", "both": "both"}
_NEXT_STEPS = {
    "customer": "check the drop, the splitters and the wiring in the home.",
    "plant": "look at the plant before sending anyone to this address.",
    "both": "repair the plant, then check this drop and home as well.",
    "small_group": "check whether they share a tap or an amplifier.",
}


def card_answer(query: Diagnose, card: Card, data: Dataset) -> Answer:
    words = Wording(data.catalogue, query.zone)
    if len(card.modems) != 1:
        return _no_card(query, card.modems, words)
    ran = card.query
    sections = [
        Section(title="Evidence", lines=list(_evidence(card, words))),
        Section(title="Timeline", lines=list(_timeline(card, words))),
        Section(title="Where it is", lines=list(_wiring(card, words, data))),
    ]
    followed = [scope for scope in query.scopes if data.knowledge.entities[scope.column].is_behind_modem]
    notes = [f"{capitalised(words.scope(scope))} leads to this modem." for scope in followed if not scope.excluded]
    if card.place and card.place.neighbours > _LARGEST_NODE:
        notes.append("The logs don't give its node, so trouble on one node could be lost among so many neighbours.")
    return Answer(
        status="answered",
        headline=_headline(card, words),
        verdict=_verdict(card),
        rows=[_row(card, episode) for episode in card.episodes[-MAX_ROWS:]],
        total=len(card.episodes),
        sections=[section for section in sections if section.lines],
        chart=_chart(card, data),
        notes=[*notes, *caveats_of_finding(ran, data, found=card.kinds.total(), undated=card.undated)],
        reading=plain_sentence(ran, words),
        interpretation=ran,
    )


def _no_card(query: Query, modems: Sequence[str], words: Wording) -> Answer:
    named = listed(words.scope(scope) for scope in query.scopes if not scope.excluded)
    if named and not modems:
        return Answer(status="not_found", headline=f"The logs link no modem to {named}.")
    return Answer(
        status="clarify",
        headline="A card is about one modem. Which one?" + f" That is {len(modems):,} of them." * bool(modems),
        examples=[f"how is {modem} doing?" for modem in modems[:_MOST_CHOICES]],
    )


def _verdict(card: Card) -> CardVerdict:
    """As the headline has it: silence after trouble nearby is not health."""
    if card.standing.verdict in ("quiet", "ordinary"):
        return "unclear" if card.silent_since_burst else "healthy"
    return _VERDICTS.get(card.standing.verdict, "unclear")


def _headline(card: Card, words: Wording) -> str:
    query, standing, total, zone = card.query, card.standing, card.kinds.total(), card.query.zone
    modem, faults = f"Modem {code(card.modems[0])}", f"{total:,} {words.events(query.lines, total)}{_when(query)}"
    place = figures.name_of(card.place.entity_type, card.place.name, words) if card.place else ""
    burst_place = figures.name_of(card.place.entity_type, card.shared_in, words) if card.place else ""
    if card.silent_since_burst and standing.verdict in ("quiet", "ordinary"):
        return f"{modem}: I can't tell. It has been silent since trouble on {place}, and an offline modem logs nothing."
    if not total:
        heard = f"It was last heard from {minute(card.last_seen, zone)}" if card.last_seen else ""
        return f"{modem} logged no {words.events(query.lines)}{_when(query)}. {heard or 'It has no line with a time'}."
    if standing.verdict == "ordinary":
        burst = f" It shared in trouble there around {minute(card.shared[-1].first, zone)}." if card.shared else ""
        return f"{modem} is much like its neighbours on {place}: {faults}.{burst}"
    worst = max(card.episodes, key=lambda e: (not e.is_registration, e.kinds.total(), e.start), default=None)
    if worst and worst.kinds.total() > 2:
        faults += f", at worst around {minute(worst.start, zone)}"
    finding = _FINDINGS.get(standing.verdict, "I can't tell customer from plant")
    return f"{modem}: {finding.format(place=place, burst_place=burst_place)}. It had {faults}."


def _when(query: Query) -> str:
    if len(query.windows) != 1 or not (start := query.windows[0].start) or not (end := query.windows[0].end):
        return " in those periods" * bool(query.windows)
    return f" in {figures.duration(Period(start, end).length)}"


def _evidence(card: Card, words: Wording) -> Iterator[str]:
    standing, zone = card.standing, card.query.zone
    if card.kinds:
        yield f"{capitalised(by_kind(card.kinds, words))}."
    if card.kinds and not card.query.windows:
        yield "Its lines have no times, so they can't be matched with other modems'."
    elif card.kinds and not card.place:
        yield f"The logs show fewer than {FEWEST_NEIGHBOURS} other modems in any place with it."
    if card.place and standing.shared:
        crowds = {episode.neighbours for episode in card.episodes} - {0}
        crowd = "up to " * (len(crowds) > 1) + counted(max(crowds), "neighbour")
        yield f"{standing.shared:,} came while {crowd} were in trouble too."
    if card.place and standing.alone:
        yield (
            f"{standing.alone:,} came while the neighbourhood was calm. Of its {card.place.neighbours:,} neighbours, "
            f"the median one had {amount(standing.typical)}."
        )
    if standing.companions:
        yield f"In trouble at the same times: {some_names(standing.companions)}."
    if burst := card.silent_since_burst:
        midway = minute(burst.start + burst.length / 2, zone)
        yield f"Nothing has come from it since its neighbours' trouble around {midway}."
    if step := _NEXT_STEPS.get(standing.verdict):
        yield f"Next: {step}"


def _timeline(card: Card, words: Wording) -> Iterator[str]:
    """The largest episodes and the latest, in order."""
    numbered = list(enumerate(card.episodes))
    largest = sorted(numbered, key=lambda pair: -pair[1].kinds.total())[:_LARGEST_SHOWN]
    registration = [pair for pair in numbered if pair[1].is_registration][-1:]
    shown = sorted(list(dict([*largest, *registration, *reversed(numbered)]).items())[:_EPISODES_SHOWN])
    for _, episode in shown:
        events = episode.kinds.total()
        what = "registered" + f" {events:,} times" * (events > 1) if episode.is_registration else ""
        crowd = f", with {counted(episode.neighbours, 'neighbour')}" if episode.neighbours else ""
        when = span(Period(episode.start, episode.end), card.query.zone)
        yield f"{when}: {what or by_kind(episode.kinds, words)}{crowd}"
    if hidden := len(numbered) - len(shown):
        yield f"Not shown: {counted(hidden, 'older entry', 'older entries')}"
    if card.last_seen:
        yield f"Last heard from {minute(card.last_seen, card.query.zone)}"


def _wiring(card: Card, words: Wording, data: Dataset) -> Iterator[str]:
    for is_place in (True, False):
        parts = [
            f"{words.noun(entity_type, len(names))} {some_names(names)}"
            for entity_type, names in card.wiring.items()
            if data.knowledge.entities[entity_type].is_place is is_place
        ]
        if parts:
            yield capitalised(", ".join(parts))
    for move in card.moves:
        yield f"It was on {code(move.earlier_parent)} before, last seen there {minute(move.last_seen, card.query.zone)}"


def _row(card: Card, episode: Episode) -> ResultRow:
    return {
        "time": figures.local_time(episode.start, card.query.zone),
        MODEM: card.modems[0],
        "kind": " ".join(kind for kind, _ in episode.kinds.most_common()),
        "count": episode.kinds.total(),
        "minutes": round((episode.end - episode.start).total_seconds() / 60),
        "neighbours": episode.neighbours,
    }


def _chart(card: Card, data: Dataset) -> Chart | None:
    def hourly(items: Sequence[Activity]) -> Counter[int]:
        tallies: Counter[int] = Counter()
        for item in items:
            tallies[int(bucket_start(item.first, HOUR, ZoneInfo(card.query.zone)).timestamp())] += item.events
        return tallies

    every, shared = hourly([*card.alone, *card.shared]), hourly(card.shared)
    chart = chart_of(card.query, BY_HOUR, every, data) if every.total() >= _FEWEST_CHARTED else None
    if chart and shared:
        starts = [int(time.timestamp()) for time in chart.times]
        alone = every - shared
        chart.series = {"alone": [alone[s] for s in starts], "with its neighbours": [shared[s] for s in starts]}
    return chart
