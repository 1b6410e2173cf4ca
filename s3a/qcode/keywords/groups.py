"""The keywords that need only a machine: all but those of `modules.py`."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from s3a.device.machine import Machine
from s3a.qcode.context import Context
from s3a.qcode.keywords.binding import BINDINGS, Group
from s3a.qcode.keywords.calendar import Calendar
from s3a.qcode.keywords.channels import Channels
from s3a.qcode.keywords.console import Console
from s3a.qcode.keywords.control import Control
from s3a.qcode.keywords.database import Database
from s3a.qcode.keywords.dialogs import Dialogs
from s3a.qcode.keywords.drawing import Drawing
from s3a.qcode.keywords.files import Files
from s3a.qcode.keywords.keyboard import Keyboard
from s3a.qcode.keywords.mathematics import Mathematics
from s3a.qcode.keywords.services import Services
from s3a.qcode.keywords.storage import Storage
from s3a.qcode.keywords.strings import Strings
from s3a.qcode.services.datafiles import DataServices
from s3a.qcode.services.dates import DateServices
from s3a.qcode.services.files import FileServices
from s3a.qcode.services.objects import Objects
from s3a.qcode.services.processes import ProcessServices
from s3a.qcode.services.sound import SoundServices
from s3a.qcode.services.system import SystemServices
from s3a.qcode.services.text import TextServices
from s3a.qcode.services.windows import WindowServices

_Group = TypeVar("_Group", bound=Group)


class Keywords:
    """For one program: `Keywords(machine)["gAT"](10, 20)`. `binding.py` says what each is given."""

    def __init__(self, machine: Machine) -> None:
        context = self.context = Context(machine)
        calendar, console, keyboard = Calendar(context), Console(context), Keyboard(context)
        channels, drawing = Channels(context, keyboard), Drawing(context, console)
        self._database = Database(context)
        self._groups: dict[str, Group] = {}
        dialogs, data_services = Dialogs(context), DataServices(context, self._database)
        services = Services(
            context, data_services, DateServices(context, calendar), FileServices(context),
            SoundServices(context), SystemServices(context, calendar), TextServices(context),
            ProcessServices(context), WindowServices(context, dialogs, drawing, keyboard),
        )  # fmt: skip
        self.add(
            calendar, channels, console, drawing, keyboard, self._database,
            dialogs, Control(context), Files(context, channels), Mathematics(context),
            services, data_services, Objects(context), Storage(context), Strings(context),
        )  # fmt: skip

    def add(self, *groups: Group) -> None:
        self._groups |= {type(group).__name__: group for group in groups}

    def __contains__(self, name: str) -> bool:
        return name in BINDINGS and BINDINGS[name].group in self._groups

    def __getitem__(self, name: str) -> Callable[..., Any]:
        """A keyword, for a caller whose own variables take none of the heap."""
        return partial(self.method(name), 0) if BINDINGS[name].allocates else self.method(name)

    def method(self, name: str) -> Callable[..., Any]:
        binding = BINDINGS[name]
        method: Callable[..., Any] = getattr(self._groups[binding.group], binding.method)
        return method

    def group(self, kind: type[_Group]) -> _Group:
        group = self._groups[kind.__name__]
        assert isinstance(group, kind)
        return group

    def by_python_name(self) -> dict[str, Callable[..., Any]]:
        """Every method, as compiled code names it."""
        return {
            binding.python_name: getattr(self._groups[binding.group], binding.method)
            for binding in BINDINGS.values()
            if binding.group in self._groups
        }

    def close(self) -> None:
        """What the system does when a program ends."""
        self._database.close_all()
