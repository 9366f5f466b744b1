"""Slack's `{"ok": false, "error": ...}`."""


class RefusalError(Exception):
    def __init__(self, error: str, detail: str = "") -> None:
        super().__init__(f"{error}: {detail}" if detail else error)
        self.error = error


def require(condition: object, error: str, detail: str = "") -> None:
    if not condition:
        raise RefusalError(error, detail)
