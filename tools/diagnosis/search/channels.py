"""The channels that an impairment is on."""

from config.knowledge import MODEM
from tools.diagnosis.incident import UNNAMED, Incident
from tools.query.keys import CHANNEL
from tools.query.model import LINES, Count, Is, Select, of_kind
from tools.query.values import Window
from tools.store.dataset import Dataset

_CAUSES = ("upstream_noise", "downstream_impairment", "drop_or_home")
_SAMPLE = 500  # modems
_FEWEST_LINES, _MOST_CHANNELS = 5, 3
_MOSTLY, _CLEAR_LEAD = 0.6, 3


def impaired_channels(incident: Incident, data: Dataset) -> tuple[int, ...]:
    """The few that its faults name far more often than any other. Trouble on every channel names none."""
    if incident.cause not in _CAUSES or not incident.symptoms:
        return ()
    whose = () if UNNAMED in incident.modems else (Is(MODEM, incident.modems[:_SAMPLE]),)
    faults = Select((*whose, *of_kind(*(symptom.kind for symptom in incident.symptoms))))
    tallies = data.tallies(faults.during(Window(start=incident.start, end=incident.end)), CHANNEL, Count(LINES))
    named = sorted(((lines, int(name)) for name, lines in tallies.items() if name.isdecimal()), reverse=True)
    counts = [lines for lines, _ in named]
    for number in range(1, min(len(named), _MOST_CHANNELS) + 1):
        leads = counts[number - 1] >= max(_CLEAR_LEAD * max(counts[number:], default=0), _FEWEST_LINES)
        if leads and sum(counts[:number]) >= _MOSTLY * sum(counts) and not number == len(named) == _MOST_CHANNELS:
            return tuple(sorted(channel for _, channel in named[:number]))
    return ()
