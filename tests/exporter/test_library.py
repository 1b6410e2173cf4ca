"""A compiler that writes its own IR can call the methods of Psion."""

from opl_export.exporter.frontend.library import Library
from opl_export.exporter.ir.nodes import ONE, Const, Proc
from opl_export.exporter.memory.layout import lay_out
from opl_export.exporter.passes import generate
from opl_export.portable import opl
from opl_export.problems import Place
from opl_export.support import AppFacts
from s3a.testing import start
from tests.tour import TOUR

HERE = Place("script.py", 1, 1, "")


def test_methods_and_keywords_are_lowered_for_given_expressions(tmp_path):
    facts = AppFacts("Lent", "LENT.ICN")
    library = Library(facts)
    waiting, key = library.method("wait_key", HERE)
    opening, _ = library.method("create_window", HERE, 0, Const(0), key, 30, ONE)
    measuring, width = library.method("width", HERE)
    printing, nothing = library.call(opl.PRINT, HERE, width)
    top = Proc("", HERE)
    top.body = [*waiting, *opening, *measuring, *printing, library.entry_points(HERE)]
    text = generate(top, facts, library.program.data, {}, lay_out([], {})).modules["LENT"]
    (tmp_path / "LENT.OPL").write_text(text)
    (tmp_path / "LENT.ICN").write_bytes(start(TOUR, on="reference").files["OPD/TOUR.ICN"])
    with start(tmp_path / "LENT.OPL") as session:
        session.press("a")
        assert (session.printed, session.running, nothing) == ("97", False, None)
