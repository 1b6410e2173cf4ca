"""What `fixtures/conformance/code.cases` cannot ask of the ROM."""

import threading

import pytest

from s3a.qcode.keywords import services
from tests.commands import s3a


def run(folder, code, *options):
    pokes = "".join(
        f"POKEB ADDR(c%())+{at},{byte}\n" for at, byte in enumerate(bytes.fromhex(code))
    )
    source = f"PROC m:\nLOCAL c%(9)\nONERR e\n{pokes}USR(ADDR(c%()),0,0,0,0)\ne::\nENDP"
    (path := folder / "a.opl").write_text(source)
    return s3a("run", path, *options)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("B47F CD8B CB", "the system call $7F8B is not emulated"),
        ("8ED8 A10004 CB", "outside the program's own memory"),
        ("EA00000000", "outside the program's own memory"),
        ("F7F3 CB", "division by zero"),
        ("0FFF", "not an 8086's"),
        ("E402 CB", "a port of the hardware"),
        ("EE CB", "a port of the hardware"),
    ],
)
def test_code_that_cannot_run_stops_with_its_cause(tmp_path, code, cause):
    result = run(tmp_path, code)
    assert result.exit_code == 1
    assert cause in result.stderr


@pytest.mark.parametrize("code", ["EBFE", "CDB9 EBFC", "F4 EBFD"])
def test_the_time_limit_ends_endless_code(tmp_path, code):
    threads = threading.active_count()
    assert "still busy" in run(tmp_path, code, "--timeout", "0.3").stderr
    assert threading.active_count() <= threads


def test_without_the_extra_the_message_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(services, "find_spec", lambda _: None)
    assert "pip install unicorn" in run(tmp_path, "CB").stderr
