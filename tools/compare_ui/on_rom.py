"""Run cases as OPL on a real ROM."""

from collections.abc import Sequence

from PIL import Image

from opl_export.translator import translate
from s3a.backends.base import Launch, Status
from s3a.backends.mame.emulator import MameEmulator
from s3a.backends.mame.locate import find_roms
from s3a.device.input.keys import parse_key
from s3a.device.models import Model
from tools.compare_ui.cases import FILES, WAIT, Case, Text
from tools.compare_ui.on_device import MESSAGE_SECONDS, NAME, Outcome, outcome

_SUFFIXES = {"dCHOICE": "%", "MENU": "%", "dLONG": "&", "dDATE": "&", "dTIME": "&", "dFLOAT": ""}
_FUNCTIONS = ("DIALOG", "MENU", "ALERT")


def program(cases: Sequence[Case]) -> str:
    lines = ["PROC main:", 'LOPEN "A:\\OUT.TXT"', "ESCAPE OFF"]
    lines += [
        f'CLS :gAT 0,0 :gPATT -1,gWIDTH,gHEIGHT,3 :c{n}: :GET :gIPRINT ""'
        for n in range(len(cases))
    ]
    lines += ["LCLOSE", "GET", "ENDP"]
    for number, case in enumerate(cases):
        lines += [f"PROC c{number}:", *_procedure(case), "ENDP"]
    return "\n".join(lines)


def _procedure(case: Case) -> list[str]:
    declared, names, body = ["r%"], ["r%"], []
    for number, (keyword, *arguments) in enumerate(case.steps):
        written = [_literal(argument) for argument in arguments]
        is_text = arguments and isinstance(arguments[0], Text)
        if is_text or keyword in _SUFFIXES:
            name = f"v{number}{'$' if is_text else _SUFFIXES[keyword]}"
            declared.append(f"{name}({arguments[0].capacity})" if is_text else name)
            names.append(name)
            body.append(f"{name}={written[0]}")
            written[0] = name
        listed = ",".join(written)
        call = f"r%={keyword}({listed})" if listed else f"r%={keyword}"
        body.append(call if keyword in _FUNCTIONS else f"{keyword} {listed}")
    log = "LPRINT " + ';"|";'.join(names)
    return [f"LOCAL {','.join(declared)}", "ONERR e", *body, log, "RETURN", "e::", 'LPRINT "!";ERR']


def _literal(value: object) -> str:
    value = value.value if isinstance(value, Text) else value
    return f'"{value}"' if isinstance(value, str) else repr(value)


def run_on_rom(model: Model, cases: Sequence[Case]) -> list[Outcome]:
    path = f"OPO/{NAME.upper()}.OPO"
    files = {**FILES, path: translate(program(cases), file="cases.opl").data}
    launch = Launch(path, files, model, roms=find_roms())
    with MameEmulator(launch) as psion:
        frames = [_play(psion, case) for case in cases]
        results = psion.files()["OUT.TXT"].decode("cp850").splitlines()
    return [outcome(model, *each) for each in zip(cases, results, frames, strict=True)]


def _play(psion: MameEmulator, case: Case) -> list[Image.Image]:
    keys, frames = list(case.keys), [psion.frame()]
    edits_line = case.steps[-1][0] == "EDIT"
    while keys if edits_line else psion.status is Status.SYSTEM:
        key = keys.pop(0) if keys else "Esc"
        if key == WAIT:
            psion.wait(MESSAGE_SECONDS)
        else:
            psion.press(parse_key(key))
        frames.append(psion.frame())
    psion.press(parse_key("Space"))
    return frames
