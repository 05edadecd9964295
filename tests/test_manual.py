"""The manual and the committed playthroughs are true."""

import re
import subprocess
import sys

import pytest

from tests.generated import ROOT, texts

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_generated_files_are_current():
    for file, text in texts():
        assert file.read_text("utf-8") == text, (
            f"if the change is meant, `make generated` rewrites {file}"
        )


def snippets(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if snippets(p, "python")], ids=lambda p: p.name)
def test_a_pages_python_runs(page, tmp_path):
    for example in snippets(page, "toml"):
        (tmp_path / example.split()[1]).write_text(example, "utf-8")  # named in its first line
    code = "\n".join(snippets(page, "python"))
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\(([^):#]+)[)#]", page.read_text("utf-8")):
        assert (page.parent / link).exists(), link
