"""What a polled CMTS is called among the feeds."""

from config.settings import HostAndPort

SNMP_FEED = "snmp "


def feed_name(cmts: HostAndPort) -> str:
    return f"{SNMP_FEED}{cmts}"
