"""Rules that reduce runs of tagged words to phrases: a time, a named entity, an event, a bound, a reference."""
