"""What is wrong and where, computed from rows."""
