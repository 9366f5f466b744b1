"""What a body of logs holds: its profile, its patterns and its domain."""
