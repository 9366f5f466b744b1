"""The hybrid planner: in one call the model lists the operations, and the engine orders and runs them."""

from orchestration.planners.grounding import Grounds, UngroundedError
from orchestration.planners.model import Consultation
from orchestration.planners.plan import Plan
from orchestration.planners.prompts import plan_prompt


def plan_by_model(grounds: Grounds, model: Consultation) -> Plan:
    choice = model.choose(*plan_prompt(grounds.outline, grounds.outputs, with_filters=True))
    filters = choice.get("filters", [])
    if not isinstance(filters, list):
        raise UngroundedError
    needs = [*grounds.carried, *map(grounds.filter, filters), grounds.output(choice.get("do"))]
    return Plan(planner="hybrid", needs=list(dict.fromkeys(needs)))
