"""The progress bar, which goes to standard error."""

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


def progress_bar(wanted: bool) -> Progress:
    """Each task needs a `note` field. Only a terminal shows the bar."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, quiet=not wanted)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(bar_width=24),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[note]}", markup=False),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not (wanted and console.is_terminal),
    )
