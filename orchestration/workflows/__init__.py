"""The workflows, as states of the machine."""
