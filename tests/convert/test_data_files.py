"""CSV, data files and documents. Data and Word wrote the fixtures, on the Series 3a's ROM."""

import csv
import struct
from pathlib import Path

import pytest

from s3a.backends.mame import shell
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.mame.machine import Machine
from s3a.device.models import MODELS
from s3a.formats import dbf
from s3a.formats.tables import read_table
from tests.backends.mame.programs import launch_of
from tests.convert.test_convert import in_an_empty_folder, refusal, s3a  # noqa: F401
from tools.conformance.suite import start_embedded

FIXTURES = Path(__file__).parents[2] / "fixtures" / "formats"
BY_DATA, BY_WORD = ((FIXTURES / name).read_bytes() for name in ("by_data.dbf", "by_word.wrd"))


def made(text, name="a.dbf"):
    Path("in.csv").write_bytes(text.encode())
    s3a(f"convert in.csv {name}")
    return Path(name).read_bytes()


def as_csv(data):
    Path("in").write_bytes(data)
    s3a("convert in out.csv")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def again(name):
    return made(Path("out.csv").read_bytes().decode(), name)


def entries(data):
    return [record.data for record in dbf.read_records(data) if record.kind == dbf.DATA]


def test_a_file_that_data_wrote_comes_back_as_csv_and_returns_unchanged():
    assert as_csv(BY_DATA) == [
        ["Name:", "☎ Home:", "☎ Work:", "☎ Fax:", "Address:", "Field 6", "Notes:"],
        ["Zoë", "0171", "", "1 High St\nLeeds", "'=1+1", "", ""],
        ["Gone", "", "", "", "", "", ""],
        ["Long", "abcdefghi" * 30, "end", "", "", "", ""],
    ]
    assert entries(again("a.dbf")) == entries(BY_DATA)
    assert read_table(again("a.dbf")) == read_table(BY_DATA)


@pytest.mark.parametrize(
    "text",
    [
        '\ufeffName,Cost\r\nZoë,"1,5"\r\n',
        "\n;\nName;Cost;\n\n;;\nZoe\u0308;1,5;\n ; \n",
        'Name, Cost\nZoë, "1,5"\n',
        "Name\tCost\rZoë\t1,5",
        "sep=|\nName|Cost\nZoë|1,5\n\x1a",
    ],
)
def test_csv_is_read_as_spreadsheets_save_it(text):
    assert as_csv(made(text)) == [["Name", "Cost"], ["Zoë", "1,5"]]


def test_a_separator_inside_a_heading_does_not_mislead():
    rows = [["Name, first", "Tel; fax"], ["a", "b"]]
    assert as_csv(made('Name, first;"Tel; fax"\na;b\n')) == rows
    assert as_csv(again("a.dbf")) == rows


def test_spaces_in_front_survive():
    rows = [["a", " b"], [" c", " d"]]
    assert as_csv(made('a," b"\n c, d\n')) == rows
    assert as_csv(again("a.dbf")) == rows


def test_formulas_stay_text_and_come_back_unchanged():
    guarded = ["=A1", "+44 171", "-x", "@a", " =1", "\tx", "'=A1", "''+1", "'-5", "-1+1"]
    plain = ["-5.50", "'tis", "007", "a=b"]
    records = [dbf.Record(dbf.DATA, dbf.pack_field(3, t.encode())) for t in guarded + plain]
    data = dbf.new_file([3], records)
    assert as_csv(data)[1:] == [["'" + text] for text in guarded] + [[text] for text in plain]
    assert again("a.odb") == data
    assert as_csv(made("=A\n=B\n")) == [["'=A"], ["'=B"]]


@pytest.mark.parametrize(
    "emulator", [start_embedded, pytest.param(MameEmulator, marks=pytest.mark.rom)]
)
def test_opl_reads_what_csv_made_and_csv_what_opl_wrote(emulator):
    data = made("N (int);Day (long);What;Cost (float)\n-3;35217;Café;1,25\n", "a.odb")
    body = """OPEN "A:\\A.ODB",A,n%,d&,w$,c :PRINT A.n%,A.d&,A.w$,A.c :CLOSE
    CREATE "A:\\B.ODB",A,n%,d&,w$,c :A.n%=1 :APPEND :ERASE
    A.n%=-32767 :A.d&=70000 :A.w$="a"+CHR$(10)+CHR$(21) :A.c=-2.5 :APPEND :CLOSE :GET"""
    with emulator(launch_of(body, files={"A.ODB": data})) as psion:
        assert psion.printed.strip() == "-3 35217 Café 1.25"
        written = psion.files()["B.ODB"]
    assert as_csv(written) == [
        ["Field 1 (int)", "Field 2 (long)", "Field 3", "Field 4 (float)"],
        ["-32767", "70000", "a\n\x15", "-2.5"],
    ]
    assert again("b.odb") == written


