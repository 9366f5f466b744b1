"""Who decides which tools run: the rules, or a model that the words must bear out."""
