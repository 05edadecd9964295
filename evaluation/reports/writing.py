"""Writing a report's files. Every target is checked before any is written."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

from ...envs.kit.errors import UsageError, as_path
from ...storage.files import (
    check_marked,
    check_replaceable,
    check_target,
    write_atomically,
    write_csv,
    write_json,
)
from . import csv_table
from .marl_eval import export, is_our_export
from .sources import read_sources

Where = str | os.PathLike[str]
_PAGE_START = "<!doctype html>\n<!-- hullbreach report -->"


def report(
    sources: Where | Iterable[Where],
    out: Where = "report.html",
    *,
    title: str = "hullbreach report",
    figures: Where | None = None,
    csv: Where | None = None,
    marl_eval: Where | None = None,
) -> Path:
    """Write one self-contained page, and give its path. The keywords name further files."""
    from .figures import MARK  # Matplotlib and Jinja are slow to import
    from .page import render
    from .reproducing.commands import reproduce

    several = isinstance(sources, Iterable) and not isinstance(sources, str)
    paths = [as_path("a source", path) for path in (cast(Any, sources) if several else [sources])]
    given = {"out": out, "figures": figures, "csv": csv, "marl_eval": marl_eval}
    targets = {
        name: as_path(name, path)
        for name, path in given.items()
        if path is not None or name == "out"
    }
    found = read_sources(paths, targets.values())
    _check_targets(targets)
    curves = export(found) if "marl_eval" in targets else None
    script = reproduce(found, title, targets)
    page, pictures = render(
        found, title, script, curves.notes if curves else [], targets.get("figures")
    )
    _check_distinct([*pictures, *(file for name, file in targets.items() if name != "figures")])
    for file in pictures:
        check_marked(file, MARK, "a report's figure")

    write_atomically(targets["out"], page.encode(errors="backslashreplace"))
    for file, content in pictures.items():
        write_atomically(file, content)
    if "csv" in targets:
        write_csv(targets["csv"], csv_table.COLUMNS, csv_table.csv_rows(found))
    if curves:
        write_json(targets["marl_eval"], curves.content)
    return targets["out"]


def _check_targets(targets: dict[str, Path]) -> None:
    """All but the figures' files, whose names depend on what there is to draw."""
    page = targets["out"]
    files = [file for name, file in targets.items() if name != "figures"]
    _check_distinct(files)
    if page.suffix.lower() in (".pdf", ".png", ".svg", ".csv", ".json", ".md"):
        raise UsageError(f"a report is an HTML page, so it cannot be {page}")
    check_replaceable(page, _PAGE_START, "a report")
    if "figures" in targets:
        if targets["figures"].is_file():
            raise UsageError(f"{targets['figures']} is a file. Give --figures a folder")
        _check_distinct([*files, targets["figures"] / "any figure"])
    if "csv" in targets:
        check_replaceable(targets["csv"], ",".join(csv_table.FIRST_COLUMNS), "a report's table")
    if "marl_eval" in targets:
        check_target(targets["marl_eval"], is_our_export, "a report's data for marl-eval")


def _check_distinct(files: Iterable[Path]) -> None:
    """Nor may one be named as the folder of another."""
    paths = [file.resolve() for file in files]
    folders = {folder for path in paths for folder in path.parents}
    if len(set(paths) - folders) < len(paths):
        raise UsageError("the page and the other files each need a name of their own")
