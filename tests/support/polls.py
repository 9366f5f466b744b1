"""Polls whose every row is written out by the test, and Selects about them."""

from benchmarks.accuracy.truth import NOW, ZONE
from orchestration.report.state.answer import state_answer
from tools.analysis.needs import needs_of, run_tools
from tools.query.keys import STATE
from tools.query.model import Is, Select

OFFLINE, ONLINE = Is(STATE, ("offline",)), Is(STATE, ("online",))
SNR, TX, MER, ERRORS = (f"reading:{name}" for name in ("us_snr", "us_tx_power", "ds_mer", "uncorrectables"))

_HEADER = "Poll Time,MAC Address,MAC State,US SNR (dB),US Tx Power (dBmV),DS Power (dBmV),DS MER (dB),Uncorrectables"


def polled(time, mac, state="online(pt)", snr=36, tx=44, power=2, mer=40, errors=0):
    levels = (snr, tx, power, mer, errors) if "online" in state else ("",) * 5
    return ",".join(map(str, (time.isoformat(), mac, state, *levels)))


def load_polls(operator, rows, name="polls.csv"):
    operator.ingest([_HEADER, *rows], name)


def select(operator, *where, by=(), **fields):
    query = Select(where, group_by=by, zone=ZONE.key, dataset=operator.dataset, **fields)
    data = operator.service.dataset(operator.dataset).at(NOW)
    result = run_tools(needs_of(query), query, data)
    return state_answer(query, result, result.evidence, data)
