"""How soon a live line can be asked about."""
