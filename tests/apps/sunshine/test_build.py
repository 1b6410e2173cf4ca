from s3a.build.apps import build_app
from s3a.build.manifest import load_app
from s3a.formats.ssd import read_ssd, write_ssd
from s3a.testing import start


def test_the_game_and_its_saves_take_at_most_192_kb_without_the_voices():
    needed = {
        path: data
        for path, data in build_app(load_app("sunshine")).files.items()
        if not path.startswith(("OPL/", "WVE/SUN")) and not path.endswith((".TXT", ".ICN"))
    }
    needed |= dict.fromkeys(("OPD/SUNSHINE.SAV", "OPD/SUNSHINE.NEW"), bytes(1024))
    assert len(needed) >= 10
    assert sum(map(len, needed.values())) <= 192 * 1024
    assert read_ssd(write_ssd(needed, 256 * 1024)) == needed


def test_the_saved_match_of_the_first_version_still_loads():
    saved = (load_app("sunshine").folder / "trials" / "eight.sav").read_bytes()
    with start("sunshine", on="reference", files={"OPD/SUNSHINE.SAV": saved}) as game:
        game.keys("Enter Enter")
        assert "Manche 1/1" in game.text
        assert "Blaze" in game.text
