"""A bar for each stage of a long job, on a terminal's standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress, TaskID


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    console = Console(stderr=True)
    console.quiet = not console.is_terminal  # Older versions of rich end even disabled bars with an empty line.
    stages: dict[str, TaskID] = {}
    with Progress(console=console, redirect_stdout=False, disable=not console.is_terminal) as progress:

        def show(stage: str, done: int, total: int) -> None:
            if stage not in stages:
                stages[stage] = progress.add_task(stage)
            # A stage with nothing to do is done.
            progress.update(stages[stage], completed=done if total else 1, total=total or 1)

        yield show


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
