"""An Answer as text, JSON, a Slack message, a chart or a CSV file."""
