"""How people reach modembot, and the one place where its parts are wired together."""
