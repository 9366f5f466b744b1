"""Fuzzing the log readers."""
