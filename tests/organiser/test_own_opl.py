import pytest

from opl_export.problems import Problem
from s3a.testing import start
from tests.commands import s3a

OPL = """
    PROC main:
      GLOBAL t%,seen&(3)
    ENDP

    PROC twice&:(n%)
      t%=t%+1 :seen&(t%)=n%*&2
      RETURN seen&(1)+seen&(t%)
    ENDP

    PROC fail:
      RAISE 1
    ENDP
"""
DECLARED = """
    from s3a import Long
    @opl_procedure
    def twice(n: int) -> Long: ...
    @opl_procedure
    def fail() -> None: ...
"""


@pytest.mark.parametrize("on", ["reference", "embedded"])
def test_a_static_app_calls_it(app, on):
    body = """
        psion.trace(f"{twice(30000)} {twice(1)}")
        try:
            fail()
        except PsionError as error:
            psion.trace(str(error.code))
    """
    with start(app(body, DECLARED, opl=OPL, format=1), on=on) as psion:
        assert psion.events == ["120000 60002", "-1", "end"]


@pytest.mark.parametrize("on", ["reference", "embedded"])
@pytest.mark.parametrize(
    ("declared", "opl", "message"),
    [
        ("twice(n: str) -> int", OPL, r"own.opl:6 has other types: write `def twice\(p1: int\) ->"),
        ("twice(n: int) -> int", "PROC other:\nENDP", "has a procedure twice"),
        ("twice(n: int) -> int", "PROC begin:\nENDP", "own.opl:1:1: s3a's own OPL has the name"),
        ("twice(n: int) -> int", "PROC a:\nPRINT (\nENDP", "own.opl:2"),
    ],
)
def test_what_does_not_match_is_refused(app, on, declared, opl, message):
    folder = app("twice(1)", f"@opl_procedure\ndef {declared}: ...", opl=opl, format=1)
    with pytest.raises(Problem, match=message):
        start(folder, on=on)


@pytest.mark.parametrize("on", ["reference", "embedded"])
@pytest.mark.parametrize("fault", ["RETURN 1/n%", "RAISE 7"])
def test_an_error_names_its_line(app, on, fault):
    opl = "APP Old\nENDA\n\nPROC own0%:(n%)\n\n\tinner:(n%)\nENDP\n"
    opl += f"PROC inner:(n%)\n\t{fault}\nENDP\n"
    declared = "@opl_procedure\ndef own0(n: int) -> int: ..."
    folder = app("own0(0)", declared, opl="PROC a:\nENDP", format=1)
    (folder / "own.opl").write_bytes(opl.replace("\n", "\r\n").encode())
    lines = rf'(?s)main.py", line 6.*own.opl", line 6, in own0%:.*line 9, in inner:\n    {fault}'
    with pytest.raises(Problem, match=lines):
        start(folder, on=on)


@pytest.mark.parametrize("on", ["reference", "embedded"])
def test_a_script_may_name_the_arguments(app, on):
    declared = "@opl_procedure\ndef twice(n: int) -> int: ..."
    with start(app("psion.trace(str(twice(n=2)))", declared, opl=OPL), on=on) as psion:
        assert psion.events == ["8", "end"]


def test_a_file_from_a_psion_needs_its_encoding(app):
    folder = app("pass", opl=OPL)
    (folder / "own.opl").write_bytes(b"REM caf\x82")
    with pytest.raises(Problem, match=r'own.opl:1: not UTF-8 .* encoding = "cp850"'):
        start(folder)


def test_an_export_does_not_replace_it(app):
    source = "PROC own:\nENDP\n"
    folder = app("pass", opl=source, format=1)
    result = s3a("export", folder, "-o", folder / "own.opl")
    assert (result.exit_code, (folder / "own.opl").read_text()) == (1, source)
