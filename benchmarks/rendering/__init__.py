"""Pictures of replies at a phone's width, for judging how they read."""
