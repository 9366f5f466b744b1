"""Settings and domain knowledge."""
