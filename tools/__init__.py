"""All that touches logs. Knows no language and no model."""
