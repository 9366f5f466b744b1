"""One reader for each shape of log."""
