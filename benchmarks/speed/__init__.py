"""modembot against the tools that operators would use instead, on a simulated plant. See docs/performance.md."""
