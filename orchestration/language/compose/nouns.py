"""A sentence's nouns. Whatever decides the answer's shape takes the ones it uses; the rest must be scenery."""

from config.knowledge import MODEM, MODEM_IP, Knowledge
from orchestration.language.compose.sentence import Sentence
from orchestration.language.grammar.names import ANY_IP, LOOSE_NOUNS
from orchestration.language.problems import quote, unclear


class Nouns(dict[int, str]):
    """Entity types and attributes, by their place in the sentence."""

    def __init__(self, sentence: Sentence, scope_types: list[str], knowledge: Knowledge) -> None:
        self._sentence = sentence
        self._scope_types = scope_types
        self._types = knowledge.entities
        super().__init__(
            (index, self._resolved(span.value))
            for index, span in enumerate(sentence.spans)
            if span.role == "noun" and index not in sentence.counted_nouns and not self._is_modifier(index)
        )

    def take(self, index: int | None) -> str | None:
        return None if index is None else self.pop(index, None)

    def led_by(self, *roles: str) -> int | None:
        return next((index for index in self if self._sentence.led_by(index, "it") in roles), None)

    def is_entity(self, index: int | None) -> bool:
        return index is not None and self.get(index) in self._types

    def grouping(self) -> int | None:
        """As in "per node" and "by kind". "Logged by the modem" groups nothing."""
        sentence = self._sentence
        for index, noun in self.items():
            lead = sentence.role(sentence.before(index, "the", "of", "event", "wired"))
            is_agent = noun == MODEM and sentence.role(index - 1) == "the" and not sentence.has("split", "sorted")
            if (
                lead == "per"
                or (lead == "by" and not is_agent)
                or (
                    lead == "on"
                    and sentence.has("split")
                    and sentence.role(index - 1) == "on"
                    and not sentence.spans[index].plural
                )
            ):
                return index
        return None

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

    def check_rest_are_scenery(self, subject: str | None, *, traces_a_path: bool) -> None:
        """A spare "modems" is scenery, and so are the stops on one modem's path. Any other noun asks for more."""
        sentence = self._sentence
        for index, noun in self.items():
            lead = sentence.led_by(index)
            is_asked_for = lead in ("which", "rank", "per", "count") or index == self.grouping()
            is_scenery = not is_asked_for and (noun == MODEM or (sentence.has_threshold and noun in self._types))
            if not (
                noun == subject or is_scenery or lead in ("except", "not") or (traces_a_path and self._is_on_path(noun))
            ):
                words = quote(sentence.text, sentence.spans[index])
                raise unclear(f"I can't see how {words} fits in. Can you ask for one thing at a time?")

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
