"""Gives each stretch of a question a role, from the vocabulary and from the names in the logs."""

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from zoneinfo import available_timezones

from config.knowledge import MODEM
from orchestration.language.column_names import ColumnTagger, names_of
from orchestration.language.lexicon import Lexicon
from orchestration.language.quotations import is_somebodys_words
from orchestration.language.roles import Role, as_role
from orchestration.language.spans import Span, Spans
from orchestration.language.tokens import Token, pieces, tokenise
from tools.identifiers import as_mac, canonical
from tools.store.dataset import Dataset

_LONGEST_PHRASE = 8
_CONTRACTING = (
    "it",
    "that",
    "what",
    "who",
    "where",
    "there",
    "let",
    "how",
    "everyone",
    "everybody",
    "whatever",
)  # their 's is no possessive
_END_OF_A_MAC = re.compile(r"(?i)(?=.*\d)(?:[0-9a-f]{2}:?){2,3}")
_READS_A_MAC_OUT = re.compile(r"(?i)sticker|\blast (?:4|6|four|six)\b(?! *[hdmw])")
_SPEAKS_OF_A_MAC = re.compile(rf"{_READS_A_MAC_OUT.pattern}|\bmac\b|\bend")
_FEWEST_ID_DIGITS = 5  # a shorter number is an id only after a word such as "sfid"


@dataclass(frozen=True)
class Identifier:
    text: str
    seen_as: dict[str, str] = field(hash=False)  # by entity type, in that type's spelling; empty if never seen
    called: str | None = None  # the type that the operator gave it
    via: str | None = None  # the label that it was named by, such as an account
    is_partial: bool = False  # it is only the start or the end of a name
    others: tuple[str, ...] = ()  # the further names that it is then a part of

    @property
    def is_address(self) -> bool:
        return bool(as_mac(self.text.lower()) or canonical("ip", self.text))


@cache
def _zones() -> dict[str, str]:
    return {name.lower(): name for name in available_timezones() if "/" in name}


def zone_of_city(city: str) -> str | None:
    return next((name for key, name in sorted(_zones().items()) if key.endswith(f"/{city}")), None)


