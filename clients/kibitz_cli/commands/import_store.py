"""`kibitz import`: restores what `kibitz export` wrote. Servers may be running."""

import argparse
import asyncio
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from kibitz_cli.errors import CommandError
from kibitz_cli.progress_bars import counted, progress_bars
from kibitz_cli.settings_flags import add_store_flag
from kibitz_server.backup.exporting import OnProgress
from kibitz_server.backup.file import BadExport
from kibitz_server.backup.importing import import_store, survey
from kibitz_server.stores.errors import StoreError
from kibitz_server.stores.opening import store_at


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="written by `kibitz export`, or - for standard input")
    add_store_flag(parser)
    parser.add_argument(
        "--skip-existing", action="store_true", help="keep the rooms that the store already has, and add the others"
    )


def run(arguments: argparse.Namespace) -> None:
    name = "The input" if arguments.file == "-" else arguments.file
    try:
        with _seekable(arguments.file) as file, progress_bars() as bars:
            outcome = asyncio.run(_import(arguments.store, file, bars, skip_existing=arguments.skip_existing))
    except BadExport as error:
        raise CommandError(f"{name} {error}. Nothing was imported.") from None
    except StoreError as error:
        raise CommandError(str(error)) from None
    except OSError as error:
        raise CommandError(f"Cannot read {arguments.file}: {error.strerror}.") from None
    print(outcome, file=sys.stderr)


async def _import(address: str, file: BinaryIO, bars: OnProgress, *, skip_existing: bool) -> str:
    contents = survey(file, bars)
    async with store_at(address) as store:
        await store.check()
        target, existing = store.backend.description, contents.rooms & (await store.names()).rooms
        if existing and not skip_existing:
            raise CommandError(
                f"Nothing was imported: {target} already has {counted(len(existing), 'room')} of the "
                f"{len(contents.rooms):,} in the export. Use an empty store, or --skip-existing to add only the others."
            )
        try:
            await import_store(store, file, contents, bars)
        except StoreError as error:
            raise CommandError(f"{str(error).rstrip('.')}. Once that is mended, go on with --skip-existing.") from None
    skipped = f" Skipped {counted(len(existing), 'room')} that it already had." if existing else ""
    return f"Imported {counted(len(contents.rooms - existing), 'room')} into {target}.{skipped}"


@contextmanager
def _seekable(name: str) -> Iterator[BinaryIO]:
    """The file is read twice, so a pipe is copied first."""
    with sys.stdin.buffer if name == "-" else Path(name).expanduser().open("rb") as source:
        if source.isatty():
            raise CommandError("Name a file, or redirect the input.")
        if source.seekable():
            yield source
            return
        with TemporaryFile() as copy:
            shutil.copyfileobj(source, copy)
            yield copy
