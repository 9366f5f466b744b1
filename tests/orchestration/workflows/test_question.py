from orchestration.runs.journal import RunJournal
from orchestration.workflows.question import workflow
from tools.store.engine import StoreError


def trace(operator, answer):
    return RunJournal(operator.service.folder).trace(answer.run_id)


def test_a_run_is_journalled_without_its_rows(simulated):
    answer = simulated.ask("list the modems that had T3s")
    run = trace(simulated, answer)
    assert [step.state for step in run.steps] == ["initial_evaluation", "plan", "execute", "report", "evaluation"]
    assert run.steps[1].changes["plan"]["needs"] == ["filter_kind", "extract_entities"]
    assert answer.rows[-1]["cm_mac"] not in run.model_dump_json()


def test_a_failed_execution_goes_back_to_planning_and_then_tells_the_asker(plant, monkeypatch):
    def run_out_of_time(*_):
        raise StoreError("That took too long.")

    plant.say("how many T3s on NORTH1?")
    with monkeypatch.context() as patch:
        patch.setattr(workflow, "run_tools", run_out_of_time)
        answer = plant.say("and SOUTH1?")
    assert (answer.status, answer.headline) == ("failed", "I couldn't answer that. That took too long.")
    assert [step.target for step in trace(plant, answer).steps][2:4] == ["plan", "report"]
    assert plant.say("today").value == 2


def test_with_no_logs_it_says_how_to_load_some(operator):
    answer = operator.ask("how many T3s?")
    assert answer.status == "declined"
    assert "modembot ingest" in answer.headline
