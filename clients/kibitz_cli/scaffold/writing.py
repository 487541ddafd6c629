"""Copies the template into a new folder, with the game's names filled in."""

import json
import re
from importlib.resources import files
from pathlib import Path

from kibitz_cli.errors import CommandError
from kibitz_cli.scaffold.names import Names

FILES = {
    "init.py.in": "@PACKAGE@/__init__.py",
    "rules.py.in": "@PACKAGE@/rules.py",
    "view.js.in": "@PACKAGE@/view.js",
    "test.py.in": "test_@PACKAGE@.py",
    "pyproject.toml.in": "pyproject.toml",
    "gitignore.in": ".gitignore",
}


def write_package(names: Names) -> None:
    """An empty folder may be there already. Nothing is ever overwritten."""
    folder = Path(names.folder)
    values = {
        "FOLDER": names.folder,
        "PACKAGE": names.package,
        "CLASS": names.game_class,
        "TITLE": json.dumps(names.title, ensure_ascii=False),
    }

    def filled(text: str) -> str:
        return re.sub(r"@([A-Z]+)@", lambda match: values[match[1]], text)

    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise CommandError(f"{folder} already exists, and was left as it is. Move it, or pick another name.")
        (folder / names.package).mkdir(parents=True)
        for source, target in FILES.items():
            with (folder / filled(target)).open("x", encoding="utf-8") as file:
                file.write(filled((files(__package__) / "template" / source).read_text(encoding="utf-8")))
    except OSError as error:
        raise CommandError(f"Cannot write {error.filename or folder}: {error.strerror}.") from None
