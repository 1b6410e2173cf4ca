"""Run cases on our own machine, and say what came of them as the OPL in `on_rom` does."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PIL import Image

from opl_export.portable.errors import PsionError
from s3a.device.input.keys import parse_key
from s3a.device.machine import Machine
from s3a.device.models import Model
from s3a.device.screen.plane import REPLACE
from s3a.device.storage.disks import MemoryDisk
from s3a.device.storage.drives import Drives
from s3a.device.ui import items
from s3a.device.ui.alert import alert
from s3a.device.ui.dialog import Dialog
from s3a.device.ui.line import edit_line
from s3a.device.ui.look import look_of
from s3a.device.ui.menu import Menu
from s3a.device.ui.messages import Messages
from tools.compare_ui.cases import FILES, WAIT, Case, Step

NAME = "Cases"
MESSAGE_SECONDS = 2.5

_ITEMS: dict[str, Callable[..., Any]] = {
    "dCHOICE": lambda value, prompt, names: items.ChoiceItem(prompt, names.split(","), value),
    "dEDIT": lambda text, prompt, *width: items.EditItem(prompt, *text, *width),
    "dXINPUT": lambda text, prompt: items.SecretItem(prompt, text.capacity),
    "dFILE": lambda text, prompt, flags: items.FileItem(prompt, text.value, flags),
    "dLONG": lambda value, prompt, *rest: items.LongItem(prompt, value, *rest),
    "dFLOAT": lambda value, prompt, *rest: items.FloatItem(prompt, value, *rest),
    "dDATE": lambda value, prompt, *rest: items.DateItem(prompt, value, *rest),
    "dTIME": lambda value, prompt, *rest: items.TimeItem(prompt, value, *rest),
}


class Outcome(NamedTuple):
    result: str  # what the keyword returned and the variables hold, or "!" and the error
    frames: list[Image.Image]  # at each wait for a key, and at the end


def chequered_machine(model: Model, rom: bytes | None = None) -> Machine:
    """The pattern shows which pixels a window covers, even white ones."""
    machine = Machine(model, Drives({"A": MemoryDisk(FILES)}), rom)
    machine.name = NAME
    machine.graphics.patt(-1, model.width, model.height, REPLACE)
    return machine


def run_on_device(model: Model, case: Case, rom: bytes | None = None) -> Outcome:
    machine, keys, frames = chequered_machine(model, rom), list(case.keys), []

    def on_wait(timeout: float | None, system: bool) -> None:
        frames.append(machine.frame())
        key = keys.pop(0) if keys else "Esc"
        if key == WAIT:
            machine.sleep(MESSAGE_SECONDS)
        else:
            machine.events.press(parse_key(key))

    machine.on_wait = on_wait
    try:
        values = _perform(machine, case.steps)
        result = "|".join(f"{v:.15G}" if isinstance(v, float) else str(v) for v in values)
    except PsionError as error:
        result = f"!{error.code}"
    return outcome(model, case, result, [*frames, machine.frame()])


def outcome(model: Model, case: Case, result: str, frames: list[Image.Image]) -> Outcome:
    """Without the file list's first line, since the free space on our disks is not MAME's."""
    if any(step[0] == "dFILE" for step in case.steps) and any("Tab" in key for key in case.keys):
        look = look_of(model)
        width, height = look.file_list.size
        x, y = (
            (room // 2) + look.file_list.edge
            for room in (model.width - width, model.height - height)
        )
        line = x + 2, y + 1, model.width - x - 2, y + look.line
        background = chequered_machine(model).frame().crop(line)
        for frame in frames:
            frame.paste(background, line)
    return Outcome(result, frames)


def _perform(machine: Machine, steps: Sequence[Step]) -> list[object]:
    variables: list[Any] = []
    for step in steps:
        match step:
            case "dINIT", *title:
                dialog = Dialog(machine, *title)
            case "dTEXT", *arguments:
                dialog.add(items.TextItem(*arguments))
            case "dPOSITION", x, y:
                dialog.position(x, y)
            case "dBUTTONS", *parts:
                dialog.buttons(_pairs(parts))
            case ("DIALOG",):
                return [dialog.run(), *(item.value for item in variables)]
            case ("mINIT",):
                menu = Menu(machine)
            case "mCARD", title, *parts:
                menu.card(title, _pairs(parts))
            case "MENU", position:
                return [menu.run(position), menu.position]
            case "ALERT", *texts:
                return [alert(machine, texts[0], "".join(texts[1:2]), texts[2:])]
            case "gIPRINT", text, corner:
                Messages(machine).info(text, corner)
            case ("CLS",):
                machine.console.cls()
            case "AT", x, y:
                machine.console.at(x, y)
            case "EDIT", text:
                return [0, edit_line(machine, text.value, text.capacity, escapable=False)]
            case keyword, *arguments:
                variables.append(_ITEMS[keyword](*arguments))
                dialog.add(variables[-1])
    return [0]


def _pairs(parts: Sequence[Any]) -> list[tuple[str, int]]:
    return list(zip(parts[::2], parts[1::2], strict=True))