@pytest.mark.rom
@pytest.mark.parametrize("name", ["psion3a", "siena", "psion3mx"])
def test_data_opens_what_csv_made_and_edits_it(name):
    header = ["W" * 100, "☎ Home", *(f"L{n}" for n in range(38))]
    row = ["Zoë", "1 High St\nLeeds", "word " * 150, *map(str, range(37))]
    data = made("\n".join(",".join(f'"{cell}"' for cell in each) for each in (header, row)))
    machine = Machine(MODELS[name], mame=None, roms=None, timeout=60)
    try:
        machine.insert({"A": {"DAT/A.DBF": data}})
        machine.settle()
        shell._choose(machine, "ROM::DATA.APP", "Data", ".DBF ", "DAT/A.DBF")
        for key in ("Enter", shell.psion("u"), "X", "Tab", shell.psion("x")):
            machine.type(key)
            machine.run_for(1)
        edited = machine.eject("A")["DAT/A.DBF"]
    finally:
        machine.close()
    assert as_csv(edited) == [header, ["XZoë", *row[1:]]]


@pytest.mark.parametrize(
    ("text", "target", "cause"),
    [
        ('a,b\n\n"x\ny",z\nx,5€\n', "dbf", "row 4: column 2 has '€' (U+20AC), which code page 850"),
        ("a\n" + "x" * 4064, "dbf", "row 2: it takes 4,095 bytes, and 4,094 fit"),
        ("a\n" + "x" * 256, "odb", "row 2: column 1 has 256 characters, and 255 fit"),
        ("a,b,c,d\n" + ",".join(["x" * 255] * 4), "odb", "row 2: it takes 1,024 bytes, and 1,022"),
        ("\n" + "a" * 101, "dbf", "row 2: column 1 has 101 characters, and 100 fit"),
        ("a," * 33, "odb", "row 1: it has 33 columns, and OPL takes 32"),
        ("a\nx\x14", "dbf", "row 2: column 1 has the code 20"),
        ("Title,\na,b\n", "dbf", "row 2: column 2 has no heading in row 1"),
        ('a,b\nx,"y\nz,z\n', "dbf", "row 2: a quotation mark is out of place"),
        ("a,b;c\n1,2;3\n", "dbf", "either ',' or ';' may part the columns"),
        (",,\n\n", "dbf", "there is no row"),
        ("a (int)\n32768", "odb", "row 2: column 1 has '32768', which is no whole number"),
        ("a,b (long)\nx,", "odb", "row 2: column 2 has '', which is no whole number"),
        ("a;b (float)\nx;1.234", "odb", "row 2: column 2 has '1.234', which can be read two"),
        ("a (float)\nnan", "odb", "row 2: column 1 has 'nan', which is no plain number"),
        ("a (float)\n1e100", "odb", "row 2: column 1 has '1e100', and OPL's numbers go"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_what_does_not_fit_is_refused_with_its_row(text, target, cause):
    Path("in.csv").write_bytes(text.encode())
    assert f"in.csv: {cause}" in refusal(f"in.csv out.{target}")


@pytest.mark.parametrize(
    ("data", "target", "cause"),
    [
        (BY_DATA[:20], "a.csv", "cut short in its header"),
        (dbf.new_file([9]), "a.csv", "its list of fields makes no sense"),
        (dbf.new_file([3], [dbf.Record(1, b"\5ab")]), "a.csv", "record 1 is damaged: field 1"),
        (BY_DATA, "a.odb", "end the output's name in .CSV"),
        (b"\x03\x60\x01\x01dBASE", "a.csv", "not a Psion table"),
        (BY_WORD, "a.csv", "end the output's name in .TXT"),
        (BY_WORD[:-40], "a.txt", "cut short"),
        (BY_WORD[:16] + struct.pack("<H", 256) + BY_WORD[18:], "a.txt", "has a password"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_converted_says_why(data, target, cause):
    Path("in").write_bytes(data)
    assert cause in refusal(f"in {target}")


def test_the_records_before_a_cut_are_saved_with_a_note():
    assert [row[0] for row in as_csv(BY_DATA[:-9])] == ["Name:", "Zoë", "Gone"]
    assert "left out the last record of in, which is cut short" in s3a("convert in out.csv")


def test_inspect_shows_fields_and_records():
    made("What,Cost (float)\nTea\x1b,1.5\n", "a.odb")
    assert s3a("inspect a.odb").splitlines() == [
        "a.odb: data file (DBF or ODB) of 2 fields and 1 record",
        "       What | Cost (float)",
        "    1  Tea\\x1b | 1.5",
    ]


def test_a_document_converts_to_text():
    Path("a.wrd").write_bytes(BY_WORD)
    s3a("convert a.wrd a.txt")
    assert Path("a.txt").read_bytes().decode() == "Café £5\na\tb\ncd-e\xa0f\n\nbold\n"
    assert s3a("inspect a.wrd").startswith("a.wrd: document of Word (WRD) of 7 words\nCafé £5\n")
