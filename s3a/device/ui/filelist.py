"""The file list that Tab opens from dFILE: one folder of one disk at a time."""

from collections.abc import Callable
from typing import NamedTuple

from opl_export.language.errors import error_text
from opl_export.portable.errors import PsionError
from opl_export.portable.keys import Key
from s3a.device.input.events import Event
from s3a.device.input.keys import Modifier
from s3a.device.machine import Machine
from s3a.device.screen.plane import SET
from s3a.device.screen.typeface import BOLD
from s3a.device.storage.paths import MAX_LENGTH, FileSpec
from s3a.device.ui.dialog import Dialog
from s3a.device.ui.editors import EditItem
from s3a.device.ui.item import Refusal
from s3a.device.ui.look import look_of
from s3a.device.ui.messages import Messages
from s3a.device.ui.panel import Panel, next_key, popup, typed_character
from s3a.device.ui.scrolling import LEFT_ARROW, RIGHT_ARROW, Scroller
from s3a.formats.volumes import UNDATED


class _Entry(NamedTuple):
    """A folder has no name of its own, only a path."""

    spec: FileSpec
    size: int = 0


class FileList:
    """The folder above comes first, then the folder itself, those inside it, and its files."""

    def __init__(
        self, machine: Machine, pattern: FileSpec, takes_folders: bool, takes_files: bool
    ) -> None:
        self._machine, self._look = machine, look_of(machine.model).file_list
        self._pattern, self._takes_folders = pattern, takes_folders
        self._takes_files = takes_files

    def run(self, start: FileSpec | None) -> FileSpec | None:
        """The file or folder that is picked, if any."""
        machine, (width, height) = self._machine, self._look.size
        area = (machine.model.width - width) // 2, (machine.model.height - height) // 2
        self._open(start)
        with popup(machine, (*area, width, height)) as panel:
            while True:
                self._draw(panel, active=True)
                event = next_key(machine)
                try:
                    if event.code in (Key.ESC, Key.HELP):
                        return None
                    if event.code == Key.ENTER and (picked := self._enter(event)):
                        return picked
                    if event.code == Key.TAB and not event.modifiers & Modifier.CONTROL:
                        self._draw(panel, active=False)
                        self._specify()
                    elif event.code != Key.ENTER:
                        self._press(event)
                except Refusal as refusal:
                    Messages(machine).info(str(refusal))

    def _open(self, start: FileSpec | None = None) -> None:
        """List the pattern's folder, or the nearest above it that the disk has."""
        drives, here = self._machine.drives, self._pattern.with_leaf("")
        self._entries: list[_Entry] = []
        self._matched = ""
        if disk := drives.disks.get(here.device[0]):
            while not disk.is_folder(here.folders):
                here = parent_of(here)
            names = sorted(disk.listing(here.folders))
            folders = [name for name in names if disk.is_folder((*here.folders, name))]
            inner = [here._replace(folder=f"{here.folder}{name}\\") for name in folders]
            above = [parent_of(here)] if here.folders else []
            self._entries = [_Entry(spec) for spec in (*above, here, *inner)]
            pattern = self._pattern._replace(extension=self._pattern.extension or ".*")
            self._entries += [
                _Entry(here.with_leaf(name), len(disk.read((*here.folders, name))))
                for name in names
                if name not in folders and pattern.matches(name)
            ]
        else:
            here = here._replace(folder="\\")
            Messages(self._machine).info(" Absent!")
        self._here, specs = here, [entry.spec for entry in self._entries]
        self._files = [index for index, spec in enumerate(specs) if spec.name]
        # The ROM looks for the first file, but gives up before the last line.
        first = max(
            min([*self._files, len(specs) - 2]) if self._takes_files else 0, bool(here.folders)
        )
        index = specs.index(start) if start in specs else first
        self._scroller = Scroller(len(specs), self._look.rows, index)

    def _enter(self, event: Event) -> FileSpec | None:
        if not self._entries:
            raise Refusal(" Absent!")
        spec = self._entries[self._scroller.index].spec
        means_it = spec == self._here or event.modifiers & Modifier.PSION
        if spec.name and not self._takes_files:
            self._scroller.go(bool(self._here.folders))
            raise Refusal("Choose a directory")
        if spec.name or (means_it and self._takes_folders):
            return spec
        if spec == self._here:
            raise Refusal("Choose a filename")
        self._pattern = spec.with_leaf(self._pattern.leaf)
        self._open(self._here if spec == parent_of(self._here) else None)
        return None

    def _specify(self) -> None:
        if pattern := specify(self._machine, self._here.with_leaf(self._pattern.leaf)):
            self._pattern = pattern
            self._open()

    def _press(self, event: Event) -> None:
        code, character = event.code, typed_character(event)
        if character or code == Key.DELETE:
            self._match(self._matched + character.upper() if character else self._matched[:-1])
        elif code in (Key.LEFT, Key.RIGHT):
            letters = look_of(self._machine.model).disks
            at = letters.index(self._here.device[0]) + (1 if code == Key.RIGHT else -1)
            self._pattern = self._pattern._replace(device=f"{letters[at % len(letters)]}:")
            self._open()
        elif code in (Key.HOME, Key.END) and self._files:
            self._matched = ""
            self._scroller.go(self._files[0 if code == Key.HOME else -1])
        elif self._scroller.move(event):
            self._matched = ""

    def _match(self, start: str) -> None:
        for index in self._files:
            if self._entries[index].spec.leaf.startswith(start):
                self._matched = start
                self._scroller.go(index)
                return

    def _draw(self, panel: Panel, active: bool) -> None:
        edge, line = self._look.edge, panel.look.line
        left, right, top = edge + 2, panel.width - edge - 8, edge + 2 * line + 4
        panel.clear()
        frame = self._look.frame + (not active)  # the next style lacks only the shadow
        panel.frame(frame, (0, 0, panel.width, panel.height))
        gap = " " * self._look.title_gap
        _centre(panel, f"{LEFT_ARROW}{gap}{self._disk()}{gap}{RIGHT_ARROW}", left, right, edge + 1)
        path = self._here.folder + (self._pattern.leaf if self._entries else "*")
        _centre(panel, path, left, right, edge + 1 + line, BOLD)
        panel.black.fill(edge, top - 3, panel.width - 2 * edge, 1, SET)
        for row, index in enumerate(self._scroller.visible):
            entry, y = self._entries[index], top + row * line
            name = entry.spec.leaf.capitalize()
            if entry.spec == self._here:
                _centre(panel, entry.spec.folder, left, right, y, BOLD)
            else:
                panel.scrolled_text(name or entry.spec.folder, left, y, right - left, 0)
            for text, end in zip(self._details(entry), self._look.columns, strict=False):
                panel.right_text(text, end, y)
            if active and index == self._scroller.index:
                panel.highlight(edge, y, right + 1 - edge)
                if name:
                    panel.match_cursor(name, len(self._matched), left, y)
        self._scroller.draw_arrows(panel, right + 2, top)

    def _disk(self) -> str:
        letter = self._here.device[0]
        if not (disk := self._machine.drives.disks.get(letter)):
            return f"Disk [{letter}], Absent!"
        kind = "Internal" if letter == "M" else f"[{letter}], Ram"
        return f"Disk {kind}, {disk.free() // 1024}K free"

    def _details(self, entry: _Entry) -> list[str]:
        """Our disks keep no dates: a file is from now, or as old as those of a built disk."""
        if not entry.spec.name:
            return []
        is_new = self._machine.drives.was_written(str(entry.spec))
        when = self._machine.clock.now() if is_new else UNDATED
        time = f"{when.hour % 12 or 12}:{when.minute:02}{'am' if when.hour < 12 else 'pm'}"
        return [str(entry.size), time, f"{when:%d/%m/%y}"]


