"""From words to an Answer. Knows no Slack."""
