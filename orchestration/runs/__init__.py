"""Runs and threads, kept in SQLite."""
