"""From a model's restatement to its trace, the list of confirmed ones and a file for `eval`."""

import json

from typer.testing import CliRunner

from bot.cli.app import app
from bot.operations.doctor.restating import TRIALS, try_model
from bot.scoring import EvalCase
from tests.orchestration.planners.conftest import asker, ollama, with_model  # noqa: F401
from tests.support.ollama import says

MISSED = "how many modems went kaplooey on NORTH1?"


def run(operator, *words):
    result = CliRunner().invoke(app, [*words, "--data-dir", str(operator.service.folder.path)], catch_exceptions=False)
    return result.stdout


def test_a_trace_tells_a_shortening_from_what_the_model_wrote(asker, ollama):  # noqa: F811
    ollama.script.append(says("count quibbling T3s"))
    trace = run(asker, "runs", str(asker.say("how many quibbling T3s?").run_id))
    assert "model wrote: count quibbling T3s\n      shortened to: count T3s\n" in trace


def test_a_confirmed_wording_is_traced_listed_exported_and_removed(asker, ollama):  # noqa: F811
    ollama.script.append(says("count modems with reboots on A1"))
    confirmed = asker.say(MISSED, "yes")
    disliked = asker.say("how many T4s yesterday, any node?")
    asker.service.rate(disliked.run_id, "U1", False)

    trace = run(asker, "runs", str(confirmed.run_id))
    assert "model wrote: count modems with reboots on NORTH1" in trace
    assert "check, adds nothing: only offered, as it added “reboots”" in trace
    assert "check, loses nothing: passed" in trace

    cases = {
        case.question: case for case in map(EvalCase.model_validate_json, run(asker, "wordings", "export").splitlines())
    }
    assert cases[MISSED].expect.verdict(confirmed) == "right"
    judge = cases["how many T4s yesterday, any node?"].expect.verdict
    assert (judge(disliked), judge(confirmed)) == ("wrong", "unjudged")

    listed = json.loads(run(asker, "wordings", "list", "--json"))
    assert (listed["restatement"], "NORTH1" in listed["wording"].upper()) == ("count modems with reboots on A1", False)
    run(asker, "wordings", "remove", str(listed["id"]))
    assert "No restatement" in run(asker, "wordings", "list")


def test_doctor_scores_the_models_restatements(simulated, with_model, ollama):  # noqa: F811
    service = with_model(ollama_host=ollama.url).service
    ollama.script += [says(""), *(says(plain) for _, plain in TRIALS[:-1]), says("count reboots")]
    [finding] = try_model(service, "test")
    assert finding.verdict == "ok"
    assert finding.text.startswith("test restated 4 of 5 messages rightly, in ")
