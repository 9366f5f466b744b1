"""An Answer as text, JSON or a Slack message."""
