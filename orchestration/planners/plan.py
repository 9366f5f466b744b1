"""A plan, and the planner that needs no model."""

from typing import Literal

from pydantic import BaseModel

from tools.analysis.needs import Need, needs_of
from tools.query.model import Query


class Plan(BaseModel):
    planner: Literal["hybrid", "state", "rules"]
    needs: list[Need]


def plan_by_rules(query: Query) -> Plan:
    return Plan(planner="rules", needs=needs_of(query))
