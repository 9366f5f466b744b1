"""The Slack adapter: requests are received into an inbox, answered into an outbox, and sent from there."""
