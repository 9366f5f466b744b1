"""Files: the three steps of an upload, and downloads."""

import itertools
import mimetypes
from dataclasses import dataclass, field
from typing import Any

from tests.support.slack.refusal import require

Json = dict[str, Any]

SIGN_IN_PAGE = b"<!DOCTYPE html><html><head><title>Slack</title></head><body>Sign in to your workspace</body></html>"


@dataclass
class File:
    id: str
    name: str
    size: int
    content: bytes | None = None
    is_shared: bool = False
    redirects_to: str | None = None
    overrides: Json = field(default_factory=dict)  # of what files.info says

    @property
    def mimetype(self) -> str:
        return mimetypes.guess_type(self.name)[0] or "text/plain"


class Files:
    def __init__(self) -> None:
        self.host = ""
        self.by_id: dict[str, File] = {}
        self._numbers = itertools.count(1)

    def add(self, name: str, size: int, content: bytes | None = None) -> File:
        file = File(f"F{next(self._numbers):06}", name, size, content)
        self.by_id[file.id] = file
        return file

    def reserve(self, arguments: Json) -> Json:
        require(arguments.get("filename") and int(arguments.get("length", 0)) > 0, "invalid_arguments")
        file = self.add(arguments["filename"], int(arguments["length"]))
        return {"file_id": file.id, "upload_url": f"{self.host}/upload/{file.id}"}

    def receive(self, file_id: str, content: bytes) -> bool:
        file = self.by_id[file_id]
        file.content = content if len(content) == file.size else None
        return file.content is not None

    def complete(self, file_id: str) -> Json:
        """Slack documents that this can be done only once, but not the name of the error."""
        file = self.by_id.get(file_id)
        require(file and file.content is not None, "file_not_found")
        require(not self.by_id[file_id].is_shared, "already_completed")
        self.by_id[file_id].is_shared = True
        return self.describe(file_id)

    def describe(self, file_id: str) -> Json:
        require(file_id in self.by_id, "file_not_found")
        file, url = self.by_id[file_id], f"{self.host}/download/{file_id}"
        facts = {"id": file.id, "name": file.name, "size": file.size, "mimetype": file.mimetype}
        return facts | {"url_private": url, "url_private_download": url} | file.overrides
