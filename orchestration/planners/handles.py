"""Names and log text go to the model as handles, such as A1, so that it can neither see nor misspell them."""

import re
from collections.abc import Iterable

from orchestration.language.mentions import Mention, Sort

_HANDLE = re.compile(r"\bA\d{1,2}\b", re.IGNORECASE)


class Handles:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._in_full: dict[str, str] = {}
        self.columns: dict[str, str] = {}  # what each is a value of

    def of(self, name: str, mention: Mention) -> str:
        handle = next((known for known, its in self._names.items() if its == name), f"A{len(self._names) + 1}")
        self._names[handle] = name
        self._in_full[handle] = mention.in_full or name
        self.columns.setdefault(handle, mention.of)
        return handle

    def hide(self, text: str, mentions: Iterable[Mention]) -> str:
        """It also puts unknown words in brackets. Unless it is shown which they are, a small model copies them."""
        parts, done = [], 0
        for one in sorted(
            (one for one in mentions if one.sort is Sort.NAME or one.is_strange), key=lambda one: one.start
        ):
            if one.start >= done and (words := text[one.start : one.end]).strip():
                parts += [text[done : one.start], f"[{words}]" if one.is_strange else self.of(words, one)]
                done = one.end
        return "".join([*parts, text[done:]]).replace("] [", " ")

    def conceal(self, text: str) -> str:
        """The reverse of `reveal`."""
        for handle, name in sorted([*self._in_full.items(), *self._names.items()], key=lambda item: -len(item[1])):
            text = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", handle, text)
        return text

    def reveal(self, text: str) -> str:
        """A handle that stands for nothing is left, to be found as a name that the message lacks."""
        return _HANDLE.sub(lambda handle: self._in_full.get(handle[0].upper(), handle[0]), text)
