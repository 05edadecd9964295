"""Writing a report's files."""

import base64
import os
import shlex
from collections.abc import Iterable
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any, cast

from ...envs.kit.errors import UsageError, as_path
from ...envs.registry import MISSIONS
from ...storage.files import check_replaceable, write_atomically, write_csv, write_json
from . import exports
from .sources import read_sources

Where = str | os.PathLike[str]
_PAGE_START = "<!doctype html>\n<!-- hullbreach report -->"
_FIGURE_KINDS = ("png", "svg", "pdf")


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
    # Matplotlib and Jinja are slow to import.
    import jinja2

    from .figures import plain_text, saved
    from .sections import evaluation_section, study_section, tournament_section

    several = isinstance(sources, Iterable) and not isinstance(sources, str)
    paths = [as_path("a source", path) for path in (cast(Any, sources) if several else [sources])]
    found, page = read_sources(paths), as_path("out", out)
    figures, csv, marl_eval = (
        None if path is None else as_path(name, path)
        for name, path in (("figures", figures), ("csv", csv), ("marl_eval", marl_eval))
    )
    _check_targets(page, figures, csv, marl_eval)
    curves = exports.marl_eval(found)
    if marl_eval and not curves:
        raise UsageError("marl-eval's file holds learning curves, and these sources have none")
    command = ["hullbreach", "report", *map(str, paths), "--out", str(page)]
    pages = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    with plain_text():
        sections = [
            *map(study_section, found.studies),
            *(tournament_section(*named) for named in found.tournaments.items()),
            *(evaluation_section(*named) for named in found.evaluations.items()),
        ]
        text = pages.from_string(Path(__file__).with_name("page.html").read_text("utf-8")).render(
            title=title,
            version=version("hullbreach"),
            sections=sections,
            commands=[*found.commands, shlex.join(command)],
            files=found.files,
            encoded=lambda figure: base64.b64encode(saved(figure, "svg")).decode(),
        )
        write_atomically(page, text.encode())
        for number, section in enumerate(sections, 1):
            for block, kind in product(section.blocks, _FIGURE_KINDS):
                if figures and block.figure:
                    name = f"{number}_{block.title.lower().replace(' ', '_')}.{kind}"
                    write_atomically(figures / name, saved(block.figure, kind))
    if csv:
        write_csv(csv, exports.CSV_HEADER, exports.csv_rows(found))
    if marl_eval:
        write_json(marl_eval, curves)
    return page


def _check_targets(page: Path, figures: Path | None, csv: Path | None, curves: Path | None) -> None:
    targets = [target.resolve() for target in (page, figures, csv, curves) if target]
    if len(set(targets)) < len(targets):
        raise UsageError("the page and the other files each need a name of their own")
    if page.suffix.lower() in (".pdf", ".png", ".svg", ".csv", ".json", ".md"):
        raise UsageError(f"a report is an HTML page, so it cannot be {page}")
    check_replaceable(page, _PAGE_START, "a report")
    if figures and figures.is_file():
        raise UsageError(f"{figures} is a file. Give --figures a folder")
    if csv:
        check_replaceable(csv, ",".join(exports.CSV_HEADER), "a report's table")
    if curves:
        starts = tuple(f'{{\n  "{mission.id}": {{' for mission in MISSIONS)
        check_replaceable(curves, starts, "marl-eval's data")
