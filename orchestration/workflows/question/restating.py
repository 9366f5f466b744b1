"""The state in which a model, or a remembered wording, puts a missed message in words that the grammar reads."""

from orchestration.language.memory import remember
from orchestration.language.mentions import with_unread
from orchestration.language.problems import Choice, Problem
from orchestration.language.reader import Reading
from orchestration.machine.states import Transition
from orchestration.planners.checks import Check, Differences, Readings, Said
from orchestration.planners.hybrid import Request, Restatement
from orchestration.planners.model import ModelError
from orchestration.report.restatement import did_you_mean
from orchestration.workflows.question.answering import answer_to
from orchestration.workflows.question.context import QuestionContext, QuestionDeps, QuestionState

YES = "yes"


def may_be_restated(context: QuestionContext) -> bool:
    if context.planner == "rules" or not (context.reading and context.reading.problem):
        return False
    problem = context.reading.problem
    only_needs_a_yes = any(choice.question == context.reading.text for choice in problem.choices)
    is_unclear = problem.status == "clarify" and not (problem.around_a_time or only_needs_a_yes)
    return context.reading.command is None and (is_unclear or problem.is_off_topic)


def is_a_goal(context: QuestionContext) -> bool:
    return bool(context.reading and context.query and context.reading.goal is not None)


class Restate(QuestionState):
    """Has the message reworded, and checks that against it: the result is run, offered or refused."""

    name = "restate"
    on_error = "report"
    transitions = (
        Transition("choose_need", "it is an open goal", is_a_goal),
        Transition("plan", "it passed the checks, or was confirmed", lambda context: context.query),
        Transition("report", "it is only offered, or the rules' reply stands"),
    )

    def execute(self, context: QuestionContext, deps: QuestionDeps) -> QuestionContext:
        message, context = _with_unread_marked(context, deps), context.but()
        try:
            restatement = context.restatement if context.is_confirmed else _restatement(message, context, deps)
        except ModelError as error:
            return context.but(fallback=str(error))
        if not restatement:
            return context
        restated = _read(restatement, context, deps)
        restatement = _checked(restatement, message, restated, context, deps)
        if restatement.verdict == "refuse":
            failed = next(check for check in restatement.checks if check.verdict == "refuse")
            return context.but(restatement=restatement, fallback=f"the model's wording {failed.found}")
        is_vouched_for = context.is_confirmed or restatement.is_remembered or deps.settings.trust_model
        if restatement.verdict == "run" or is_vouched_for:
            return restated.but(restatement=restatement, planned_by="hybrid")
        return context.but(restatement=restatement, reading=_offer(restatement, context))


def _with_unread_marked(context: QuestionContext, deps: QuestionDeps) -> Said:
    assert context.reading
    text, mentions = deps.said(context.reading.text, context)
    problem = context.reading.problem
    return Said(text, with_unread(text, mentions, problem.unread) if problem and mentions else mentions)


def _restatement(message: Said, context: QuestionContext, deps: QuestionDeps) -> Restatement | None:
    if not message.mentions:  # even its words could not be told apart, so its names can't be hidden
        return None
    request = Request(message, context.memory, deps.data.catalogue)
    if plain := deps.wordings and deps.wordings.restatement_of(request.wording):
        return request.restated_as(plain).model_copy(update={"is_remembered": True})
    with deps.consulting(context) as model:
        return request.restated_by(model)


def _read(restatement: Restatement, context: QuestionContext, deps: QuestionDeps) -> QuestionContext:
    """A later question may point at an earlier one's result, so all but the last are answered here."""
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


def _checked(
    restatement: Restatement, message: Said, restated: QuestionContext, asked: QuestionContext, deps: QuestionDeps
) -> Restatement:
    assert restated.reading
    if not restated.query:
        unread = Check(name="can be read", verdict="refuse", found="could not be read either")
        return restatement.model_copy(update={"checks": [unread]})
    queries = [*filter(None, (answer.interpretation for answer in restated.earlier_answers)), restated.query]
    earlier = asked.memory.query if asked.memory else None
    readings = Readings(queries, restated.reading.follows_up, earlier, asked.after_a_miss)
    comparison = Differences(message, deps.said(restatement.text, asked), readings)
    checks = [Check(name="can be read"), *comparison.checks()]
    assert asked.reading and asked.reading.problem
    if any(not choice.label.startswith("answer without") for choice in asked.reading.problem.choices[:1]):
        checks.append(Check(name="settles no ambiguity", verdict="offer", found="chose between readings"))
    is_chain = len(queries) > 1 and restated.reading.follows_up and not comparison.asks_several_things
    return restatement.model_copy(update={"checks": checks, "left_out": comparison.left_out, "is_chain": is_chain})


def _offer(restatement: Restatement, context: QuestionContext) -> Reading:
    assert context.reading and context.reading.problem
    others = [choice for choice in context.reading.problem.choices if choice.question != restatement.text]
    choices = [Choice(label=YES, question=restatement.text), *others]
    problem = Problem(
        status="clarify", message=did_you_mean(restatement.questions, restatement.left_out), choices=choices
    )
    return context.reading.model_copy(update={"problem": problem})
