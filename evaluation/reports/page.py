"""A report's page, and the files of its figures."""

import base64
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import jinja2
from matplotlib.figure import Figure

from .figures import default_style, saved
from .reproducing.script import Script
from .sections.blocks import Section
from .sections.evaluations import comparison_section, evaluation_section
from .sections.tournaments import tournament_section
from .sections.trainings import study_section
from .sources import Sources
from .studies import Study

_FIGURE_KINDS = ("png", "svg", "pdf")


def render(
    sources: Sources, title: str, script: Script, left_out: Sequence[str], figures: Path | None
) -> tuple[str, dict[Path, bytes]]:
    """The page, and each figure's files if they have a folder."""
    templates = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    template = templates.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    skipped = [f"Skipped {path}: {why}" for path, why in sources.skipped.items()]
    with default_style():
        sections = _sections(sources)
        page = template.render(
            title=title,
            version=version("hullbreach"),
            left_out=[*skipped, *left_out],
            sections=sections,
            script=script,
            encoded=_encoded,
        )
        return page, _figure_files(sections, figures) if figures else {}


def _sections(sources: Sources) -> list[Section]:
    sections = [
        study_section(study) if isinstance(study, Study) else comparison_section(study)
        for study in sources.studies
    ]
    sections += [tournament_section(*named) for named in sources.tournaments.items()]
    sections += [evaluation_section(*named) for named in sources.evaluations.items()]
    return sections


def _encoded(figure: Figure) -> str:
    return base64.b64encode(saved(figure, "svg")).decode()


def _figure_files(sections: Sequence[Section], folder: Path) -> dict[Path, bytes]:
    files: dict[Path, bytes] = {}
    for number, section in enumerate(sections, 1):
        for block in section.blocks:
            name = re.sub(r"\W+", "_", f"{number} {block.title.lower()}")
            if block.figure:
                files |= {folder / f"{name}.{k}": saved(block.figure, k) for k in _FIGURE_KINDS}
    return files
