"""Scores the search for incidents on simulated plants."""
