"""Live feeds: followed files, and the syslog listener."""
