"""From a sentence of phrases to a Query, or to an edit of the last one."""
