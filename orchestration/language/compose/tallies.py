"""The outputs that add things up: counts, rankings and breakdowns."""

from config.knowledge import MODEM
from orchestration.language.compose.clues import OVER_TIME, Clues, counted_column, lists_things, number_of
from orchestration.language.compose.incidents import is_of_incidents
from orchestration.language.compose.readings import is_of_readings
from orchestration.language.compose.sentence import Sentence
from orchestration.language.grammar.times.lengths import UNITS
from orchestration.language.problems import Choice, unclear
from orchestration.language.spans import Span, having
from tools.query.keys import FIELD, KIND, LABEL, OF_EVERY_LINE, READING, SEVERITY, TIME, bucket, is_entity, is_of_modem
from tools.query.model import (
    INCIDENTS,
    LINES,
    Aggregate,
    Count,
    Diagnosis,
    Distinct,
    Form,
    Measure,
    Per,
    Predicate,
    Rate,
    Select,
    Share,
    column_of,
    form_of,
    values_of,
)


def count(clues: Clues) -> Select:
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    asking = sentence.first("count") or 0
    hows = [i for i, span in enumerate(sentence.spans) if span.role == "count" and span.words.startswith("how")]
    is_a_pair = len(hows) > 1 and sentence.role(hows[-1] - 1) == "and" and len(sentence.states) < 2
    if is_a_pair or len({nouns.head(index) for index in hows} - {None}) > 1:
        raise unclear("That is two questions in one. Ask them one at a time, or ask for a count “by kind”.")
    if "occurrences" in sentence.values("count") or (clues.tally.unit == INCIDENTS and nouns.led_by("count") is None):
        return Select(measure=clues.tally)
    head = _counted(clues, asking)
    if head is not None and nouns.get(head) in (KIND, SEVERITY) and sentence.role(head + 1) in ("is", "event"):
        nouns.take(head)  # "count severity=debug"
    if head in nouns:
        return number_of(nouns.take(head) or MODEM)
    if base and sentence.has("those") and _narrows_the_lines(clues):
        return Select(measure=base.measure or Count(LINES))
    if "size" in sentence.values("count") or (
        head is not None and clues.is_predicate(asking, head) and sentence.role(head + 1) not in ("lines", "logs")
    ):
        return number_of(clues.earlier_things)
    is_after_an_incident = form_of(base) in (Diagnosis.INCIDENTS, Diagnosis.IN_COMMON) and sentence.has(
        "affected", "trait"
    )
    if head is None and (sentence.states or (sentence.labels and not base) or is_after_an_incident):
        return number_of(MODEM)
    if head is None and form_of(base) is Diagnosis.INCIDENTS:
        asked = ("how many modems were hit?", "how many modems are not back?", "how many faults?")
        raise unclear(
            "How many what?", *(Choice(label=one.removeprefix("how many ")[:-1], question=one) for one in asked)
        )
    if head is not None or not base or (clues.found_a_source and sentence.has("time")):
        return Select(measure=clues.tally)
    if lists_things(base) and not sentence.has("it", "row"):
        return number_of(counted_column(base) or MODEM)
    if isinstance(base, Select) and base.is_ranked and base.limit == 1 and not sentence.has("it", "row", "identifier"):
        return base  # the answer gave the number
    if isinstance(base, Select) and base.form is Form.NUMBER and sentence.has("switch") and sentence.has("identifier"):
        return base  # "and on X? just the number"
    is_of_a_field = isinstance(base.measure, Aggregate) and base.measure.column.startswith(FIELD)
    if base.measure and is_of_a_field and "total" in sentence.spans[asking].words:
        return Select(measure=base.measure.but(function="sum"))  # after a field's mean, "and the total?"
    is_a_total = isinstance(base.measure, Aggregate) and base.measure.function == "sum"
    is_a_total |= isinstance(base.measure, Distinct)
    return Select(measure=base.measure if is_a_total else Count(base.unit))


def _narrows_the_lines(clues: Clues) -> bool:
    """After lines, "how many of those have Reason X?" counts lines, where "... had a T4?" counts modems."""
    base, events = clues.base, [item.span.value for item in clues.sentence.items("event")]
    if not (isinstance(base, Select) and events) or base.group_by:
        return False
    was_of_lines = base.form is Form.LINES or base.measure in (Count(), Count(LINES))
    return was_of_lines and all(event and (column_of(event) or "").startswith(FIELD) for event in events)


