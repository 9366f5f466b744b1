"""The states that decide which tools run."""

from orchestration.language.problems import Choice, Problem, quoted
from orchestration.language.reader import Reading
from orchestration.machine.runner import MAX_STEPS
from orchestration.machine.states import State, Transition
from orchestration.planners import state_driven
from orchestration.planners.hybrid import plan_by_model
from orchestration.planners.model import ModelError, UnavailableError
from orchestration.planners.plan import Plan, plan_by_rules
from orchestration.planners.rescue import suggest
from orchestration.workflows.question.context import QuestionContext, QuestionDeps
from tools.analysis.needs import select

QuestionState = State[QuestionContext, QuestionDeps]


def _by_rules(context: QuestionContext, reason: str | None) -> QuestionContext:
    assert context.query
    return context.but(plan=plan_by_rules(context.query), progress=None, unmet=[], fallback=reason or context.fallback)


class PlanState(QuestionState):
    """Has the chosen planner list the needs; the rules take over from a model that fails."""

    name = "plan"
    transitions = (
        Transition("choose_need", "the model plans a step at a time", lambda context: context.progress),
        Transition("execute", "there is a plan", lambda context: context.plan),
        Transition("report", "there is nothing to run"),
    )

    def execute(self, context: QuestionContext, deps: QuestionDeps) -> QuestionContext:
        if not context.query:
            return self._rescue(context.but(), deps)
        if context.progress:
            return _by_rules(context, "the model used up its steps")
        if (
            context.plan
            and context.plan.planner == "rules"
            and context.errors
            and context.errors[-1].state == "execute"
        ):
            return context.but(plan=None)  # the same plan would fail in the same way
        if context.plan:
            reason = "the model's plan left out a filter" if context.unmet else "the model's plan failed"
            return _by_rules(context, None if context.plan.planner == "rules" else reason)
        if context.planner in ("rules", "auto") or context.suggested_by:
            return _by_rules(context, None)
        context = context.but()
        try:
            with deps.consulting(context) as model:
                if context.planner == "hybrid":
                    context.plan = plan_by_model(deps.grounds(context), model)
                else:
                    context.progress = state_driven.begin(deps.grounds(context), model)
        except ModelError as error:
            return _by_rules(context, str(error))
        return context

    def _rescue(self, context: QuestionContext, deps: QuestionDeps) -> QuestionContext:
        assert context.reading
        for planner in ("hybrid", "state") if context.planner == "auto" else (context.planner,):
            try:
                with deps.consulting(context) as model:
                    suggestion = suggest(
                        context.reading,
                        model,
                        lambda question: deps.read(question, context),
                        deps.data.knowledge,
                        in_steps=planner == "state",
                    )
            except ModelError as error:
                context.fallback = str(error)
                if isinstance(error, UnavailableError):
                    break
            else:
                context.fallback = None
                return self._offer(context.but(suggested_by=planner), suggestion, deps) if suggestion else context
        return context

    def _offer(self, context: QuestionContext, suggestion: Reading, deps: QuestionDeps) -> QuestionContext:
        assert context.reading and context.reading.problem and context.reading.problem.unknown_words
        if deps.settings.trust_model:
            suggestion.remarks.append(f"The model read the question as {quoted(suggestion.text)}.")
            return _by_rules(context.but(reading=suggestion), None)
        problem = context.reading.problem
        words = quoted(context.reading.text[slice(*context.reading.problem.unknown_words)])
        others = [choice for choice in problem.choices if choice.question != suggestion.text]
        offer = Problem(
            status="clarify",
            message=f"I don't know {words}. Did you mean {quoted(suggestion.text, 300)}?",
            choices=[Choice(label="yes", question=suggestion.text), *others],
        )
        return context.but(reading=context.reading.model_copy(update={"problem": offer}))


class ChooseNeed(QuestionState):
    """Shows the model what has been found so far, and lets it pick the next need."""

    name = "choose_need"
    visits = 5
    on_limit = "plan"
    transitions = (
        Transition("execute", "it picked an output, or the rules took over", lambda context: context.plan),
        Transition("try_need", "it picked a filter"),
    )

    def execute(self, context: QuestionContext, deps: QuestionDeps) -> QuestionContext:
        progress, context = context.progress, context.but()
        assert progress
        try:
            with deps.consulting(context) as model:
                step = state_driven.next_step(progress, deps.grounds(context), model)
        except ModelError as error:
            return _by_rules(context, str(error))
        if isinstance(step, Plan):
            return context.but(plan=step, progress=None)
        return context.but(progress=step)


class TryNeed(QuestionState):
    """Counts what the filters chosen so far match."""

    name = "try_need"
    visits = MAX_STEPS  # choose_need limits the loop
    optional = True
    transitions = (Transition("choose_need", "always"),)

    def execute(self, context: QuestionContext, deps: QuestionDeps) -> QuestionContext:
        assert context.progress and context.query
        matched = deps.data.totals(select(context.progress.needs, context.query, deps.data))
        return context.but(progress=context.progress.model_copy(update={"matched": matched}))
