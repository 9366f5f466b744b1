"""The search for incidents: read the faults, find the bursts, and describe each."""
