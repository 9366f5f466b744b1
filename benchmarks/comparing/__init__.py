"""Scores the trend and the modem card on simulated plants."""
