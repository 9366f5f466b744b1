"""Running the bot: the parts of `serve`, health, the doctor, retention and backups."""
