"""Run with `pytest`, or on the real ROM with `pytest --psion-on mame`."""

from pathlib import Path

import pytest

LOG = "EXP/EXPENSES.EXP"
JUNE = Path(__file__).with_name("june.odb").read_bytes()
with_june = pytest.mark.psion(files={LOG: JUNE})


def test_an_expense_is_added_changed_and_deleted(psion):
    psion.keys('Psion+a "Taxi" Down "12.05" Enter')
    assert "3/6 Taxi 12.05" in psion.text
    psion.keys('Enter Down "-0.5" Enter')
    assert "3/6 Taxi -0.50" in psion.text
    psion.keys("Delete y")
    assert "Taxi" not in psion.text


@with_june
def test_the_chart_adds_up_and_opl_finds_the_vat(psion):
    psion.press("Psion+c")
    assert all(part in psion.text for part in ("Total 264.28", "VAT 39.36", "Hotel 107.00"))


@with_june
def test_find_scrolls_to_the_expense(psion):
    assert "Leeds" not in psion.text
    psion.keys('Psion+f "leeds" Enter Delete')
    assert "Delete 46.50 of 1996-05-28?" in psion.text


@with_june
def test_the_export_has_a_row_for_each(psion):
    psion.keys("Psion+e Enter")
    rows = psion.files["EXP/EXPENSES.CSV"].decode("cp850").splitlines()
    assert len(rows) == 15
    assert rows[5] == '1996-05-29,13:00:00,Food,"Lunch, with the buyer",38.75,100235'


@with_june
def test_a_new_file_leaves_the_old_one_alone(psion):
    psion.keys('New=july Psion+a "Tea" Enter')
    assert "JULY 1 in all" in psion.text
    assert psion.files[LOG] == JUNE


@pytest.mark.psion(files={LOG: b"a letter, and no log"})
def test_another_kind_of_file_is_reported_and_kept(psion):
    psion.keys("Esc Esc")
    assert not psion.running
    assert psion.files[LOG] == b"a letter, and no log"
