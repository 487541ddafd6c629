"""The file in which the terminal keeps its player's key for one server."""

import os
import re
import sys
from pathlib import Path
from tempfile import mkstemp
from urllib.parse import quote

from kibitz_client.address import without_login


def config_folder() -> Path:
    if own := os.environ.get("KIBITZ_CONFIG_DIR"):
        return Path(own)
    usual = os.environ.get("APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME", "")
    return Path(usual if os.path.isabs(usual) else os.path.expanduser("~/.config")) / "kibitz"


class KeyFile:
    """Each server has its own, so that a key is sent only to the server that made it."""

    def __init__(self, url: str) -> None:
        self.path = config_folder() / "keys" / quote(without_login(url), safe="")

    def read(self) -> str | None:
        try:
            key = self.path.read_text("ascii").strip()
        except (OSError, ValueError):
            return None
        return key if re.fullmatch(r"[!-~]{1,200}", key) else None

    def can_write(self) -> bool:
        try:
            self._draft("").unlink()
        except OSError:
            return False
        return True

    def write(self, key: str) -> None:
        draft = self._draft(key)
        try:
            draft.replace(self.path)
        finally:
            draft.unlink(missing_ok=True)

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)

    def _draft(self, key: str) -> Path:
        """Only its owner can read it, from the moment that it is made."""
        if self.path.parts[0] == "~":
            raise FileNotFoundError("This user has no home folder.")
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        descriptor, name = mkstemp(dir=self.path.parent, suffix=".part")
        with open(descriptor, "w", encoding="ascii") as file:
            file.write(f"{key}\n")
        return Path(name)
