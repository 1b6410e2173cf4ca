"""The docs' code runs, their links lead somewhere, and their tables are current."""

import re
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner

from s3a.cli import main
from tests.tour import ROOT
from tools import document_exporter
from tools.document_psion import PAGE, current_page

BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return BLOCK.findall((ROOT / "docs" / page).read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_tutorial_works_step_by_step(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language, file, code in blocks("tutorial.md"):
        if language == "python":
            (tmp_path / file).write_text(code, "utf-8")
            continue
        for program, *arguments in map(shlex.split, code.splitlines()):
            if program == "s3a":
                result = CliRunner().invoke(main, arguments)
                assert result.exit_code == 0, result.output
            else:
                subprocess.run([sys.executable, "-m", program, *arguments], check=True)
    assert (tmp_path / "dist/GUESS/OPL/GUESS.OPL").is_file()


def test_the_readme_shows_the_script_as_it_is():
    _, file, code = blocks("../README.md")[0]
    assert code == (ROOT / file).read_text("utf-8")


def test_the_slow_script_is_found_out_and_mended(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    figure, printed, totals = re.compile(r"\d[\d,.]*"), "", []
    for language, file, code in blocks("speed.md"):
        if language == "python":
            (tmp_path / file).write_text(code, "utf-8")
        elif language == "text":  # its figures may drift a little with the exporter
            assert figure.sub("", code).split() == figure.sub("", printed).split()
            shown, found = (float(figure.findall(text)[1]) for text in (code, printed))
            assert found == pytest.approx(shown, rel=0.1)
            totals.append(found)
        elif code.startswith("s3a"):
            printed = CliRunner().invoke(main, shlex.split(code)[1:]).stdout
        else:
            subprocess.run([sys.executable, "-m", *shlex.split(code)], check=True)
    assert totals[0] > 8 * totals[1]


def test_the_example_of_the_api(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ((_, _, code),) = blocks("api.md")
    exec(code, {})
    assert (tmp_path / "table.png").is_file()


def test_the_exporters_dumps_are_real():
    shown, real = document_exporter.PAGE.read_text("utf-8"), document_exporter.current_page()
    assert shown == real, "run: python -m tools.document_exporter"


def test_the_methods_of_psion_are_listed_as_they_are():
    assert PAGE.read_text("utf-8") == current_page(), "run: python -m tools.document_psion"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"`[^`\n]+`", "", page.read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", prose):
        target = page.parent / file if file else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)
