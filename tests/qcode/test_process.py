import pytest

from opl_export.problems import Problem
from opl_export.translator import translate
from s3a.device.input.keys import parse_key
from s3a.device.machine import OutOfInput
from s3a.qcode.errors import RunError
from tests.qcode.programs import machine_with, output_of, run_on, translated


def failure_of(body, helpers="", **options):
    translation = translated(body, helpers)
    with pytest.raises(RunError) as caught:
        run_on(machine_with(translation.data), **options)
    error = caught.value
    return error, translation.line_of(error.procedure, error.offset)


def test_an_error_carries_its_code_module_procedure_and_line():
    error, line = failure_of("inner:", "PROC inner:\nLOCAL z%\nPRINT 1\nPRINT 1/z%\nENDP")
    assert (error.code, error.procedure, line) == (-8, "INNER", 7)
    assert error.module == "LOC::A:\\OPO\\TEST.OPO"
    assert error.cause == "Divide by zero (-8)"


def test_an_error_in_the_test_of_a_loop_is_on_that_line():
    _, line = failure_of("LOCAL i%,a%(3)\nDO\ni%=i%+1\nUNTIL a%(i%)")
    assert line == 5


def test_a_missing_external_is_named_at_the_call():
    error, line = failure_of("PRINT\ninner:", "PROC inner:\nPRINT lost%,gone(1)\nENDP")
    assert (error.code, line) == (-98, 3)
    assert "LOST%, GONE() in INNER" in error.cause


@pytest.mark.parametrize(
    ("statement", "named"),
    [
        ("CACHEHDR 0", "CACHEHDR needs real 8086 code"),
        ("SEND(1,2)", "SEND needs real 8086 code"),
        ("CALL($7F8B)", "$7F8B"),
        ('LOPEN "WLD:"', "WLD:"),
        ("IOW(-2,99,#0,#0)", "function 99"),
        ("IOCLOSE(1234)", "1234 is not the handle"),
        ("FREEALLOC 4660", "$1234 is not an allocated cell"),
        ("IOWAIT", "has made none"),
    ],
)
def test_what_cannot_be_emulated_is_named_and_escapes_onerr(statement, named):
    error, line = failure_of(f"ONERR quiet\n{statement}\nquiet::")
    assert (error.code, error.procedure, line) == (None, "MAIN", 3)
    assert named in str(error)


def test_products_of_integers_are_the_real_machines_and_not_mames():
    assert output_of("PRINT -2*3,(-2)**3") == "-6 -8"
    assert failure_of("PRINT 200*200")[0].code == -6


def test_mames_products_can_be_asked_for():
    assert output_of("PRINT 200*200", like_mame=True) == "-25536"
    assert failure_of("PRINT -2*3", like_mame=True)[0].code == -6
    assert failure_of("PRINT (-2)**3", like_mame=True)[0].code == -6


@pytest.mark.parametrize("end", ["STOP", "RAISE 0"])
def test_a_program_can_end_itself_from_deep_down(end):
    assert output_of('PRINT "a" :inner: :PRINT "b"', f"PROC inner:\n{end}\nENDP") == "a"


def test_psion_esc_ends_a_program_unless_escape_is_off():
    for start, printed in ("", ""), ("ESCAPE OFF", "27"):
        machine = machine_with(translated(f"{start}\nPRINT GET AND 255").data)
        machine.events.press(parse_key("Psion+Esc"))
        assert run_on(machine) == printed


def test_onerr_does_not_catch_the_end_of_input():
    with pytest.raises(OutOfInput):
        output_of("ONERR again\nagain::\nGET")


def test_one_look_for_a_key_is_no_wait_but_a_loop_is():
    machine = machine_with(translated("WHILE KEY :ENDWH :PRINT 1 :DO :UNTIL KEY").data)
    seen = []

    def press(*_):
        seen.append(machine.text().strip())
        machine.events.press(parse_key("a"))

    machine.on_wait = press
    run_on(machine)
    assert seen == ["1"]


def test_a_program_that_only_scans_the_keyboard_sees_a_tap():
    body = "LOCAL k%(10)\nDO :CALL($288E,ADDR(k%())) :UNTIL k%(7)\nPRINT k%(7)"
    machine = machine_with(translated(body).data)
    machine.on_wait = lambda *_: machine.events.press(parse_key("w"))
    assert run_on(machine) == "32"


def test_timers_and_pauses_take_emulated_time():
    body = 'LOCAL h%,t&\nt&=7 :IOOPEN(h%,"TIM:",-1) :IOW(h%,1,t&,#0) :PAUSE 21'
    machine = machine_with(translated(body).data)
    run_on(machine)
    assert machine.clock.elapsed == pytest.approx(1.7)


def test_a_loop_that_watches_the_clock_ends():
    assert output_of("DO :UNTIL SECOND=2 :PRINT MINUTE") == "0"


def test_find_takes_no_longer_with_many_stars():
    body = 'CREATE "A:\\X",A,a$ :A.a$=REPT$("a",255) :APPEND :PRINT FIND(REPT$("*a",100)+"*b")'
    assert output_of(body) == "0"


def test_a_missing_program_is_a_problem():
    machine = machine_with(b"")
    machine.drives.delete("A:\\OPO\\TEST.OPO")
    with pytest.raises(Problem, match="File does not exist"):
        run_on(machine)


def test_an_application_is_shown_with_one_capital():
    machine = machine_with(translate("APP myAPP\nENDA\nPROC a:\nENDP", file="a.opl").data)
    run_on(machine)
    assert machine.name == "Myapp"


def test_a_program_can_end_its_own_process():
    assert output_of("PRINT 1 :CALL($D88,CALL($88)) :PRINT 2") == "1"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ('n$="ROM::WORD.APP" :CALL($187,ADDR(n$)+1)', "starts ROM::WORD.APP as a second process"),
        ("CALL($888,CALL($1088))", r"ends the process SYS\$SHLL"),
    ],
)
def test_what_needs_another_process_is_named(call, cause):
    with pytest.raises(RunError, match=cause):
        output_of(f"LOCAL n$(20)\n{call}")
