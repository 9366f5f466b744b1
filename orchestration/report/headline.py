"""The first sentence of a reply: the answer itself, complete enough for a notification."""

from datetime import datetime

from config.knowledge import MODEM, Knowledge
from orchestration.report.wording import Wording, code, day, listed, sentence, some_names
from tools.analysis.result import Result, ResultRow
from tools.query.model import EVENTS, LINES, TIME_BUCKETS, Query, View


class Headline:
    def __init__(self, query: Query, result: Result, knowledge: Knowledge) -> None:
        self._query = query
        self._result = result
        self._types = knowledge.entities
        self._words = Wording(knowledge)
        self._subject = query.subject or MODEM
        self._where = self._words.where(query.scopes)

    def __str__(self) -> str:
        query = self._query
        if not query.subject:
            return sentence(self._events())
        if query.view in (View.RANK, View.BREAKDOWN):
            return sentence(self._table())
        return sentence(self._wiring() if query.is_topology else self._entities())

    def _having(self) -> str:
        return listed(self._words.threshold(t) + " in one period" * bool(t.windows) for t in self._query.thresholds)

    def _among(self) -> str:
        query = self._query
        return (
            f", among {self._words.noun(query.thresholds_per or MODEM)} with {self._having()}"
            if query.thresholds
            else ""
        )

    def _events(self) -> str:
        query, words, matched = self._query, self._words, self._result.matched
        assert matched
        counts_lines = query.view is View.LINES or query.measure == LINES
        number = matched.lines if counts_lines else matched.events
        what = words.events(query.lines, number, LINES if counts_lines else EVENTS)
        text = f"{number:,} {what}{self._where}{self._among()}"
        if matched.lines != matched.events:
            other = words.number_of(matched.events, EVENTS) if counts_lines else words.number_of(matched.lines, LINES)
            text += f" ({other}, as some lines carry a repeat count)"
        is_one_modem = any(s.entity_type == MODEM and len(s.values) == 1 and not s.excluded for s in query.scopes)
        if (
            (query.lines.kinds or query.lines.event_ids)
            and matched.modems
            and not is_one_modem
            and not self._result.modems_followed
        ):
            text += f", from {words.number_of(matched.modems, MODEM)}"
        return text

    def _names(self) -> str:
        result = self._result
        if self._query.view is not View.LIST or not result.total:
            return ""
        return ": " + some_names([row[self._subject] for row in result.rows], result.total)

    def _entities(self) -> str:
        query, words = self._query, self._words
        what = (
            f"had {words.events(query.lines)}"
            if query.lines
            else "appear" + "s" * (self._result.total == 1) + " in the logs"
        )
        if query.thresholds:
            through = (
                "" if query.thresholds_per == self._subject else f"{words.noun(query.thresholds_per or MODEM)} with "
            )
            what = f"{what}{self._among()}" if query.lines else f"had {through}{self._having()}"
        where = self._where.replace(" for the ", " among the ") + "," * ("," in self._where)
        return f"{words.number_of(self._result.total, self._subject)}{where} {what}{self._names()}"

    def _wiring(self) -> str:
        query, words, total = self._query, self._words, self._result.total
        found = words.number_of(total, self._subject)
        if not query.scopes:
            return f"{found} in the logs{self._names()}"
        if not total:
            named = listed(words.scope(scope) for scope in query.scopes if not scope.excluded) or "the rest"
            return f"the logs link no {words.noun(self._subject, 1)} to {named}"
        start, subject = query.scopes[0], self._types[self._subject]
        if len(query.scopes) > 1 or start.excluded or subject.level is None:
            return f"{found}{self._where}{self._names()}"
        is_upward = (self._types[start.entity_type].level or 0) < subject.level
        if query.view is View.LIST and total == 1:
            found = f"{subject.label} {code(self._result.rows[0][self._subject])}"
        one = len(start.values) == 1
        relation = (
            "on" if subject.is_place else "the address of" if self._types[start.entity_type].one_per_modem else "behind"
        )
        verb = f"{'is' if one else 'are'} {relation}" if is_upward else "has" if one else "have"
        return f"{words.scope(start)} {verb} {found}{self._names() if total > 1 else ''}"

    def _row_name(self, row: ResultRow) -> str:
        if self._subject in TIME_BUCKETS:
            start = datetime.fromisoformat(str(row["time"]))
            return day(start) if self._subject == "day" else f"the hour from {day(start)} {start:%H:%M}"
        if self._subject in self._types:
            return f"{self._types[self._subject].label} {code(row[self._subject])}"
        return self._words.kind(str(row["kind"])) if self._subject == "kind" else str(row[self._subject])

    def _table(self) -> str:
        query, result, words = self._query, self._result, self._words
        tallied = self._tallied()
        if not result.rows:
            unplaced = f" that the logs tie to any {words.noun(self._subject, 1)}" if result.unattributed else ""
            return f"there are no {tallied}{unplaced}"
        most, top = ("fewest", "bottom") if query.order == "ascending" else ("most", "top")
        if query.view is View.RANK and len(result.rows) == 1:
            return f"{most} {tallied}: {self._leader()}"
        if query.view is View.RANK:
            return f"{top} {words.number_of(len(result.rows), self._subject)} by {tallied}. First is {self._leader()}"
        if result.total == len(result.rows) and (query.measure in (EVENTS, LINES) or query.is_topology):
            tallied = f"{sum(map(_count, result.rows)) + result.unattributed:,} {tallied}"
        return f"{tallied}, across {words.number_of(result.total, self._subject)}. {most.title()}: {self._leader()}"

    def _tallied(self) -> str:
        query, words = self._query, self._words
        if query.measure in (EVENTS, LINES):
            what = words.events(query.lines, unit=query.measure)
        else:
            what = words.noun(query.measure) + (f" with {words.events(query.lines)}" if query.lines else "")
        return what + self._where + self._among()

    def _leader(self) -> str:
        rows = self._result.rows
        first = (min if self._query.order == "ascending" else max)(rows, key=_count)
        ties = sum(_count(row) == _count(first) for row in rows) - 1
        ties += self._result.tied_but_cut if _count(rows[-1]) == _count(first) else 0
        return f"{self._row_name(first)}, with {_count(first):,}" + (f" (tied with {ties:,} more)" if ties else "")


def _count(row: ResultRow) -> int:
    return int(row["count"] or 0)
