"""The hybrid planner: in one call the model puts a message as plain questions, for the grammar to read."""

import re
from itertools import groupby

from pydantic import BaseModel

from orchestration.language.memory import Memory
from orchestration.language.mentions import Sort
from orchestration.planners import prompts
from orchestration.planners.checks import Check, Said, Verdict, worst
from orchestration.planners.handles import Handles
from orchestration.planners.model import Consultation, ModelError
from tools.query.catalogue import Catalogue
from tools.query.keys import is_entity
from tools.query.model import Diagnosis, Form, form_of, is_over_incidents

MOST_QUESTIONS = 3
_LONGEST_MESSAGE = 500
_SORTS_OF_ANSWER: dict[Form | Diagnosis | None, str] = {
    Diagnosis.CARD: "a card",
    Form.NUMBER: "a count",
    Form.LINES: "log lines",
    Form.LIST: "a list",
}
_TO_KEEP = (Sort.NAME, Sort.TIME, Sort.NUMBER, Sort.KIND, Sort.FIELD)
_THOUGHTS = re.compile(r"(?s)<think>.*?(</think>|$)")
_BETWEEN_QUESTIONS = re.compile(r"\n|, then (?=count |list |show )|, (?=how many .*\bit\b)")
_BULLET = re.compile(r"^(?:[-*•]|\d[.)])\s+")


class Restatement(BaseModel):
    wording: str  # the message, with handles for its names. It is remembered by this
    plain: str  # the model's questions, one a line, with the same handles
    questions: list[str]
    is_remembered: bool = False
    instead_of: str = ""  # what the model wrote, if this is a shortening of it
    checks: list[Check] = []
    left_out: list[str] = []
    is_chain: bool = False  # the earlier questions only lead up to the last

    @property
    def text(self) -> str:
        return "\n".join(self.questions)

    @property
    def verdict(self) -> Verdict:
        return worst(check.verdict for check in self.checks)


class Request:
    """A message as the model may see it."""

    def __init__(self, message: Said, memory: Memory | None, catalogue: Catalogue) -> None:
        self._handles = Handles()
        self._hidden = " ".join(self._handles.hide(_without_pasted_lines(message), message.mentions).split())
        about = prompts.about(self._handles.columns, _sort_of_answer(memory), catalogue)
        self._prompt = prompts.restating(about, self._hidden, self._conditions(message))
        self.wording = re.sub(r"[][]", "", prompts.restating(about, self._hidden)["content"]).lower().rstrip("?.! ")

    def _conditions(self, message: Said) -> list[str]:
        """Unless they are spelled out for it, a small model often drops a time or a number."""
        firm = [one for one in message.mentions if one.sort in _TO_KEEP and not (one.is_aside or one.is_loose)]
        if not any(one.sort is Sort.NAME for one in firm):  # the story may be what names the modem
            firm += [one for one in message.mentions if one.sort is Sort.NAME and is_entity(one.of or None)][:1]
        kept = []
        for _, group in groupby(firm, key=lambda one: one.phrase or one.start):
            first, *rest = group
            words = message.text[first.start : (rest or [first])[-1].end]
            kept.append(self._handles.of(words, first) if first.sort is Sort.NAME else words)
        return [words for words in dict.fromkeys(kept) if words and words in self._hidden]

    def restated_by(self, model: Consultation) -> Restatement | None:
        """None when the model finds no question in it."""
        if len(self._hidden) > _LONGEST_MESSAGE:
            raise ModelError("the message is too long for the model")
        reply = re.sub(r"[][]", "", _THOUGHTS.sub("", model.write(self._prompt)))
        lines = [_BULLET.sub("", line.strip()) for line in _BETWEEN_QUESTIONS.split(reply) if line.strip()]
        if not lines or len(lines) > MOST_QUESTIONS:
            raise ModelError("the model's reply was not one to three questions")
        return None if lines[0].lower().rstrip(".") == prompts.NOTHING else self.restated_as("\n".join(lines))

    def restated_as(self, plain: str) -> Restatement:
        return Restatement(wording=self.wording, plain=plain, questions=self._handles.reveal(plain).split("\n"))

    def shortened_to(self, text: str, written: Restatement) -> Restatement:
        plain = self._handles.conceal(text)
        return Restatement(wording=self.wording, plain=plain, questions=[text], instead_of=written.text)


def _without_pasted_lines(message: Said) -> str:
    """Whole lines of talk above or below the question may be a log's or an alert's. Their names are kept."""
    asked = [one for one in message.mentions if not one.is_aside]
    if not asked:
        return message.text
    start = message.text.rfind("\n", 0, asked[0].start) + 1
    end = (message.text + "\n").index("\n", asked[-1].end)
    names = {at for one in message.mentions if one.sort is Sort.NAME and one.of for at in range(one.start, one.end)}
    return "".join(char if start <= at < end or at in names else " " for at, char in enumerate(message.text))


def _sort_of_answer(memory: Memory | None) -> str:
    if not memory:
        return ""
    form = form_of(memory.query)
    if form is Diagnosis.INCIDENTS or is_over_incidents(memory.query):
        return "incidents"
    return _SORTS_OF_ANSWER.get(form, "a table")
