"""The protocol and the fallback on a real Ollama, not the model's accuracy.

Runs when TEST_OLLAMA is the path of the `ollama` program and TEST_OLLAMA_MODELS a folder that holds `smollm2:135m`.
"""

import os
import signal
import socket
import subprocess
import threading
import time

import httpx
import pytest

from bot.requests import WarmUpRequest

pytestmark = pytest.mark.skipif("TEST_OLLAMA" not in os.environ, reason="TEST_OLLAMA is not set")

MODEL = "smollm2:135m"
COUNTS = {
    "how many T3s on NORTH1 today?": 2,
    "number of errors yesterday": 5,
    "how many reboots?": 1,
    "how many modems had at least 2 T3s?": 2,
}


@pytest.fixture
def server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        host = f"127.0.0.1:{reserved.getsockname()[1]}"
    settings = {"OLLAMA_HOST": host, "OLLAMA_MODELS": os.environ["TEST_OLLAMA_MODELS"], "OLLAMA_NO_CLOUD": "1"}
    process = subprocess.Popen(
        [os.environ["TEST_OLLAMA"], "serve"],
        env=os.environ | settings | {"HOME": str(tmp_path)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    process.host = host
    try:
        for _ in range(300):
            try:
                httpx.get(f"http://{host}", trust_env=False)
                break
            except httpx.ConnectError:
                time.sleep(0.1)
        yield process
    finally:
        os.killpg(process.pid, signal.SIGKILL)  # the server, and the runner that it started
        process.wait()


@pytest.mark.parametrize("planner", ["hybrid", "state"])
def test_the_model_plans_within_its_schema_and_no_answer_is_wrong(with_model, server, planner):
    operator = with_model(ollama_host=server.host, model=MODEL, planner=planner, model_deadline=100)
    operator.service.warm_up(WarmUpRequest(wait=True))
    answers = [operator.ask(question) for question in COUNTS]
    assert [answer.value for answer in answers] == list(COUNTS.values())
    assert all(answer.model_calls for answer in answers)
    for answer in answers:
        assert answer.planner == planner or "plan " in answer.planner_note or "stopped before" in answer.planner_note
    assert planner in {answer.planner for answer in answers}


def test_a_missing_model_gives_the_rules_answer(with_model, server):
    answer = with_model(ollama_host=server.host, model="absent:1b", planner="hybrid").ask("how many reboots?")
    assert (answer.value, answer.planner_note) == (
        1,
        "The rules took over because Ollama has no model called absent:1b.",
    )


def test_killing_the_server_mid_question_gives_the_rules_answer(with_model, server):
    operator = with_model(ollama_host=server.host, model=MODEL, planner="hybrid")
    os.kill(server.pid, signal.SIGSTOP)  # so that the question is certainly still open when it dies
    threading.Timer(1.5, os.kill, [server.pid, signal.SIGKILL]).start()
    answer = operator.ask("how many reboots?")
    assert (answer.value, answer.planner, answer.model_calls) == (1, "rules", 1)
    assert "can't be reached" in answer.planner_note
