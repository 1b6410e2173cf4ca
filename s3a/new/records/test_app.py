"""Run with `pytest`, or on the real ROM with `pytest --psion-on mame`."""


def test_an_item_is_added_and_removed(psion):
    psion.keys('Psion+a "Milk" Enter')
    assert "Milk 03 Jun 1" in psion.text
    psion.press("Delete")
    assert "Milk" not in psion.text


def test_each_file_has_its_own_items(psion):
    psion.keys('Psion+a "Milk" Enter New=other')
    assert "Milk" not in psion.text
    assert "LST/OTHER.LST" in psion.files