def _counted(clues: Clues, asking: int) -> int | None:
    sentence, nouns = clues.sentence, clues.nouns
    is_afterword = not sentence.spans[asking].words.startswith("how") and not sentence.spans[asking].words.endswith(
        "of"
    )
    if is_afterword and (asking - 1 in nouns or sentence.role(asking - 1) in ("event", "logs", "lines")):
        return asking - 1  # "modem count", "T3 count"
    head = nouns.head(asking)
    if head is None or (nouns and clues.is_predicate(asking, head)):
        head = nouns.head()  # "of the modems on X, how many had T3s?"
        if head in nouns and sentence.states and not sentence.spans[head or 0].plural and nouns[head or 0] != MODEM:
            return None  # "node check, how many up?"
        if head is not None and head in nouns and not sentence.spans[head].plural and sentence.role(head - 1) == "the":
            return nouns.head(head)  # "did the modem have T3s? how many?"
    return head


def ranking(clues: Clues, measure: Measure | None = None) -> Select:
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    if not measure and (counted := nouns.take(_ranked_by(clues))):
        measure = Distinct(counted)
    subject, is_one = _ranked(clues)
    within = nouns.take_groupings()  # "the worst modem on each node"
    names_no_tally = not sentence.has("event", "logs", "lines", "offender")
    is_by_size = sentence.says("rank", "biggest", "largest", "smallest") and is_entity(subject)
    is_by_fleet = subject.startswith(LABEL) and not base and sentence.values("rank") <= {None, "common", "fewest"}
    if not measure and names_no_tally and (is_by_size or is_by_fleet) and subject != MODEM:
        measure = Distinct(MODEM)
    if not measure and names_no_tally and sentence.states and subject != MODEM:
        measure = Distinct(MODEM)
    is_restyled = sentence.values("rank") & {"worst", "busiest"} and not isinstance(base and base.measure, Distinct)
    if not measure and base and not sentence.items("event") and not (is_restyled or sentence.has("logs", "lines")):
        earlier = clues.earlier_measure(subject)
        measure = earlier if clues.earlier_entity or not isinstance(earlier, Count) else None
    is_the_same_question = sentence.role(0) in ("and", "switch") and not sentence.has("who", "offender")
    is_the_same_question &= subject not in sentence.values("noun")
    keeps_its_length = base and form_of(base) is Form.RANKING and (base.limit != 1 or is_the_same_question)
    limit = base.limit if base and keeps_its_length else None
    is_one |= any(not word.plural for word in having(sentence.spans, "offender")) and not sentence.has("number")
    only_resizes = sentence.says("rank", "top") and not sentence.has("noun", "event", "by", "who", "offender")
    order = base.order if base and form_of(base) is Form.RANKING and only_resizes else "descending"
    return Select(
        group_by=(*within, subject),
        measure=clues.tally if not measure or (isinstance(measure, Rate) and not sentence.has("rate")) else measure,
        is_ranked=True,
        limit=1 if is_one and "table" not in sentence.values("rank") else limit,
        order="ascending" if "fewest" in sentence.values("rank") else order,
    )


def _ranked(clues: Clues) -> tuple[str, bool]:
    """What is ranked, and whether only the first is wanted."""
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    index = nouns.led_by("which", "rank")
    candidates = [i for i in nouns if sentence.led_by(i) != "per" or not sentence.has("who", "offender")]
    index = min(candidates, default=None) if index is None else index
    if index is not None:
        is_one = not sentence.spans[index].plural and sentence.role(index - 1) not in ("by", "per")
        is_one_of = sentence.role(sentence.before(index, "the", "speaker", "all", "identifier", "those")) == "of"
        return nouns.take(index) or MODEM, is_one or (is_one_of and _is_singular_verb(sentence))
    if kinds := _ranked_kinds(clues):
        return KIND, not kinds.plural
    subject = base.subject if base and not sentence.has("who") else None
    return subject or MODEM, _asks_for_one(clues)


def _is_singular_verb(sentence: Sentence) -> bool:
    """ "which of the nodes has ..." asks for one."""
    return sentence.has("which") and not sentence.says("has", "have") and not sentence.says("is", "are", "were")


