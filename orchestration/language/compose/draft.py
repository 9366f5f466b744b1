"""A query being edited, and which of the sentence's words each edit has spent."""

from collections.abc import Iterable

from orchestration.language.compose.sentence import Sentence
from tools.query.edits import Edit, Group, Show, applied, change
from tools.query.model import Query, Where


class Draft:
    def __init__(self, sentence: Sentence, query: Query) -> None:
        self._sentence = sentence
        self.query = query
        self.edits: list[Edit] = []
        self.spent: set[int] = set()

    def change(self, old: Where, new: Where, words: Iterable[int]) -> None:
        """`words` are the places, in the sentence, of those that ask for it. They may only repeat what is so."""
        if edit := change(self._spend(words), old, new):
            self._apply(edit)

    def become(self, query: Query, words: Iterable[int]) -> None:
        """Takes on its conditions."""
        self.change(self.query.where, query.where, words)

    def show(self, output: Query, words: Iterable[int]) -> None:
        said = self._spend(words)
        for edit in (Show(said, output.but(where=(), group_by=())), Group(said, output.group_by)):
            if applied(edit, self.query) != self.query:
                self._apply(edit)

    def _apply(self, edit: Edit) -> None:
        self.query = applied(edit, self.query)
        self.edits.append(edit)

    def _spend(self, words: Iterable[int]) -> str:
        places = sorted(set(words))
        self.spent.update(places)
        stretches = dict.fromkeys((span.start, span.end) for span in map(self._sentence.spans.__getitem__, places))
        return " ".join(self._sentence.text[start:end] for start, end in stretches if start < end)
