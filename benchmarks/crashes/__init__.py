"""Whether each line is stored exactly once, however often the process is killed."""
