"""From Slack to the inbox. Nothing here waits for the Web API, since it all runs before the acknowledgement."""
