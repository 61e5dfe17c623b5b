"""The progress bar, on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

console = Console(stderr=True, highlight=False, markup=False, emoji=False, soft_wrap=True)

_LINE_SECONDS = 10  # between lines, where there is no terminal to draw a bar on


@contextmanager
def progress(
    what: str, total: int, unit: str = "games", quiet: bool = False
) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each number of games finished."""
    if quiet:
        yield lambda _: None
        return
    columns = TextColumn("{task.description}", markup=False), BarColumn(20)
    bar = Progress(
        *columns,
        TextColumn("{task.fields[status]}", markup=False),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        refresh_per_second=4,
    )
    task = bar.add_task(what, total=total, status="")
    start = last_line = time.monotonic()
    done = 0

    def rate() -> float:
        return done / max(time.monotonic() - start, 1e-6)

    def advance(count: int) -> None:
        nonlocal done, last_line
        done += count
        left = timedelta(seconds=round(max(total - done, 0) / max(rate(), 1e-6)))
        status = f"{done:,} of {total:,} {unit}, {_per_second(rate())}, {left} left"
        bar.update(task, completed=done, status=status)
        if not console.is_terminal and time.monotonic() > last_line + _LINE_SECONDS:
            console.print(f"{what}: {status}")
            last_line = time.monotonic()

    with bar:
        yield advance
    unit = unit.removesuffix("s") if done == 1 else unit
    console.print(
        f"{what}: {done:,} {unit} in {time.monotonic() - start:.1f} s, {_per_second(rate())}"
    )


def _per_second(rate: float) -> str:
    return f"{rate:,.0f}/s" if rate >= 10 else f"{rate:.2g}/s"
