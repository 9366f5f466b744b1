"""The tools that answer a Query."""
