"""A sentence's nouns. Whatever decides the answer's shape takes the ones it uses; the rest must be scenery."""

from config.knowledge import MODEM, MODEM_IP
from orchestration.language.compose.sentence import Sentence
from orchestration.language.grammar.names import ANY_IP, LOOSE_NOUNS
from orchestration.language.roles import Role
from tools.query.catalogue import Catalogue
from tools.query.keys import is_of_modem
from tools.query.model import Form, Query, Select, column_of


class Nouns(dict[int, str]):
    """Columns, by their place in the sentence."""

    def __init__(self, sentence: Sentence, scope_types: list[str], catalogue: Catalogue) -> None:
        self._sentence = sentence
        self._scope_types = scope_types
        self._catalogue = catalogue
        self._types = catalogue.knowledge.entities
        self.all = sentence.places("noun")
        super().__init__(
            (index, self._resolved(span.value))
            for index, span in enumerate(sentence.spans)
            if span.role == "noun" and index not in sentence.counted_nouns and not self._is_modifier(index)
        )

    def take(self, index: int | None) -> str | None:
        return None if index is None else self.pop(index, None)

    def led_by(self, *roles: Role) -> int | None:
        return next((index for index in self if self._sentence.led_by(index, "it") in roles), None)

    def is_entity(self, index: int | None) -> bool:
        return index is not None and self.get(index) in self._types

    def groupings(self) -> list[int]:
        """As in "per node" and "by kind and day". "Logged by the modem" groups nothing."""
        sentence = self._sentence
        found: list[int] = []
        for index, noun in self.items():
            lead = sentence.role(sentence.before(index, "the", "of", "event", "wired", "trait", "it", "those"))
            is_agent = noun == MODEM and sentence.role(index - 1) == "the" and not sentence.has("split", "sorted")
            is_split_on = (
                sentence.has("split") and sentence.role(index - 1) == "on" and not sentence.spans[index].plural
            )
            is_chained = sentence.before(index, "and", "comma", "or", "versus") in found
            is_chained &= not (
                noun == MODEM and sentence.role(index + 1) in ("count", "split")
            )  # "by vendor modem counts"
            is_crossed = sentence.role(index + 1) == "by" and index + 2 in self and not sentence.spans[index].plural
            is_chained |= is_crossed and sentence.has("split") and noun != MODEM  # "a pod by vendor matrix"
            is_a_measure = lead == "by" and "amount" in sentence.spans[index].uses
            if (lead == "per" or (lead == "by" and not is_agent) or is_split_on or is_chained) and not is_a_measure:
                found.append(index)
        return found

    def take_groupings(self) -> tuple[str, ...]:
        return tuple(self.pop(index) for index in self.groupings())

    def grouping(self) -> int | None:
        return next(iter(self.groupings()), None)

    def amount(self) -> int | None:
        """A field of numbers that is to be added up or averaged."""
        sentence = self._sentence
        for index, noun in self.items():
            lead = sentence.spans[sentence.before(index, "of", "the")]
            is_measured = lead.role == "aggregate" or (lead.role, lead.value) == ("count", "sum")
            is_extreme = (
                lead.role == "rank" and sentence.spans[index].uses == {"values"} and not sentence.spans[index].plural
            )
            if "amount" in sentence.spans[index].uses or (
                (is_measured or is_extreme) and self._catalogue[noun].type == "number"
            ):
                return index
        return None

    def divisor(self, aggregate: int) -> int | None:
        """The noun in "average T3s per modem" and "the average modem"."""
        spans = self._sentence.spans
        if aggregate + 1 in self and not spans[aggregate + 1].plural and not self._sentence.has("per"):
            return aggregate + 1
        per = [index for index in self.groupings() if self._sentence.led_by(index) == "per"]
        return next(iter(per or self.groupings()), None)

    def beside(self, output: Select) -> list[int]:
        """Those to show with each row: "with their node", "and address"."""
        sentence, found = self._sentence, []
        for index, noun in self.items():
            before = sentence.before(index, "the", "those", "it", "possessive", "article", "per", "show")
            is_chained = sentence.role(before) in ("and", "comma") and (
                sentence.role(sentence.before(before, "comma")) in ("noun", "time", "identifier", "event", "trait")
                or not before
            )
            is_asked_for = sentence.role(before) in ("beside", "with", "add", "also") or is_chained
            is_of_a_modem = output.form is not Form.LINES and output.subject == MODEM and is_of_modem(noun)
            is_scenery = noun == MODEM and output.form is not Form.LINES
            is_wanted = noun == "raw" or (is_asked_for and not is_scenery) or (is_of_a_modem and bool(output.columns))
            found += [index] * is_wanted
        return found

    def head(self, after: int = -1) -> int | None:
        """The first thing that could be counted or listed: a noun, an event, or the logs."""
        sentence = self._sentence
        for index in range(after + 1, len(sentence.spans)):
            span = sentence.spans[index]
            if span.role == "event" and not span.plural:  # "T3 modems", "fault types"
                noun = sentence.after(index, "affected", "event")
                return noun if noun in self and sentence.spans[noun].plural else index
            if index in self or span.role in ("event", "logs", "lines", "times"):
                return index
        return None

    def unused(self, output: Query, *, traces_a_path: bool) -> set[int]:
        """A spare "modems" is scenery, and so are the stops on one modem's path. Any other noun asks for more."""
        sentence, unused = self._sentence, set()
        measured = {getattr(output.measure, name, None) for name in ("column", "per")}
        tested = {column_of(item.span.value) for item in sentence.items("event", "trait") if item.span.value}
        for index, noun in self.items():
            lead = sentence.led_by(index)
            is_asked_for = lead in ("which", "rank", "per", "count") or index in self.groupings()
            is_asked_for &= not (noun == MODEM in self._scope_types and sentence.role(index - 1) == "the")
            is_an_owner = noun == MODEM or (sentence.has_threshold and noun in self._types) or noun in tested
            # "The HRBR nodes" and "the CMTS" only say what was named, or where every line is from.
            is_an_owner |= sentence.role(index - 1) == "identifier" and noun in self._scope_types
            is_an_owner |= noun == "cpe_mac" and output.subject == "cpe_ip"
            is_an_owner |= noun == "cmts" and not sentence.spans[index].plural
            is_scenery = (is_an_owner and not is_asked_for) or lead in ("except", "not")
            if not (noun in (*output.group_by, *measured) or is_scenery or (traces_a_path and self._is_on_path(noun))):
                unused.add(index)
        return unused

    def _is_on_path(self, noun: str) -> bool:
        level = self._types[noun].level if noun in self._types else None
        return level is not None and level >= 0 and all(level > (self._types[t].level or 0) for t in self._scope_types)

    def _resolved(self, noun: str) -> str:
        """Which "IP", "MAC" or "device" is meant."""
        if noun not in LOOSE_NOUNS:
            return noun
        is_behind_modem = self._sentence.has("behind") and not {MODEM, MODEM_IP}.isdisjoint(self._scope_types)
        if noun == ANY_IP:
            return "cpe_ip" if is_behind_modem or "cpe_mac" in self._scope_types else MODEM_IP
        is_on_modem = noun == "device" and MODEM in self._scope_types
        return "cpe_mac" if is_behind_modem or is_on_modem or "cpe_ip" in self._scope_types else MODEM

    def _is_modifier(self, index: int) -> bool:
        """As in "modem reboots" and "modem logs"."""
        sentence, noun = self._sentence, self._sentence.spans[index]
        if noun.plural or noun.value != MODEM or sentence.led_by(index) in ("which", "rank", "per", "by"):
            return False
        head = sentence.spans[sentence.after(index, "possessive")]
        touches = noun.end <= head.start <= noun.end + len("'s ")
        return touches and (head.role in ("logs", "lines") or (head.role == "event" and head.plural))
