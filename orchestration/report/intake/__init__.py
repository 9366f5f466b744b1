"""What is said of logs that have just been ingested or uploaded."""
