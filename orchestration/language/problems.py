"""The ways in which a question does not become a Query."""

from typing import Literal, Self

from pydantic import BaseModel

from orchestration.language.spans import Span


class Choice(BaseModel):
    label: str
    question: str  # choosing it is the same as asking this


class Problem(BaseModel):
    status: Literal["clarify", "declined", "not_found"]
    message: str
    choices: list[Choice] = []
    needs_examples: bool = False
    nearby: list[str] = []  # whole questions like the one that was missed
    unread: list[tuple[int, int]] = []  # the places in the question of the words that the grammar could not use
    around_a_time: tuple[str, str] | None = None  # the question before and after the time that it lacks
    is_off_topic: bool = False  # as far as its known words tell

    @property
    def awaits_reply(self) -> bool:
        return bool(self.choices or self.around_a_time)


class NotAQueryError(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem

    def at(self, *words: Span) -> Self:
        self.problem.unread = [(word.start, word.end) for word in words]
        return self


def unclear(message: str, *choices: Choice, examples: bool = False) -> NotAQueryError:
    return NotAQueryError(Problem(status="clarify", message=message, choices=list(choices), needs_examples=examples))


def declined(message: str) -> NotAQueryError:
    return NotAQueryError(Problem(status="declined", message=message, needs_examples=True))


def reworded(question: str, start: int, end: int, words: str) -> str:
    return " ".join(f"{question[:start]} {words} {question[end:]}".split()).replace(" ?", "?").replace(" ,", ",")


def instead_of(question: str, span: Span, words: str) -> Choice:
    return Choice(label=words, question=reworded(question, span.start, span.end, words))


def quote(question: str, first: Span, last: Span | None = None) -> str:
    return quoted(question[first.start : (last or first).end] or first.words)


def quoted(words: str, longest: int = 80) -> str:
    return "“" + words[:longest].replace("`", "'") + "”"
