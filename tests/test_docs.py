"""What the manual shows is what the product does."""

import re
from pathlib import Path

import pytest

from bot.views.text import as_text
from config.knowledge import load_knowledge
from config.settings import Settings
from orchestration.workflows.question.workflow import QUESTION
from tools.query.model import Select

ROOT = Path(__file__).parents[1]


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def block(name, language):
    return re.search(rf"```{language}\n(.*?)\n```", page(name), re.DOTALL)[1]


def test_the_readmes_transcript_is_real(simulated):
    transcript, operator = block("README.md", "text"), simulated.in_new_thread()
    questions = re.findall(r"^> (.*)", transcript, re.MULTILINE)
    assert "\n\n".join(f"> {question}\n{as_text(operator.say(question))}" for question in questions) == transcript


@pytest.mark.parametrize(
    "question", re.findall(r"`([^`]+)`", page("docs/asking.md").split("## What")[1].split("\n\n")[1])
)
def test_each_example_question_is_answered(simulated, question):
    answer = simulated.ask(question)
    assert answer.status == "answered"
    assert answer.total or not isinstance(answer.interpretation, Select)


def test_the_diagram_is_the_workflow():
    assert block("docs/architecture.md", "mermaid") == QUESTION.as_mermaid()


def test_every_setting_is_documented():
    documented = re.findall(r"`(?:MODEMBOT_)?([A-Z_]+)`", page("docs/configuration.md"))
    assert {name.upper() for name in Settings.model_fields} <= set(documented)


def test_the_example_site_file_loads(tmp_path):
    (tmp_path / "site.yaml").write_text(block("docs/configuration.md", "yaml"))
    assert "overheat" in load_knowledge(tmp_path / "site.yaml").fault_kinds
