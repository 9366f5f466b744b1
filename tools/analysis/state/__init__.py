"""Answers about the modems' state and levels: the columns whose keys start with `reading:`."""
