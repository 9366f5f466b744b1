"""The words for what each tool in tools/diagnosis finds."""
