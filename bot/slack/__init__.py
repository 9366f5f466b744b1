"""The Slack adapter: inbox, workers and outbox."""