class _SpecifyItem(EditItem):
    def __init__(self, prompt: str, text: str, accept: Callable[[], object]) -> None:
        super().__init__(prompt, text, MAX_LENGTH, 18)
        self._accept = accept

    def leave(self, finishing: bool) -> None:
        if finishing:
            self._accept()


def specify(machine: Machine, pattern: FileSpec) -> FileSpec | None:
    """Ask which folder to list, and which of its files."""

    def typed() -> FileSpec:
        try:
            spec = machine.drives.parse(path.text, str(machine.drives.parse(leaf.text)))
            machine.drives.listing(spec)
        except PsionError as error:
            raise Refusal(error_text(error.code)) from None
        if not spec.device or spec.device[0] not in look_of(machine.model).disks:
            raise Refusal("Invalid name")
        return spec._replace(name=spec.name or "*")

    leaf = _SpecifyItem("Filename pattern", pattern.leaf, typed)
    path = _SpecifyItem("Full path", str(pattern.with_leaf("")), typed)
    dialog = Dialog(machine, "Specify filelist")
    dialog.add(leaf)
    dialog.add(path)
    return typed() if dialog.run() else None


def parent_of(folder: FileSpec) -> FileSpec:
    return folder._replace(folder="\\".join(("", *folder.folders[:-1], "")))


def _centre(panel: Panel, text: str, left: int, right: int, y: int, style: int = 0) -> None:
    panel.font(panel.look.font, style)
    spare = max(right - left - panel.typeface.width(text), 0)
    panel.scrolled_text(text, left, y, right - left, -spare // 2)
    panel.font(panel.look.font)