def _ranked_by(clues: Clues) -> int | None:
    """The noun in "the node with the most modems" and "nodes by modems affected"."""
    sentence, nouns = clues.sentence, clues.nouns
    for index in reversed(nouns):
        lead = sentence.spans[sentence.before(index, "count", "of", "the", "affected", "event", "trait")]
        is_most = lead.role == "rank" and lead.value in ("most", "fewest")
        is_most |= lead.role == "for" and nouns[index] == MODEM and _ranks_by_nothing(sentence)
        is_a_number_of = is_most or sentence.has("count", "affected")
        has_other_subject = min(nouns) < index or (is_a_number_of and clues.earlier_entity not in (None, nouns[index]))
        is_a_group = lead.role == "by" and not sentence.spans[index].plural and not sentence.has("count", "affected")
        if (
            (is_most or lead.role == "by")
            and has_other_subject
            and not is_a_group
            and not nouns[index].startswith(TIME)
        ):
            return index
    return None


def _ranks_by_nothing(sentence: Sentence) -> bool:
    """ "The top node for business subs" has the most of them."""
    return sentence.values("rank") == {None} and not sentence.has("event", "logs", "lines", "by", "offender")


def _ranked_kinds(clues: Clues) -> Span | None:
    """The word that asks for kinds to be ranked, as in "the most common fault"."""
    sentence = clues.sentence
    if sentence.has("offender", "who", "which_one"):
        return None
    general = [item.index for item in sentence.items("event") if _is_general(item.span.value)]
    general += [index for index, span in enumerate(sentence.spans) if span.role == "logs"]
    is_common = "common" in sentence.values("rank")
    for index in sorted(general):
        lead = sentence.led_by(index)
        is_subject = lead == "which" and sentence.role(index - 1) != "has"
        if is_common or is_subject or (lead == "rank" and sentence.values("rank") == {None}):
            return sentence.spans[index]
    return None


def _is_general(event: Predicate | None) -> bool:
    return event is not None and column_of(event) in (KIND, SEVERITY) and len(values_of(KIND, [event])) != 1


def _asks_for_one(clues: Clues) -> bool:
    sentence = clues.sentence
    if sentence.says("is", "are", "were") or sentence.says("has", "have") or sentence.says("those", "ones"):
        return False
    offenders = having(sentence.spans, "offender")
    return (
        not offenders[0].plural
        if offenders
        else sentence.has("who", "which_one", "one") or sentence.says("which", "which", "what")
    )


def breakdown(clues: Clues, measure: Measure | None = None) -> Select:
    sentence, nouns, base = clues.sentence, clues.nouns, clues.base
    groups = _split_by(clues)
    if base and form_of(base) is Form.TABLE and sentence.has("add", "also") and not sentence.has("switch"):
        groups = tuple(dict.fromkeys(base.group_by + groups))  # "and by vendor too"
    swaps_ranked = not sentence.has("split", "count", "per") and len(groups) == 1 and is_of_modem(groups[0])
    if isinstance(base, Select) and base.is_ranked and is_of_modem(base.subject) and swaps_ranked and not measure:
        return base.but(group_by=groups, columns=())  # "by pod instead"
    if (
        isinstance(base, Select)
        and isinstance(base.measure, Per)
        and not measure
        and _is_finer(groups, base.measure, clues)
    ):
        return base.but(measure=base.measure.but(per=groups[0]))  # after a mean per node, "per modem"
    head = nouns.head()
    counted = nouns.get(-1 if head is None else head, TIME)
    is_crossed = head in nouns and not (is_entity(counted) or sentence.spans[head or 0].plural or len(groups) > 1)
    if not measure and is_crossed and "values" not in sentence.spans[head or 0].uses and not _is_counted(head, clues):
        groups = (nouns.take(head) or "", *groups)  # "Reason by pod"
    elif not measure and counted not in OF_EVERY_LINE and not counted.startswith(TIME):
        measure = Distinct(nouns.take(head) or MODEM)
    elif not measure and MODEM in sentence.values("those") and base and is_of_incidents(base):
        measure = Distinct(MODEM)
    opens_with_events = sentence.role(0) == "event" and sentence.spans[0].plural and not sentence.has("switch", "only")
    with_counts = any("count" in span.words for span in having(sentence.spans, "split"))
    names_its_tally = opens_with_events or (sentence.items("event") and (sentence.has("count") or with_counts))
    if not (measure or names_its_tally or sentence.has("logs", "lines")):
        measure = clues.earlier_measure(*groups)
        measure = measure.of if isinstance(measure, Rate) and not sentence.has("switch") else measure
    names_no_tally = not sentence.has("event", "logs", "lines", "time") and not base
    is_of_labels = sentence.labels or any(group.startswith((LABEL, READING)) for group in groups)
    was_of_states = isinstance(base, Select) and not measure and not base.lines and is_of_readings(base)
    is_of_states = (sentence.states or was_of_states) and not sentence.has("event", "logs", "lines")
    if (not measure and names_no_tally and is_of_labels) or (
        is_of_states and not isinstance(measure, Aggregate | Share)
    ):
        measure = Distinct(MODEM)  # "vendor breakdown"
    return Select(group_by=groups, measure=measure or clues.tally)


