"""The prompt, and pdb's commands. Each `do_` method gives True to let the program go on."""

import cmd
import math
import pprint
from collections import deque
from collections.abc import Callable
from pathlib import Path

from opl_export.problems import Problem
from s3a.backends.headless import check_screenshot
from s3a.backends.local import Halt
from s3a.build.program import Program
from s3a.debugger.breakpoints import Breakpoints
from s3a.debugger.expressions import evaluate
from s3a.debugger.screen import in_braille
from s3a.debugger.sources import Sources
from s3a.debugger.stepper import Stepper
from s3a.formats.pictures import png
from s3a.keyscript import Step, load_script, typed
from s3a.output import write_atomically
from s3a.qcode.process import Process
from s3a.qcode.stack import Stack
from s3a.stacks.frames import Frame

_SHORT = {
    "b": "break", "cl": "clear", "c": "continue", "cont": "continue", "s": "step", "n": "next",
    "r": "return", "unt": "until", "w": "where", "bt": "where", "u": "up", "d": "down",
    "l": "list", "ll": "longlist", "a": "args", "h": "help", "q": "quit", "exit": "quit",
    "EOF": "quit",
}  # fmt: skip
_AROUND = 5  # lines that `list` shows on each side


class Debugger(cmd.Cmd):
    """An `Inspector`. `catch_up` is called before each stop, to show what was printed."""

    prompt = "(s3a) "

    def __init__(self, program: Program, in_opl: bool) -> None:
        super().__init__()
        self._sources = Sources(program, in_opl)
        if not self._sources.modules:
            raise Problem(f"{program.name} is translated, and has no lines: debug its OPL source")
        self._stepper = Stepper(self._sources, self._on_line)
        self._breakpoints = Breakpoints(self._sources, self._stepper.lines)
        self._frames: list[Frame] = []
        self._at = self._listed = 0
        self._displayed: dict[str, str] = {}
        self.steps: deque[Step] = deque()  # for the program, when it next waits
        self.catch_up: Callable[[], None] = lambda: None
        self.on_quit: Callable[[], None] = lambda: None
        self.has_window = self.has_failed = False

    def attach(self, process: Process) -> None:
        self._machine = process.context.machine
        self._stepper.attach(process)

    def interrupt(self) -> None:
        self._stepper.depth, self._stepper.beyond = math.inf, 0

    def on_fault(self, stack: Stack, cause: str) -> None:
        self.has_failed = True
        self._stop(stack, f"The program has failed: {cause}")

    def on_wait(self) -> None:
        self._stop(self._stepper.stack(), "The program waits for a key: use `keys` or `type`.")

    def _on_line(self, ends_step: bool) -> None:
        stack = self._stepper.stack()
        frame = self._sources.frames(stack)[-1]
        news = []
        for each in list(self._breakpoints.all.values()):
            if each.is_enabled and (each.file, each.line) == (frame.place.file, frame.place.line):
                try:
                    if each.condition and not evaluate(each.condition, frame, self._in_python):
                        continue
                except Problem as problem:
                    news.append(f"*** {problem}")
                each.hits, ends_step = each.hits + 1, True
                if each.is_temporary:
                    del self._breakpoints.all[each.number]
        if ends_step:
            self._stop(stack, *news)

    def _stop(self, stack: Stack, *news: str) -> None:
        self.catch_up()
        self._frames = self._sources.frames(stack)
        self._say(*news)
        if self._frames:
            self._select(len(self._frames) - 1)
            self._show_changes()
        self.cmdloop()
        self._stepper.may_stop = {(b.file, b.line) for b in self._breakpoints.all.values()}

    def onecmd(self, line: str) -> bool:
        word, _, rest = line.strip().partition(" ")
        try:
            return bool(super().onecmd(f"{_SHORT.get(word, word)} {rest}"))
        except (Problem, ValueError) as problem:  # such as a number too long to show
            self._say(f"*** {problem}")
        except OSError as error:
            self._say(f"*** {error.filename}: {error.strerror}")
        return False

    def parseline(self, line: str) -> tuple[str | None, str | None, str]:
        """A command is a whole word, so `list%` and `next.x` are expressions."""
        word, _, rest = line.strip().partition(" ")
        return word or None, rest.strip(), line.strip()

    def default(self, line: str) -> None:
        self.do_p(line.removeprefix("!"))

    def _say(self, *lines: str) -> None:
        self.stdout.writelines(f"{line}\n" for line in lines)

    @property
    def _in_python(self) -> bool:
        return self._sources.in_python

    @property
    def _frame(self) -> Frame:
        if not self._frames:
            raise Problem("the program is not in any of its own lines")
        return self._frames[self._at]

    def _select(self, at: int) -> None:
        self._at, self._listed = at, 0
        self._show(self._frame, "> ")

    def _show(self, frame: Frame, mark: str) -> None:
        place, brackets = frame.place, "()" * self._in_python
        self._say(f"{mark}{place.file}({place.line}){frame.function}{brackets}")
        self._say(f"-> {place.text.strip()}")

    # Going on

    def _go(self, depth: float, beyond: int = 0) -> bool:
        self._stepper.depth, self._stepper.beyond = depth, beyond
        return True

    def do_step(self, _: str) -> bool:
        """s(tep): run to the next line, in this function or in one that it calls."""
        return self._go(math.inf)

    def do_next(self, _: str) -> bool:
        """n(ext): run to the next line of this function, or of its caller."""
        return self._go(self._at + 1)

    def do_until(self, line: str) -> bool:
        """unt(il) [LINE]: run to a later line of this function, or to LINE or beyond."""
        return self._go(self._at + 1, _number(line, self._frame.place.line + 1) - 1)

    def do_return(self, _: str) -> bool:
        """r(eturn): run until this function has returned, to its caller's next line."""
        return self._go(self._at)

    def do_continue(self, _: str) -> bool:
        """c(ontinue): run to a breakpoint, a fault, or a wait for a key."""
        return self._go(0)

    def do_keys(self, script: str) -> bool:
        """keys SCRIPT: continue, and press keys such as `Enter Left*2 1.5s` as it waits."""
        return self._give(list(load_script(script)))

    def do_type(self, text: str) -> bool:
        """type TEXT: continue, and type the text and Enter."""
        return self._give(typed(f"{text}\n"))

    def _give(self, steps: list[Step]) -> bool:
        if self.has_window:
            raise Problem("press the keys in the window")
        self.steps += steps
        return self._go(0)

    def do_quit(self, _: str) -> bool:
        """q(uit): end the program and the debugger."""
        self.on_quit()
        raise Halt

    # Breakpoints

    def do_break(self, where: str, is_temporary: bool = False) -> None:
        """b(reak) [LINE | FILE:LINE | FUNCTION] [, CONDITION]: set a breakpoint, or list them."""
        if not where:
            self._say(*map(str, self._breakpoints.all.values()))
            return
        where, _, condition = (part.strip() for part in where.partition(","))
        file = self._frame.place.file if self._frames else self._sources.files[0]
        self._say(str(self._breakpoints.add(where, file, condition, is_temporary)))

    def do_tbreak(self, where: str) -> None:
        """tbreak: as `break`, for one stop only."""
        self.do_break(where, is_temporary=True)

    def do_clear(self, words: str) -> None:
        """cl(ear) [NUMBER | FILE:LINE]...: remove these breakpoints, or all."""
        for word in words.split() or [*map(str, self._breakpoints.all)]:
            for each in self._breakpoints.named(word):
                self._say(f"Deleted breakpoint {self._breakpoints.all.pop(each.number).number}")

    def do_disable(self, words: str, is_enabled: bool = False) -> None:
        """disable NUMBER...: keep these breakpoints, but do not stop at them."""
        for word in words.split():
            for each in self._breakpoints.named(word):
                each.is_enabled = is_enabled
                self._say(str(each))

    def do_enable(self, words: str) -> None:
        """enable NUMBER...: stop at these breakpoints again."""
        self.do_disable(words, is_enabled=True)

    def do_condition(self, words: str) -> None:
        """condition NUMBER [CONDITION]: give a breakpoint a condition, or take it away."""
        word, _, condition = words.partition(" ")
        for each in self._breakpoints.named(word):
            each.condition = condition.strip()
            self._say(str(each))

    # Looking

    def do_where(self, _: str) -> None:
        """w(here): show the stack, with the newest call last."""
        for frame in self._frames:
            self._show(frame, "> " if frame is self._frame else "  ")

    def do_up(self, count: str) -> None:
        """u(p) [COUNT]: look at the caller."""
        if not self._at:
            raise Problem("this is the oldest frame")
        self._select(max(self._at - _number(count, 1), 0))

    def do_down(self, count: str) -> None:
        """d(own) [COUNT]: look at the call that this line has made."""
        if self._at + 1 >= len(self._frames):
            raise Problem("this is the newest frame")
        self._select(min(self._at + _number(count, 1), len(self._frames) - 1))

    def do_list(self, span: str) -> None:
        """l(ist) [LINE | FIRST, LAST | .]: show the source round this line, then what follows."""
        start, _, end = (part.strip() for part in span.partition(","))
        middle = _number(start.strip("."), self._frame.place.line)
        first = self._listed + 1 if self._listed and not span else middle - _AROUND * (not end)
        self._list(max(first, 1), _number(end, max(first, 1) + 2 * _AROUND))
        self.lastcmd = "list"

    def do_longlist(self, _: str) -> None:
        """ll: show the source of this function."""
        self._list(*self._sources.span_of_function(self._frame.place.file, self._frame.place.line))

    def _list(self, first: int, last: int) -> None:
        place, self._listed = self._frame.place, last
        marked = {each.line for each in self._breakpoints.all.values() if each.file == place.file}
        lines = self._sources.text_of(place.file)
        for number, text in enumerate(lines[first - 1 : last], first):
            marks = f"{'B' if number in marked else ' '}{'->' if number == place.line else '  '}"
            self._say(f"{number:3} {marks} {text}".rstrip())
        self._say(*["[EOF]"] * (last > len(lines)))

    def do_p(self, text: str) -> None:
        """p EXPRESSION: show its value. So does the expression alone."""
        self._say(repr(evaluate(text, self._frame, self._in_python)))

    def do_pp(self, text: str) -> None:
        """pp EXPRESSION: show its value over several lines."""
        self._say(pprint.pformat(evaluate(text, self._frame, self._in_python), sort_dicts=False))

    def do_args(self, _: str) -> None:
        """a(rgs): show the parameters and other variables of this function."""
        self._say(*(f"{name} = {value!r}" for name, value in self._frame.variables().items()))

    def do_display(self, text: str) -> None:
        """display [EXPRESSION]: show its value at each stop at which it has changed."""
        self._displayed = {each: "" for each in [*self._displayed, text] if each}
        self._show_changes()

    def do_undisplay(self, text: str) -> None:
        """undisplay [EXPRESSION]: no longer show this one, or any."""
        self._displayed = {each: v for each, v in self._displayed.items() if text not in ("", each)}

    def _show_changes(self) -> None:
        for text, old in self._displayed.items():
            try:
                new = self._displayed[text] = repr(evaluate(text, self._frame, self._in_python))
            except (Problem, ValueError):
                continue
            if new != old:
                self._say(f"display {text}: {new}" + f"  [old: {old}]" * bool(old))

    def do_screen(self, how: str) -> None:
        """screen [text | FILE.png]: draw the screen here, give its text, or write it to a file."""
        if how == "text":
            self._say(self._machine.text())
        elif how:
            check_screenshot(Path(how))
            write_atomically(Path(how), png(self._machine.frame()))
        else:
            self._say(in_braille(self._machine.frame()))

    def do_help(self, word: str) -> None:
        """h(elp) [COMMAND]: say what the commands do."""
        wanted = f"do_{_SHORT.get(word, word)}"
        found = [m.__doc__ for n, m in vars(Debugger).items() if n == wanted or n[:3] == wanted]
        self._say(*found or [f"*** there is no command {word}"])


def _number(text: str, default: int) -> int:
    if text and not (text.isdecimal() and len(text) < 10):
        raise Problem(f"{text} is not a number")
    return int(text) if text else default
