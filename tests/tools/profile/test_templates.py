import pytest

from tools.profile.templates import template_of


@pytest.mark.parametrize(
    ("message", "template"),
    [
        ("T3 time-out on IPv6  channel 3 4 12", "T3 time-out on IPv6 channel <n>"),
        ("02:00:00:aa:00:0a and 0200.00aa.000b", "<mac> and <mac>"),
        ("lease 100.64.9.1 or 2001:db8::1 until 12:00:01", "lease <ip> or <ip> until <time>"),
        ("NRTH03A01 in 0x64030000 took 5.5ms", "<id> in <n> took <n>ms"),
    ],
)
def test_values_are_masked_and_words_stay(message, template):
    assert template_of(message) == template
