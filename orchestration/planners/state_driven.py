"""The state-driven planner: the model sees what each step found, and picks the next among those that are possible."""

from pydantic import BaseModel

from orchestration.planners.grounding import Grounds, UngroundedError
from orchestration.planners.model import Consultation, ModelError
from orchestration.planners.plan import Plan
from orchestration.planners.prompts import ASK, DONE, FILTERS, plan_prompt, step_prompt
from tools.analysis.needs import Need
from tools.store.dataset import Totals


class Progress(BaseModel):
    goal: str
    needs: list[Need]
    matched: Totals | None = None


def begin(grounds: Grounds, model: Consultation) -> Progress:
    choice = model.choose(*plan_prompt(grounds.outline, grounds.outputs, with_filters=False))
    if choice.get("do") not in grounds.outputs:
        raise UngroundedError
    return Progress(goal=choice["do"], needs=grounds.carried)


def next_step(progress: Progress, grounds: Grounds, model: Consultation) -> Progress | Plan:
    """More progress after a filter, and the whole plan once the model picks an output."""
    remaining = [name for name in grounds.filters if FILTERS[name] not in progress.needs]
    matched = progress.matched
    seen = f"{matched.lines} rows, {matched.modems} modems" if matched else "No filter yet"
    choice = model.choose(*step_prompt(progress.goal, seen, remaining, grounds.outputs)).get("next")
    if choice in (DONE, ASK):
        raise ModelError("the model stopped before it had an answer")
    if choice in grounds.outputs:
        return Plan(planner="state", needs=[*progress.needs, grounds.output(choice)])
    needs = list(dict.fromkeys([*progress.needs, grounds.filter(choice)]))  # a repeated need is skipped
    return progress.model_copy(update={"needs": needs})