class Tagger:
    def __init__(self, lexicon: Lexicon, data: Dataset, text: str) -> None:
        self.corrections: dict[str, str] = {}
        self._lexicon = lexicon
        self._data = data
        self._text = text
        self._identifiers: dict[str, Identifier] = {}

    def tag(self) -> Spans:
        tokens: list[Token] = []
        for token in chain.from_iterable(map(self._unquoted, tokenise(self._text))):
            if tokens and token.shape == "possessive" and tokens[-1].text.lower() in _CONTRACTING:
                token = tokens[-1]._replace(text=tokens.pop().text + token.text)
            tokens += self._unglued(token)
        unknown = [token for token in tokens if not self._lexicon.spell_out(token.text.lower())]
        words = [token for token in unknown if token.shape in ("word", "mac", "ip", "quoted")]
        self._look_up({part.text.strip("\"'`") for token in words for part in (token, *_parts(token))})
        known = {
            token for token in tokens if self._lexicon.means_something(token.text.lower()) or self._is_a_name(token)
        }
        tagged = ColumnTagger(self._text, tokens, self._lexicon, self._data, known).tag()
        return self._phrases(
            [span for one in tagged for span in ([one] if isinstance(one, Span) else self._spans(one))]
        )

    def _unquoted(self, token: Token) -> list[Token]:
        """Somebody's words are read with the rest of the message."""
        before, inside = self._text[: token.start], token.text[1:-1]
        if token.shape == "quoted" and is_somebodys_words(before, inside, self._data, self._names_something):
            return list(tokenise(self._text, token.start + 1, token.end - 1))
        return [token]

    def _unglued(self, token: Token) -> list[Token]:
        """`Role:standby` and "business-class" are a field and its value."""
        parts = re.fullmatch(r"([A-Za-z]\w+)([:-])(.+)", token.text) if token.shape == "word" else None
        if not parts:
            return [token]
        names = names_of(self._data.catalogue)
        is_a_value = (names.value(parts[1]) and parts[3].isalpha()) or (
            parts[1].lower() == "non" and names.value(parts[3])
        )
        if not (names.column(parts[1]) if parts[2] == ":" or parts[3] == "wise" else is_a_value):
            return [token]
        first, joint, rest = (Token("word", parts[n], token.start + parts.start(n)) for n in (1, 2, 3))
        return [first, joint._replace(shape="stop"), rest] if parts[2] == ":" else [first, rest]

    def _is_a_name(self, token: Token) -> bool:
        is_small_number = token.text.isdecimal() and len(token.text) < _FEWEST_ID_DIGITS
        return is_small_number or bool(token.text in self._identifiers and self._identifiers[token.text].seen_as)

    def identify(self, text: str) -> Identifier:
        self._look_up({text} - self._identifiers.keys())
        return self._identifiers[text]

    def _look_up(self, texts: set[str]) -> None:
        types = self._data.knowledge.entities
        spellings = {text: {name: canonical(e.format, text) for name, e in types.items()} for text in texts}
        seen = self._data.types_of({value for by_type in spellings.values() for value in by_type.values() if value})
        for text, by_type in spellings.items():
            seen_as = {name: value for name, value in by_type.items() if value and name in seen.get(value, ())}
            self._identifiers[text] = Identifier(text, seen_as)

    def _spans(self, token: Token) -> Spans:
        text = token.text.lower()
        match token.shape:
            case "word" | "symbol":
                return self._word(token)
            case "mac" | "ip":
                return [_span(token, "identifier", self.identify(token.text))]
            case "quoted":
                return self._quotation(token)
            case "regex":
                is_delimited = token.text.startswith("/")
                return [_span(token, "regex", token.text[1 : token.text.rindex("/")] if is_delimited else token.text)]
            case "command":
                return [_span(token, "command", token.text.strip())]
            case "number":
                return [_span(token, "number", float(text) if "." in text else int(text[:20]))]
            case "ordinal":
                return [_span(token, "ordinal", int(text[:-2][:20]))]
            case "meridiem":
                return [_span(token, "meridiem", text[0] + "m")]
        return [
            _span(
                token, as_role({"date": "written_date", "clock": "written_clock"}.get(token.shape, token.shape)), text
            )
        ]

    def _quotation(self, token: Token) -> Spans:
        inside = token.text[1:-1]
        identifier = self.identify(inside)
        if identifier.seen_as or identifier.is_address:
            return [_span(token, "quoted_identifier", identifier)]
        if token.text[0] == "`" and (" " not in inside or "=" in inside):  # code style, unless it follows "containing"
            inner = tokenise(self._text, token.start + 1, token.end - 1)
            return [_span(token, "code", inside), *(span for word in inner for span in self._spans(word))]
        return [_span(token, "text", inside)]

    def _names_something(self, text: str) -> bool:
        return bool(self.identify(text).seen_as) or self.identify(text).is_address

    def _by_the_end_of_its_mac(self, text: str) -> Identifier | None:
        cue = _READS_A_MAC_OUT if text.isdecimal() else _SPEAKS_OF_A_MAC
        if not (_END_OF_A_MAC.fullmatch(text) and cue.search(self._text)) or self.identify(text).seen_as:
            return None
        first, *others = self._data.names_like(suffix=text).get(MODEM) or [""]
        return Identifier(text, {MODEM: first}, MODEM, is_partial=True, others=tuple(others)) if first else None

    def _word(self, token: Token) -> Spans:
        text = token.text.lower()
        if modem := self._by_the_end_of_its_mac(token.text):
            return [_span(token, "identifier", modem)]
        if words := self._lexicon.spell_out(text.replace(" ", "")):
            return [_span(token, "word", word) for word in words]
        if text.isascii() and text.isdecimal() and len(text) < _FEWEST_ID_DIGITS:
            return [_span(token, "number", int(text))]
        identifier = self.identify(token.text)
        if not identifier.seen_as and (event_id := _as_event_id(text)) in self._data.knowledge.events:
            return [_span(token, "event_id", event_id)]
        if identifier.seen_as or identifier.is_address or text.isdecimal() or re.fullmatch("0x[0-9a-f]+", text):
            return [_span(token, "identifier", identifier)]
        if " " in text:  # letters that only looked like a spelled-out word
            return [span for letter in pieces(token) for span in self._spans(letter)]
        if text in _zones():
            return [_span(token, "zone", _zones()[text])]
        if text.isalpha():
            if value := self._misspelt_value(token):
                return [value]
            if words := self._lexicon.correct(text):
                self.corrections[token.text] = " ".join(words)
            return [_span(token, "word", word) for word in words or [text]]
        return self._compound(token) or [_span(token, "identifier", identifier)]

    def _misspelt_value(self, token: Token) -> Span | None:
        names = names_of(self._data.catalogue)
        if not (meant := names.corrected(token.text.lower())):
            return None
        self.corrections[token.text] = meant
        return _span(token, "value", names.value(meant)).but(words=meant)

    def _compound(self, token: Token) -> Spans | None:
        """None when it looks like a name instead: it has a digit, and letters that are no word."""
        if stem := re.fullmatch(r"(.+)'(?:ve|re|d|ll)", token.text, re.IGNORECASE):
            return self._word(token._replace(text=stem[1]))
        parts = _parts(token)
        if len(parts) > 1 and any(self._names_something(part.text) for part in parts):
            return [span for part in parts for span in self._word(part)]
        split = pieces(token)
        words = [piece.text.lower() for piece in split if piece.shape == "word"]
        has_digit = re.search(r"\d", re.sub(r"(?i)\bt[234]s?\b", "", token.text))
        is_serial = len(re.findall(r"[.:]", token.text)) > 1 or re.fullmatch(r"\w+(?:-\d+){2,}", token.text)
        is_serial = is_serial or re.search(r"\d{5}", token.text)
        is_serial = is_serial or re.fullmatch(r"(?i)[a-z]{3,}\d+[a-z]\d\d+", token.text)  # shaped like a node's name
        if has_digit and (is_serial or not all(self._lexicon.spell_out(word) for word in words)):
            return None
        if not token.text.isascii() or [piece.shape for piece in split] == ["word"]:
            return [_span(token, "word", token.text.lower())]
        return [span for piece in split for span in self._spans(piece)]

    def _phrases(self, spans: Spans) -> Spans:
        tagged: Spans = []
        while spans:
            words = [span.value if span.role == "word" else "" for span in spans[:_LONGEST_PHRASE]]
            phrase = self._lexicon.longest(words)
            length = phrase.length if phrase else 1
            if phrase:
                said, uses = " ".join(words[:length]), self._lexicon.uses(words[:length])
                tagged.append(Span(*phrase.meaning, spans[0].start, spans[length - 1].end, said, phrase.plural, uses))
            elif words[0].isascii() and words[0].isdecimal():  # the 11 of "TLV 11", on its own
                tagged.append(spans[0].but(role="number", value=int(words[0])))
            else:
                tagged.append(spans[0].but(role="unknown", value=None) if words[0] else spans[0])
            spans = spans[length:]
        return tagged


def _span(token: Token, role: Role, value: object) -> Span:
    return Span(role, value, token.start, token.end, token.text.lower())


def _as_event_id(text: str) -> int | None:
    """The specification's error code R02.0 is event 82000200: the letter's ASCII code, four digits, then two."""
    if code := re.fullmatch(r"([a-z])(\d{2,4})\.(\d\d?)", text):
        return int(f"{ord(code[1].upper())}{code[2]:0>4}{code[3]:0>2}")
    return int(text) if re.fullmatch("[0-9]{8,10}", text) else None


def _parts(token: Token) -> list[Token]:
    """The sides of `rpd:NRTH03A01` or `NRTH01A01/NRTH02A01`."""
    labelled = re.fullmatch(r"((?=\w\w)[a-z_-]*[g-z][a-z_-]*):(.+)", token.text, re.IGNORECASE)
    if labelled:
        return [Token("word", labelled[side], token.start + labelled.start(side)) for side in (1, 2)]
    return [Token("word", part[0], token.start + part.start()) for part in re.finditer(r"[^/]+", token.text)]
