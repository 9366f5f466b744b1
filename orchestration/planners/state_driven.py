"""The state-driven planner: the model sees what each step found, and picks the next among those that are possible."""

from pydantic import BaseModel

from orchestration.planners.grounding import Grounds, UngroundedError
from orchestration.planners.model import Consultation, ModelError
from orchestration.planners.plan import Plan
from orchestration.planners.prompts import ASK, DONE, FILTERS, OPERATIONS, plan_prompt, step_prompt
from tools.analysis.needs import Need
from tools.store.dataset import Totals

MAX_TURNS = 5


class Progress(BaseModel):
    goal: str
    subject: str
    needs: list[Need]
    turns: int = 0
    matched: Totals | None = None


def begin(grounds: Grounds, model: Consultation) -> Progress:
    choice = model.choose(*plan_prompt(grounds.outline, grounds.subjects, with_filters=False))
    if str(choice.get("do")) not in OPERATIONS or choice.get("of") not in grounds.subjects:
        raise UngroundedError
    return Progress(goal=choice["do"], subject=choice["of"], needs=grounds.carried)


def next_step(progress: Progress, grounds: Grounds, model: Consultation) -> Progress | Plan:
    """More progress after a filter, and the whole plan once the model picks an output."""
    remaining = [name for name in grounds.filters if FILTERS[name] not in progress.needs]
    matched = progress.matched
    seen = f"Filtered: {matched.lines} lines, {matched.modems} modems." if matched else "No filter yet."
    options = [*remaining, DONE] if remaining else [*OPERATIONS, ASK]
    choice = model.choose(*step_prompt(progress.goal, seen, options)).get("next")
    if choice in (DONE, ASK):
        raise ModelError("the model stopped before it had an answer")
    if str(choice) in OPERATIONS:
        return Plan(planner="state", needs=[*progress.needs, grounds.output(choice, progress.subject)])
    needs = list(dict.fromkeys([*progress.needs, grounds.filter(choice)]))  # a repeated need is skipped
    return progress.model_copy(update={"needs": needs, "turns": progress.turns + 1})
