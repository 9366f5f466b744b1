"""A seeded, simulated cable plant."""
