"""Tries other wordings of a missed message: each is read by the grammar, and checked against the message."""

from itertools import islice
from typing import NamedTuple

from orchestration.language.memory import remember
from orchestration.language.reader import Reading
from orchestration.language.shortening import shortenings
from orchestration.planners.checks import Check, Differences, Readings, Said, Verdict
from orchestration.planners.hybrid import Request, Restatement
from orchestration.workflows.question.answering import answer_to
from orchestration.workflows.question.context import QuestionContext, QuestionDeps

_MOST_SHORTENINGS = 8  # later ones are seldom what was meant


class Trial(NamedTuple):
    restatement: Restatement  # with its checks
    context: QuestionContext  # with its reading

    @property
    def is_refused(self) -> bool:
        return self.restatement.verdict == "refuse"


class Trials:
    def __init__(self, message: Said, context: QuestionContext, deps: QuestionDeps) -> None:
        self._message, self._context, self._deps = message, context, deps

    def of(self, restatement: Restatement) -> Trial:
        asked, restated = self._context, self._read(restatement)
        assert restated.reading and asked.reading and asked.reading.problem
        if not restated.query:
            unread = Check(name="can be read", verdict="refuse", found="could not be read either")
            return Trial(restatement.model_copy(update={"checks": [unread]}), restated)
        queries = [*filter(None, (answer.interpretation for answer in restated.earlier_answers)), restated.query]
        earlier = asked.memory.query if asked.memory else None
        readings = Readings(queries, restated.reading.follows_up, earlier, asked.after_a_miss)
        comparison = Differences(self._message, self._deps.said(restatement.text, asked), readings)
        checks = [Check(name="can be read"), *comparison.checks()]
        if any(not choice.label.startswith("answer without") for choice in asked.reading.problem.choices[:1]):
            checks.append(Check(name="settles no ambiguity", verdict="offer", found="chose between readings"))
        if restatement.instead_of:
            verdict: Verdict = "offer" if comparison.has_a_topic else "refuse"
            checks.append(Check(name="is the model's own", verdict=verdict, found="was shortened to be read"))
        is_chain = len(queries) > 1 and restated.reading.follows_up and not comparison.asks_several_things
        found = {"checks": checks, "left_out": comparison.left_out, "is_chain": is_chain}
        return Trial(restatement.model_copy(update=found), restated)

    def shortened(self, written: Trial, request: Request) -> Trial | None:
        """A small model often keeps a word that the grammar stumbles on. Without it, its wording may pass."""
        reading, restatement = written.context.reading, written.restatement
        if not (reading and reading.problem and len(restatement.questions) == 1):
            return None
        said = self._deps.said(reading.text, self._context)
        texts = shortenings(said.text, said.mentions, reading.problem.unread, keep=self._message.mentions)
        trials = (self.of(request.shortened_to(text, restatement)) for text in islice(texts, _MOST_SHORTENINGS))
        return next((trial for trial in trials if not trial.is_refused), None)

    def _read(self, restatement: Restatement) -> QuestionContext:
        """A later question may point at an earlier one's result, so all but the last are answered here."""
        context, deps = self._context, self._deps
        *first, last = restatement.questions
        for question in first:
            reading = deps.read(question, context)
            answer = answer_to(reading, deps.data, context.now)
            if answer.status != "answered":
                return context.but(reading=Reading(text=question))
            memory = remember(context.memory if reading.follows_up else None, answer, deps.data.catalogue)
            context = context.but(
                memory=memory, after_a_miss=False, missed=[], earlier_answers=[*context.earlier_answers, answer]
            )
        return context.but(reading=deps.read(last, context))
