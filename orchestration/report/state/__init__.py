"""Replies about the modems' state and levels."""
