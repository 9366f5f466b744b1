"""The state in which a model, or a remembered wording, puts a missed message in words that the grammar reads."""

from orchestration.language.mentions import with_unread
from orchestration.language.problems import Choice, Problem
from orchestration.language.reader import Reading
from orchestration.machine.states import Transition
from orchestration.planners.checks import Said
from orchestration.planners.hybrid import Request
from orchestration.planners.model import ModelError
from orchestration.report.plain import plain_sentence
from orchestration.report.restatement import did_you_mean
from orchestration.report.wording import Wording
from orchestration.workflows.question.context import QuestionContext, QuestionDeps, QuestionState
from orchestration.workflows.question.wording_trials import Trial, Trials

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
            trial = _reworded(message, context, deps)
        except ModelError as error:
            return context.but(fallback=str(error))
        if not trial:
            return context
        restatement = trial.restatement
        if trial.is_refused:
            failed = next(check for check in restatement.checks if check.verdict == "refuse")
            return context.but(restatement=restatement, fallback=f"the model's wording {failed.found}")
        is_trusted = deps.settings.trust_model and not restatement.instead_of
        if restatement.verdict == "run" or context.is_confirmed or restatement.is_remembered or is_trusted:
            return trial.context.but(restatement=restatement, planned_by="hybrid")
        return context.but(restatement=restatement, reading=_offer(trial, context, deps))


def _with_unread_marked(context: QuestionContext, deps: QuestionDeps) -> Said:
    assert context.reading
    text, mentions = deps.said(context.reading.text, context)
    problem = context.reading.problem
    return Said(text, with_unread(text, mentions, problem.unread) if problem and mentions else mentions)


def _reworded(message: Said, context: QuestionContext, deps: QuestionDeps) -> Trial | None:
    trials = Trials(message, context, deps)
    if context.is_confirmed and context.restatement:
        return trials.of(context.restatement)
    if not message.mentions:  # even its words could not be told apart, so its names can't be hidden
        return None
    request = Request(message, context.memory, deps.data.catalogue)
    if plain := deps.wordings and deps.wordings.restatement_of(request.wording):
        return trials.of(request.restated_as(plain).model_copy(update={"is_remembered": True}))
    with deps.consulting(context) as model:
        written = request.restated_by(model)
    trial = trials.of(written) if written else None
    return trial and (trials.shortened(trial, request) or trial)


def _offer(trial: Trial, context: QuestionContext, deps: QuestionDeps) -> Reading:
    restatement, query = trial.restatement, trial.context.query
    assert context.reading and context.reading.problem and query
    others = [choice for choice in context.reading.problem.choices if choice.question != restatement.text]
    read_as = plain_sentence(query, Wording(deps.data.catalogue, query.zone))
    problem = Problem(
        status="clarify",
        message=did_you_mean(restatement.questions, restatement.left_out, read_as),
        choices=[Choice(label=YES, question=restatement.text), *others],
    )
    return context.reading.model_copy(update={"problem": problem})
