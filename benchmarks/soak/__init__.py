"""Runs `serve` for a long time, and watches its memory."""
