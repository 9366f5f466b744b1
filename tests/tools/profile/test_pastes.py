import pytest

from tests.support.small_plant import SMALL_PLANT, A
from tools.profile.pastes import looks_like_log

LINE = SMALL_PLANT[-2]
ROW = "11/04/2026 02:05\t82000200\t3\tNo Ranging Response received - T3 time-out;CM-MAC=02:00:00:aa:00:0a;"


@pytest.mark.parametrize(
    "text",
    [
        LINE,
        f"```{LINE}\n{LINE}```",
        f"what do you make of these?\n{LINE}\n{LINE}",
        f"{ROW}\n{ROW}",
        "pod,log\n" + f'vcmts-north-1,"{SMALL_PLANT[0]}"\n' * 3,
        "Time Not Established Critical (3) No Ranging Response received - T3 time-out",
        "02:05:00\nWed Nov 4 2026\nCritical (3)\nT3 time-out\n02:06:00\nWed Nov 4 2026\nNotice (6)\nHonoring MDD",
        '[{"time": "2026-11-04T02:05:00Z", "priority": "critical", "message": "T3 time-out"}]',
    ],
)
def test_a_pasted_log_is_one(text):
    assert looks_like_log(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        f"T3s for {A} since 2026-11-04 02:05:00",
        "2026-11-04 02:05:00 to 03:00:00, top modems by T3s",
        f"what does this mean: {LINE}",
        f"{LINE} - is that bad?",
        f"which of these had T3s?\n{A}\n{A}\n{A}",
        "02:05 tech on site\n02:40 amp swapped\nany T3s since?",
    ],
)
def test_a_question_is_not(text):
    assert not looks_like_log(text)
