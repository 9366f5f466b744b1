"""The first sentence of a reply: the answer itself, complete enough for a notification."""
