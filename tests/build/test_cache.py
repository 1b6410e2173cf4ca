"""An export is used again only while all that it came from is the same."""

import importlib
import os
import sys

import pytest

import opl_export.exporter
from s3a.build import cache, fingerprint
from s3a.build.apps import fingerprint_of
from s3a.build.loading import import_main
from s3a.build.manifest import load_app
from s3a.testing import start
from tests.commands import s3a
from tests.tour import TOUR, app, edit

TOP = """
import os, enum, dataclasses
from pathlib import Path
import helper
with Path(__file__).with_name("word.txt").open() as file:
    WORD = file.read()
LEVELS = len(list(Path(__file__).parent.glob("*.level")))
MOOD = os.environ.get("MOOD", "")
VOWELS = frozenset("aeiou")
class Suit(enum.Enum):
    HEART = 1
@dataclasses.dataclass
class Box:
    size: int = 3
"""


@pytest.fixture
def exports(tmp_path, monkeypatch):
    """One item for each export that has been made."""
    monkeypatch.setenv("S3A_CACHE", str(tmp_path / "cache"))
    made = []
    for name in ("export", "export_script"):
        real = getattr(opl_export.exporter, name)
        monkeypatch.setattr(
            opl_export.exporter, name, lambda *a, real=real: made.append(1) or real(*a)
        )
    return made


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "app").mkdir()
    (folder / "word.txt").write_text("one")
    (folder / "helper.py").write_text("SPEED = 1\ndef twice(n: int) -> int:\n    return 2 * n\n")
    return app(folder, 'psion.trace(f"{WORD} {helper.twice(helper.SPEED)}")\npsion.wait_key()', TOP)


def events(program):
    with start(program) as psion:
        return psion.events


def key(program):
    loaded = load_app(program)
    return str(fingerprint_of(loaded, None if loaded.is_script else import_main(loaded)))


def edit_unseen(path, old, new):
    """Keeps the size and the date."""
    before = path.stat()
    edit(path, old, new)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_an_unchanged_app_is_exported_once(folder, exports):
    assert events(folder) == events(folder)
    assert len(exports) == 1
    edit_unseen(folder / "word.txt", "one", "two")
    assert "two 2" in events(folder)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("main.py", "{WORD} ", "{WORD}:"),
        ("main.py", "HEART = 1", "HEART = 2"),
        ("helper.py", "2 * n", "3 * n"),
        ("helper.py", "SPEED", "# Lines move.\nSPEED"),
        ("word.txt", "one", "two"),
        ("app.toml", '"Try"', '"Fry"'),
        ("app.toml", "icon =", "cache = 4000\nicon ="),
    ],
)
def test_a_changed_file_is_noticed(folder, file, old, new):
    before = key(folder)
    assert key(folder) == before
    edit_unseen(folder / file, old, new)
    assert key(folder) != before


def test_what_the_top_level_finds_is_noticed(folder, monkeypatch):
    keys = [key(folder)]
    (folder / "first.level").touch()
    keys.append(key(folder))
    monkeypatch.setenv("MOOD", "good")
    assert len({*keys, key(folder)}) == 3


def test_a_patch_of_a_test_is_noticed(folder, monkeypatch):
    key(TOUR)  # which makes us forget the last app's modules
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setitem(sys.modules, "helper", importlib.import_module("helper"))
    before = key(folder)
    sys.modules["helper"].SPEED = 5
    assert key(folder) != before
    monkeypatch.undo()
    del sys.modules["helper"]


def test_a_changed_package_is_noticed(folder, tmp_path, monkeypatch):
    (package := tmp_path / "site/dice_kit").mkdir(parents=True)
    (package / "__init__.py").write_text("")
    monkeypatch.setattr(fingerprint, "_SITES", [package.parent.resolve()])
    monkeypatch.syspath_prepend(package.parent)
    edit(folder / "main.py", "import helper", "import helper, dice_kit")
    before = key(folder)
    (package / "faces.txt").write_text("123456")
    assert key(folder) != before
    del sys.modules["dice_kit"]


def test_a_changed_toolkit_is_noticed(folder, tmp_path, exports, monkeypatch):
    before = key(folder)
    monkeypatch.setattr(fingerprint, "_TOOLKIT_AT_START", [b"another release"])
    assert key(folder) != before
    events(folder)
    assert not (tmp_path / "cache").exists()  # the files are not those that are running


def test_assets_are_never_stale(folder, exports):
    edit(folder / "app.toml", "icon =", 'manual = "manual.txt"\nicon =')
    for text in ("old", "new"):
        (folder / "manual.txt").write_text(text)
        with start(folder) as psion:
            assert psion.files["TRY.TXT"] == f"{text}\r\n".encode()
    assert len(exports) == 1


def test_a_script_and_its_modules(tmp_path, exports):
    script = tmp_path / "hello.py"
    script.write_text("import kit, string\nprint(1)")
    (tmp_path / "kit").mkdir()
    (tmp_path / "kit/__init__.py").write_text("")
    keys = [key(script)]
    for file in ("string.py", "kit/part.py", "kit/__init__.py"):
        (tmp_path / file).write_text("X = 1")
        keys.append(key(script))
    assert len(set(keys)) == 4
    assert events(script) == events(script)
    assert len(exports) == 1


def test_a_file_saved_during_the_export_is_not_kept(folder, tmp_path, exports):
    loaded = load_app(folder)
    taken = fingerprint_of(loaded, import_main(loaded))
    cache.remembered(taken, lambda: edit(folder / "helper.py", "2 *", "3 *"))
    assert not (tmp_path / "cache").exists()


def test_build_and_parity_export_afresh(folder, tmp_path, exports):
    events(folder)
    assert s3a("build", folder, "-o", tmp_path / "dist").exit_code == 0
    assert s3a("parity", folder, "--keys", "1s", "--machine", "siena").exit_code == 0
    assert len(exports) == 3


def test_a_cache_that_fails_only_costs_time(tmp_path, monkeypatch):
    monkeypatch.setenv("S3A_CACHE", str(tmp_path))
    taken = fingerprint.Fingerprint(tmp_path)
    assert [cache.remembered(taken, lambda n=n: n) for n in (1, 2)] == [1, 1]
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(entry.read_bytes()[:-2])
    assert cache.remembered(taken, lambda: 3) == 3
    for setting in ("off", str(entry)):
        monkeypatch.setenv("S3A_CACHE", setting)
        assert cache.remembered(taken, lambda: 4) == 4


def test_only_the_last_exports_are_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("S3A_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "KEPT", 2)
    (tmp_path / "notes.txt").touch()
    taken = fingerprint.Fingerprint(tmp_path)
    for number in range(4):
        taken.add(number)
        cache.remembered(taken, int)
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".export", ".export", ".txt"]


@pytest.mark.parametrize("imported", ["from s3a import at_export as table", "import s3a"])
def test_a_table_reads_its_file_again(tmp_path, exports, imported):
    (script := tmp_path / "words.py").write_text(
        f"{imported}\n@{'table' if 'table' in imported else 's3a.at_export'}\n"
        "def words():\n    return open(f'level{1}.txt').read().split()\nprint(words[0])"
    )
    for word in ("one", "two"):
        (tmp_path / "level1.txt").write_text(word)
        with start(script) as psion:
            assert psion.printed == f"{word}\n"