def _is_finer(groups: tuple[str, ...], average: Per, clues: Clues) -> bool:
    types = clues.knowledge.entities
    if len(groups) != 1 or not {groups[0], average.per} <= types.keys():
        return False
    return (types[groups[0]].level or 0) < (types[average.per].level or 0)


def _is_counted(noun: int | None, clues: Clues) -> bool:
    return noun is not None and "count" in (clues.sentence.led_by(noun), clues.sentence.role(noun + 1))


def _split_by(clues: Clues) -> tuple[str, ...]:
    sentence, nouns = clues.sentence, clues.nouns
    groups = list(nouns.take_groupings())
    if sentence.has("periodic") and not any(group.startswith(TIME) for group in groups):
        unit = next(filter(None, sentence.values("periodic")), None)
        groups += (
            [bucket(UNITS[unit])] if unit else [OVER_TIME] * (not groups or sentence.says("periodic", "over time"))
        )
    if (compared := _compared(clues)) and (not groups or "versus" in sentence.values("per")):
        groups.append(compared)
    return tuple(dict.fromkeys(groups)) or _unled(clues)


def _compared(clues: Clues) -> str | None:
    """The column in "A versus B", and in "on A and B, for each"."""
    sentence = clues.sentence
    columns = [
        column_of(item.span.value) for item in (*sentence.wanted("trait"), *sentence.wanted("event")) if item.span.value
    ]
    twice = [column for column in columns if columns.count(column) > 1 and column != "raw"]
    if not (sentence.has("per") or (twice and sentence.has("split"))) or any(
        not is_entity(noun) for noun in clues.nouns.values()
    ):
        return None
    if twice and len(sentence.wanted("identifier")) < 2:
        return twice[0]
    return clues.scope_types[0] if sentence.has("identifier") and clues.scope_types else None


def _unled(clues: Clues) -> tuple[str, ...]:
    """No "by" says which: "severity breakdown", "cross tab of Role and pod"."""
    sentence, nouns = clues.sentence, clues.nouns
    plain = [index for index, noun in nouns.items() if not is_entity(noun) or not sentence.spans[index].plural]
    is_crossed = len(plain) == 2 and sentence.role(plain[1] - 1) in ("and", "versus", "per", "times")
    chosen = plain if is_crossed else [index for index in plain if not is_entity(nouns[index])][:1]
    if chosen:
        return tuple(nouns.take(index) or "" for index in chosen)
    if not sentence.has("per") and (nouns or not sentence.values("noun")):
        keeps_its_rows = sentence.has("sorted") or any("count" in s.words for s in having(sentence.spans, "split"))
        return (
            nouns.take((keeps_its_rows and nouns.led_by("which")) or max(nouns, default=None))
            or (clues.base.subject if clues.base and keeps_its_rows else None)
            or KIND,
        )
    if pointed := sentence.values("those") - {None}:  # "for each of those nodes"
        return (str(pointed.pop()),)
    if (named := nouns.led_by("which", "it", "those")) is not None:  # "on which nodes? counts for each"
        return (nouns.pop(named),)
    if clues.base and clues.base.group_by and (subject := clues.base.subject):
        return (subject,)
    raise unclear("For each what? Try “by RPD”, “by kind” or “per day”.")
