"""How often questions about the simulated plant are answered rightly."""
