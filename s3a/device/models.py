"""The machines of the family, under MAME's names."""

from dataclasses import dataclass

from opl_export.problems import Problem


@dataclass(frozen=True)
class Model:
    name: str
    title: str
    width: int
    height: int = 160
    has_codec: bool = True  # WVE files and the two-voice SND: device; without it, only BEEP
    system_font: int = 11  # what gPRINT starts with
    console_font: int = 4  # what PRINT starts with
    slots: str = "ABC"  # the drives that could take a disk
    inherits_grey: bool = False  # a new drawable takes gGREY from the last one with its id

    @property
    def screen(self) -> str:
        return f"{self.width}x{self.height}"


PSION_3A = Model("psion3a", "Series 3a", 480, inherits_grey=True)
SIENA = Model("siena", "Siena", 240, has_codec=False, system_font=10, console_font=1, slots="A")
MODELS = {
    model.name: model
    for model in (
        PSION_3A,
        SIENA,
        Model("psion3a2", "Series 3a, 2 MB", 480, inherits_grey=True),
        Model("psion3c", "Series 3c", 480),
        Model("psion3mx", "Series 3mx", 480),
    )
}
SCREENS = {model.screen: model for model in (SIENA, PSION_3A)}


def model_named(name: str) -> Model:
    try:
        return MODELS[name.lower()]
    except KeyError:
        raise Problem(f"unknown machine {name!r}: choose from {', '.join(MODELS)}") from None


def choose_model(screen: str | None, machine: str | None) -> Model:
    if screen and screen.lower() not in SCREENS:
        raise Problem(f"unknown screen {screen!r}: choose from {', '.join(SCREENS)}")
    model = model_named(machine) if machine else SCREENS[(screen or "240x160").lower()]
    if screen and screen.lower() != model.screen:
        raise Problem(f"the {model.title}'s screen is {model.screen}, not {screen}")
    return model
