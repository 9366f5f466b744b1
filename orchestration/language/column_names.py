"""Finds a dataset's own fields, labels and values in a question, before the vocabulary is tried on the rest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from orchestration.language.lexicon import Lexicon
from orchestration.language.roles import Role
from orchestration.language.spans import Span
from orchestration.language.tokens import Token
from orchestration.language.typos import Typos, is_english
from tools.query.catalogue import Catalogue, Column, plain_name
from tools.query.keys import FIELD, LABEL, MAC_STATE
from tools.store.dataset import Dataset
from tools.store.labels import find_label_values

_MOST_WORDS, _MOST_LOOKED_UP, _SHORTEST_TYPO = 6, 200, 6
# What these fields hold is asked about by other means.
_SAID_OTHERWISE = {"message", "msg", "severity", "level", "log"}
# A label's name wins over the vocabulary's word in these roles. Any other, and a field's, must be pointed out.
_YIELDS_TO_A_LABEL: tuple[Role, ...] = ("unavailable", "chatter", "address")
_POINTS_OUT = re.compile(
    r"(?i)(?:\b(?:by|per|each|where|whose|its|his|her|their|field|label|distinct|unique|which|top \d*)\s+|`)$"
)
_COMPARED = re.compile(r"(?i)`?\s*(?:[!<>=]?=|[<>]|\b(?:field|column|values?)\b)")
_MAC_STATE = re.compile(r"(?i)(?:[wp]-)?(?:online|init6?|reject|expire)\(\w{1,4}\)|[wp]-online\b")
_NAMES_A_SOURCE = re.compile(r"(?i)\s+(?:log|line|event|message|row|side|instance|role|only)s?\b")


@dataclass(frozen=True)
class ColumnValue:
    """Some words that are a value of a field or a label, or the start or end of several."""

    by_column: dict[str, tuple[str, ...]] = field(hash=False)


class ColumnNames:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        entity_fields = catalogue.knowledge.entity_columns[0]
        self.columns = [c for c in catalogue.discovered.values() if plain_name(c.name) not in entity_fields]
        self._names: dict[str, Column] = {}
        for column in self.columns:
            self._names |= {plain_name(alias): column for alias in column.aliases}
            if len(stem := re.sub("(?:Id|ID|_id)$", "", column.name)) > 3 and stem != column.name:
                self._names.setdefault(plain_name(stem), column)  # "requests", for RequestId
        self._names |= {plain_name(column.name): column for column in self.columns}

    def column(self, words: str) -> Column | None:
        return next((self._names[form] for form in _singulars(plain_name(words)) if form in self._names), None)

    def field_named(self, words: str) -> Column | None:
        """Also one that holds an entity, as in "RpdName is empty"."""
        fields = (column for key, column in self._catalogue.discovered.items() if key.startswith(FIELD))
        return next((column for column in fields if plain_name(column.name) == plain_name(words)), None)

    def value(self, words: str) -> ColumnValue | None:
        found = next((self._values[form] for form in _singulars(plain_name(words)) if form in self._values), None)
        return ColumnValue({key: tuple(values) for key, values in found.items()}) if found else None

    def corrected(self, word: str) -> str | None:
        """The value of a label that it is a typo of."""
        return self._typos.correct(word) if len(word) >= _SHORTEST_TYPO and not self.value(word) else None

    @cached_property
    def _typos(self) -> Typos:
        of_labels = (value for value, keys in self._values.items() if all(key.startswith(LABEL) for key in keys))
        return Typos(of_labels, is_minor=lambda _: False)

    @cached_property
    def _values(self) -> dict[str, dict[str, list[str]]]:
        whole: dict[str, dict[str, list[str]]] = {}
        ends: dict[str, dict[str, list[str]]] = {}
        for column in self.columns:
            if column.is_amount or plain_name(column.name) in _SAID_OTHERWISE:
                continue
            for value in column.values:
                if not re.fullmatch(r"[\d.]{0,4}|\W*", value.strip("[] ")):  # a short number could be anything
                    whole.setdefault(plain_name(value), {}).setdefault(column.key, []).append(value)
                if end := re.fullmatch(r"[A-Za-z.]+\.([A-Z][A-Za-z]{3,})", value):  # "Core", of mulpi.Core
                    ends.setdefault(end[1].lower(), {}).setdefault(column.key, []).append(value)
        return ends | whole


names_of = lru_cache(maxsize=4)(ColumnNames)


def _singulars(word: str) -> Iterator[str]:
    yield word
    if word.endswith("s"):
        yield from (word[:-1], word.removesuffix("es"), word.removesuffix("ies") + "y")


class ColumnTagger:
    def __init__(self, text: str, tokens: Sequence[Token], lexicon: Lexicon, data: Dataset, known: set[Token]) -> None:
        """`known` are the tokens that the vocabulary has, or that name an entity."""
        self._text, self._tokens, self._lexicon, self._data, self._known = text, tokens, lexicon, data, known
        self._names = names_of(data.catalogue)

    def tag(self) -> Iterator[Token | Span]:
        """The tokens, with a span in place of each run of them that is a column or a value."""
        at = 0
        while at < len(self._tokens):
            if state := self._mac_state(self._tokens[at].start):
                yield state
                at = next((i for i, token in enumerate(self._tokens) if token.start >= state.end), len(self._tokens))
                continue
            words = [token.text.lower() for token in self._tokens[at : at + _MOST_WORDS]]
            words[0] = (self._lexicon.spell_out(words[0]) or words[:1])[-1]  # the "not" of "couldn't get an address"
            phrase = self._lexicon.longest(words) if self._names.columns else None
            if phrase and phrase.meaning.role == "affected" and not at and self._names.column(words[0]):
                phrase = None  # "accounts for those"
            if phrase and phrase.meaning.role == "diagnose" and self._is_a_stored_name(self._tokens[at]):
                phrase = None  # "by Reason for ..."
            least, role = (phrase.length, phrase.meaning.role) if phrase else (1, None)
            runs = [run for run in self._runs(at) if len(run) >= least] if self._names.columns else []
            claims = ((run, self._claim(run, role if len(run) == least else None)) for run in runs)
            run, span = next(((run, span) for run, span in claims if span), (self._tokens[at : at + least], None))
            yield from [span] if span else run
            at += len(run)

    def _is_a_stored_name(self, token: Token) -> bool:
        column, before = self._names.column(token.text), self._text[: token.start]
        is_spelled_so = column and token.text == column.name != token.text.lower() and re.search(r"\w $", before)
        return bool(is_spelled_so or (column and _POINTS_OUT.search(before)))

    def _mac_state(self, start: int) -> Span | None:
        """Such as init(d) and w-online(pt), which are several tokens."""
        if not (found := _MAC_STATE.match(self._text, start)):
            return None
        return Span("value", ColumnValue({MAC_STATE: (found[0].lower(),)}), start, found.end(), found[0].lower())

    def _runs(self, at: int) -> list[Sequence[Token]]:
        """Longest first."""
        end = at
        while end < min(at + _MOST_WORDS, len(self._tokens)) and self._tokens[end].shape in ("word", "ip", "date"):
            end += 1
        return [self._tokens[at:stop] for stop in range(end, at, -1)]

    def _typed(self, run: Sequence[Token]) -> str:
        return self._text[run[0].start : run[-1].end]

    def _claim(self, run: Sequence[Token], role: Role | None) -> Span | None:
        """`role` is what the vocabulary makes of the same words."""
        typed, start, end = self._typed(run), run[0].start, run[-1].end
        spelled = " ".join(
            word for token in run for word in self._lexicon.spell_out(token.text.lower()) or [token.text]
        )
        if spelled.lower() != typed.lower() and (label := self._in_shorthand(spelled)):
            return Span(*label, start, end, spelled.lower())
        if (column := self._names.column(typed)) and self._is_meant(column, role, start, end):
            names = map(plain_name, (column.name, *column.aliases))
            return Span("column", column.key, start, end, typed.lower(), _is_plural(typed, *names))
        if role != "unknown" and (role or self._known.issuperset(run)):
            return None
        value = self._names.value(typed) or self._looked_up.get(typed)
        if not value or not self._stands_alone(value, typed, start, end):
            return None
        values = (plain_name(one) for values in value.by_column.values() for one in values)
        return Span("value", value, start, end, typed.lower(), _is_plural(typed, *values))

    def _in_shorthand(self, spelled: str) -> tuple[Role, object] | None:
        """ "service addr", "biz"."""
        if (column := self._names.column(spelled)) and column.key.startswith(LABEL):
            return "column", column.key
        value = self._names.value(spelled)
        return ("value", value) if value and all(key.startswith(LABEL) for key in value.by_column) else None

    def _is_meant(self, column: Column, role: Role | None, start: int, end: int) -> bool:
        typed, before, after = self._text[start:end], self._text[:start], self._text[end:]
        if role in ("attribute", "column", "noun") or (role == "logs" and not _COMPARED.match(after)):
            return typed == column.name and role == "logs" and bool(_POINTS_OUT.search(before))
        if not role or (role in _YIELDS_TO_A_LABEL and column.key.startswith(LABEL)) or _COMPARED.match(after):
            return True
        is_spelled_as_stored = typed == column.name != typed.lower() and bool(re.search(r"\w\s+$", before))
        next_word = re.match(r"\s*(?:is\s+)?(\S*)", after.lower())
        has_a_value = next_word is not None and next_word[1].rstrip("?,.") in map(str.lower, column.values)
        is_a_thing = column.has_an_id and (typed.endswith("s") or bool(re.search(r"(?i)\b(?:that|this) $", before)))
        is_a_thing |= column.key.startswith(LABEL) and bool(
            re.match(r"(?i) (?:of|is)\b", after)
        )  # "make of that modem"
        is_a_thing |= column.key.startswith(LABEL) and not (before + after).strip(" ?")  # "make?"
        is_pointed_out = _POINTS_OUT.search(before) and role not in ("unit", "filler")
        return bool(is_spelled_as_stored or has_a_value or is_a_thing or is_pointed_out)

    def _stands_alone(self, value: ColumnValue, typed: str, start: int, end: int) -> bool:
        """An everyday word is a field's value in "the standby" and "standby lines", but not in "active modems"."""
        if any(key.startswith(LABEL) for key in value.by_column) or not (typed.isalpha() and is_english(typed.lower())):
            return True
        before, after = self._text[:start], self._text[end:]
        is_a_source = re.search(r"(?i)\b(?:the|from|on|vs|versus|and|or|only|just) $", before) and not re.match(
            r"(?i)\s+(?:modem|cm|node|sub|customer)", after
        )
        return bool(is_a_source or _NAMES_A_SOURCE.match(after) or re.match(r"(?i) (?:vs|versus)\b", after))

    @cached_property
    def _looked_up(self) -> dict[str, ColumnValue]:
        """Accounts and addresses are too many to hold. Part of one counts only if it is several words."""
        if not any(column.has_more_values or column.stands_for_modem for column in self._data.catalogue.labels):
            return {}
        runs = (run for at in range(len(self._tokens)) for run in self._runs(at) if not self._known.issuperset(run))
        phrases = list(dict.fromkeys(map(self._typed, runs)))[:_MOST_LOOKED_UP]
        found = {
            phrase: {
                key: kept
                for key, values in by_column.items()
                if (kept := tuple(v for v in values if " " in phrase or plain_name(v) == plain_name(phrase)))
            }
            for phrase, by_column in (find_label_values(self._data, phrases) if phrases else {}).items()
        }
        return {phrase: ColumnValue(by_column) for phrase, by_column in found.items() if by_column}


def _is_plural(typed: str, *names: str) -> bool:
    return typed.lower().endswith("s") and plain_name(typed) not in names
