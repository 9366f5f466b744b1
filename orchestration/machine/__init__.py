"""The state machine that runs every workflow. Knows no logs."""
