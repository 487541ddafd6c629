"""Which folders are watched, and which files in them count."""

import sys
from collections.abc import Iterator, Sequence
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from threading import Event

import watchfiles

from kibitz_cli.errors import CommandError
from kibitz_server.games.catalogue import GROUP

SUFFIXES = (".py", ".js", ".mjs")
"""Only code counts, or the store's file or a log in the same folder would restart the server for ever."""
INSTALLED = {"site-packages", "dist-packages"}
NOT_THE_AUTHORS = {"__pycache__", "node_modules", *INSTALLED}
QUIET_MS, LONGEST_WAIT_MS = 40, 400
"""An editor may save in several steps, as by a rename. They count as one once files have been quiet for a moment."""


def folders_to_watch(references: Sequence[str]) -> tuple[list[Path], list[str]]:
    """The folders of the games that `--game` names or that are installed, and any warnings. It imports none of them."""
    here = Path.cwd().resolve()
    modules = {each.partition(":")[0] for each in (*references, *(point.value for point in entry_points(group=GROUP)))}
    folders, warnings = {here} if references else set(), []
    if references:
        sys.path.insert(0, str(here))
    try:
        found = [find_spec(name) for name in {module.partition(".")[0] for module in modules} - {"kibitz_engines", ""}]
    finally:
        if references:
            sys.path.remove(str(here))
    for spec in filter(None, found):
        beside = [str(Path(spec.origin).parent)] if spec.origin and spec.has_location else []
        for place in spec.submodule_search_locations or beside:
            if INSTALLED.isdisjoint(Path(place).parts):
                folders.add(Path(place).resolve())
            else:
                warnings.append(f"Warning: {spec.name} is installed as a copy. For edits to count, use pip install -e.")
    outermost = [folder for folder in folders if folder.is_dir() and folders.isdisjoint(folder.parents)]
    return sorted(outermost) or [here], sorted(warnings)


def saved_files(folders: Sequence[Path], stop: Event) -> Iterator[set[Path]]:
    """Gives a set, mostly an empty one, many times a second. No save is missed once the first has come."""

    def counts(_: watchfiles.Change, name: str) -> bool:
        path = Path(name)
        inside = [path.relative_to(folder).parts for folder in folders if path.is_relative_to(folder)]
        # Editors' lock files begin with a dot, as do the folders of tools.
        is_foreign = any(part.startswith(".") or part in NOT_THE_AUTHORS for parts in inside for part in parts)
        return path.suffix in SUFFIXES and not is_foreign

    try:
        # Its own filter would hold back the empty sets for as long as some other file keeps changing.
        for changes in watchfiles.watch(
            *folders,
            watch_filter=None,
            step=QUIET_MS,
            debounce=LONGEST_WAIT_MS,
            rust_timeout=1,
            yield_on_timeout=True,
            stop_event=stop,
            ignore_permission_denied=True,
        ):
            yield {Path(name) for change, name in changes if counts(change, name)}
    except (OSError, RuntimeError) as error:
        names = ", ".join(map(str, folders))
        raise CommandError(f"Cannot watch {names}: {error}. Run this in the game's own folder.") from None
