"""Every command and setting that the manual shows exists."""

import re
import shlex
from pathlib import Path

import pytest
import typer.main

from bot.cli.app import app
from config.settings import Settings, load_settings, variable_for

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("benchmarks/**/*.md"))]
MODEMBOT = typer.main.get_command(app)

_SHELL_BLOCK = re.compile(r"```(?:sh|bash|console|ini)\n(.*?)```", re.DOTALL)
_VARIABLES = {variable_for(name) for name in Settings.model_fields}


def found_in_pages(find):
    found = {(page.name, text) for page in PAGES for text in find(page.read_text(encoding="utf-8"))}
    return pytest.mark.parametrize(("page", "shown"), sorted(found))


def shell_lines(text):
    return [line for block in _SHELL_BLOCK.findall(text) for line in block.replace("\\\n", " ").splitlines()]


def whole_commands(text):
    """What follows the last `modembot` of each command in a shell block: before it may come Docker's own words."""
    for line in filter(lambda line: "modembot " in line, shell_lines(text)):
        words = shlex.shlex(line, posix=True, punctuation_chars="|&;<>")
        words.whitespace_split = True
        for command in re.split(r"\0[|&;<>]+\0", "\0".join(words)):
            if called := re.fullmatch(r"(?:.*\0)?(?:\S*bin/)?modembot\0(.*)", command):
                yield shlex.join(called[1].split("\0"))


def subcommand_of(words):
    command = MODEMBOT
    while hasattr(command, "commands") and words and not words[0].startswith("-"):
        assert words[0] in command.commands
        command, words = command.commands[words[0]], words[1:]
    return command, words


@found_in_pages(whole_commands)
def test_a_command_in_a_shell_block_parses(page, shown):
    command, words = subcommand_of(shlex.split(shown))
    if not {"--help", "--version"} & set(words):
        assert command.make_context(command.name, words).params


@found_in_pages(lambda text: re.findall(r"(?<!`)`modembot ([^`]+)`", text))
def test_a_command_named_in_a_sentence_has_those_options(page, shown):
    command, words = subcommand_of([word for word in shlex.split(shown) if word != "..."])
    options = {"--help", *(name for option in command.params for name in (*option.opts, *option.secondary_opts))}
    assert {word.partition("=")[0] for word in words if word.startswith("--")} <= options


@found_in_pages(lambda text: re.findall(r"\bMODEMBOT_[A-Z_]*[A-Z]\b", text))
def test_a_variable_is_a_setting(page, shown):
    assert shown in _VARIABLES or shown.startswith("MODEMBOT_TEST_")


@found_in_pages(lambda text: re.findall(r"\bMODEMBOT_(?!TEST_)\w+=(?:'[^']*'|\S+)", "\n".join(shell_lines(text))))
def test_a_value_given_to_a_setting_is_valid(page, shown, monkeypatch):
    variable, _, value = shlex.split(shown)[0].partition("=")
    monkeypatch.setenv(variable, value)
    assert list(map(variable_for, load_settings().model_fields_set)) == [variable]


def test_the_search_finds_commands_wherever_they_stand():
    block = "```sh\nA=1 .venv/bin/modembot ask 'a | b' | jq  # why\ndocker compose exec modembot modembot doctor\n```"
    assert list(whole_commands(block)) == ["ask 'a | b'", "doctor"]
