"""Puts a result into words. Every sentence is computed from the Query and the rows."""
