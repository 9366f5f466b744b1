"""Polling CMTSes over SNMP. It only ever reads."""
