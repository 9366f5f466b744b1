"""Tells the question from the chatter around it, and spots what must be declined."""
