"""From files to stored rows."""
