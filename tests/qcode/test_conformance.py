import pytest

from s3a.backends.mame.locate import find_roms
from tools.conformance import recordings, table
from tools.conformance.suite import suites

SUITES = {suite.name: suite for suite in suites()}


@pytest.mark.parametrize("name", SUITES)
def test_bytes_logs_and_screens_are_the_roms(name):
    assert recordings.differences(SUITES[name]) == []


@pytest.mark.rom
@pytest.mark.parametrize("name", [name for name, suite in SUITES.items() if suite.draws_text])
def test_text_is_the_roms_with_its_fonts(name):
    assert recordings.differences(SUITES[name], find_roms()) == []


def test_the_table_of_keywords_is_up_to_date():
    assert table.PAGE.read_text("utf-8") == table.page(), "python -m tools.conformance table"


def test_every_keyword_translates_and_each_that_runs_has_a_case():
    rows = table.rows()
    assert [row.keyword for row in rows if not row.translates] == []
    assert [row.keyword for row in rows if row.runs and not row.suites] == []
