"""Whether the SNMP library is there. It has no wheel for Intel Macs, so it is not installed on them."""

from importlib import import_module

from config.errors import UserError


def require_snmp_library() -> None:
    try:
        import_module("gufo.snmp")
    except ImportError:
        raise UserError("Polling needs gufo_snmp. Run `pip install gufo_snmp`, or unset MODEMBOT_SNMP_CMTS.") from None
