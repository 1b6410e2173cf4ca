"""dFILE: a file name, typed or picked, with a choice of disks on the line below."""

from fnmatch import fnmatchcase

from opl_export.portable.errors import PsionError
from opl_export.portable.keys import Key
from s3a.device.input.events import Event
from s3a.device.input.keys import Modifier
from s3a.device.machine import Machine
from s3a.device.storage.paths import FileSpec
from s3a.device.ui.choices import ChoiceItem
from s3a.device.ui.dialog import Dialog
from s3a.device.ui.editors import EditItem
from s3a.device.ui.filelist import FileList, parent_of, specify
from s3a.device.ui.item import Item, Refusal
from s3a.device.ui.look import look_of
from s3a.device.ui.panel import Panel, typed_character, typeface_of
from s3a.device.ui.texts import TextItem

# dFILE's flags
EDITABLE, FOLDERS, ONLY_FOLDERS, NOT_EXISTING, QUERY, ALLOW_EMPTY = 1, 2, 4, 8, 16, 32
WILDCARDS = 128
SMALLEST_CAPACITY = 128


class FileItem(Item):
    """The first of its two lines. It hands most of the work to a text box or a choice."""

    def __init__(self, prompt: str, value: str, flags: int) -> None:
        self.prompt, self.value, self._flags = f"{prompt}  Name", value, flags
        self._gap = f"{prompt}  "
        self._matched = ""  # what has been typed to find a name in the list

    def lines(self, machine: Machine) -> list[Item]:
        self._machine, self._start = machine, machine.drives.parse(self.value)
        letters = look_of(machine.model).disks
        names = ["Internal" if letter == "M" else letter for letter in letters]
        self._letters, chosen = letters, self._start.device[:1] or "M"  # ROM:: has none
        self._disk = _DiskChoice(self, names, letters.index(chosen if chosen in letters else "M"))
        self._disk.prompt_inset = typeface_of(machine).width(self._gap)
        self._extension = self._start.extension
        self._fill()
        return [self, self._disk]

    def _fill(self) -> None:
        self._editor: EditItem | ChoiceItem
        if self._flags & EDITABLE:
            self._editor = EditItem("", self._start.leaf.capitalize(), SMALLEST_CAPACITY, 12)
        else:
            self.list_files()

    @property
    def has_disk(self) -> bool:
        return self._letters[self._disk.index] in self._machine.drives.disks

    def list_files(self) -> None:
        """Fill the list from the chosen disk."""
        if self._flags & EDITABLE:
            return
        self._found = self._find()
        paths = list(self._found.values())
        first = str(self._spec(self._start.leaf))
        chosen = paths.index(first) if first in paths else 0
        names = list(self._found) or ["(No files)" if self.has_disk else "(No disk)"]
        self._editor = ChoiceItem("", names, chosen + 1)

    def width(self, machine: Machine) -> int:
        widest = typeface_of(machine).widest
        return 12 * widest if self._flags & EDITABLE else 15 * widest + 2

    def draw(self, panel: Panel, x: int, y: int, width: int, current: bool) -> None:
        self._editor.draw(panel, x, y, width, current)
        if current and isinstance(self._editor, ChoiceItem):
            name = self._editor.choices[self._editor.index]
            if not name.startswith("("):
                panel.match_cursor(name, len(self._matched), x, y)

    def press(self, machine: Machine, event: Event) -> None:
        character = typed_character(event)
        if event.code == Key.TAB:
            self._browse(event.modifiers)
        elif isinstance(self._editor, ChoiceItem) and (character or event.code == Key.DELETE):
            self._match(
                self._editor, self._matched + character if character else self._matched[:-1]
            )
        else:
            self._matched = ""
            self._editor.press(machine, event)

    def _browse(self, modifiers: int) -> None:
        """Tab opens the file list. With Control it first asks what to list."""
        folder = self._spec("")
        if modifiers & Modifier.PSION:
            raise Refusal(f"Path is {folder}")
        try:
            shown = self._shown()
        except PsionError:
            notice = Dialog(self._machine, "Invalid name")
            notice.add(TextItem("", " "))
            notice.buttons([("Continue", Key.ESC)])
            notice.run()
            return
        if shown and shown.device and shown.device[0] in self._letters:
            folder = shown if shown.name else parent_of(shown)
        pattern = folder.with_leaf(shown.leaf if shown and shown.wildcards else "*")
        if modifiers & Modifier.CONTROL:
            wanted = pattern._replace(extension=shown.extension if shown else self._extension)
            if not (typed := specify(self._machine, wanted)):
                return
            pattern, shown = typed, None
        takes_folders = bool(self._flags & (EDITABLE | FOLDERS | ONLY_FOLDERS))
        takes_files = not self._flags & ONLY_FOLDERS
        if picked := FileList(self._machine, pattern, takes_folders, takes_files).run(shown):
            self._take(picked)

    def _shown(self) -> FileSpec | None:
        """The file or folder that the line names now."""
        if isinstance(self._editor, EditItem):
            spec = self._spec(self._editor.text)
            return spec._replace(extension=spec.extension or self._extension) if spec.name else None
        path = self._found.get(self._editor.choices[self._editor.index])
        return self._spec(path) if path else None

    def _take(self, picked: FileSpec) -> None:
        self._start, self._matched = picked, ""
        self._disk.index = self._letters.index(picked.device[0])
        self._fill()
        if self._flags & EDITABLE and not picked.name:
            raise Refusal(f"Path is {picked}")

    def _match(self, choice: ChoiceItem, start: str) -> None:
        for index, name in enumerate(choice.choices):
            if name.upper().startswith(start.upper()):
                choice.index, self._matched = index, start
                return

    def check(self) -> None:
        """Find the full name, whichever of the two lines is current at the end."""
        if isinstance(self._editor, EditItem):
            self._result = self._typed_name(self._editor.text)
        elif self._found:
            self._result = self._found[self._editor.choices[self._editor.index]]
        else:
            raise Refusal("")

    def store(self) -> None:
        self.value = self._result

    def _spec(self, name: str) -> FileSpec:
        """A name in the starting folder on the chosen disk."""
        folder = "\\".join(("", *self._start.folders, ""))
        related = f"{self._letters[self._disk.index]}:{folder}"
        return self._machine.drives.parse(name, related)

    def _typed_name(self, text: str) -> str:
        try:
            spec = self._spec(text)
        except PsionError:
            raise Refusal("Invalid name") from None
        if not spec.name:
            if not self._flags & (FOLDERS | ONLY_FOLDERS | ALLOW_EMPTY):
                raise Refusal("Choose a filename")
            return str(spec)
        if spec.wildcards and not self._flags & WILDCARDS:
            raise Refusal("Invalid name")
        name = str(spec) if "." in text else str(spec.with_leaf(spec.name + self._extension))
        if self._machine.drives.exists(name):
            if self._flags & NOT_EXISTING:
                raise Refusal("File already exists")
            if self._flags & QUERY and not self._may_overwrite():
                raise Refusal("")
        return name

    def _may_overwrite(self) -> bool:
        query = Dialog(self._machine, "File already exists: overwrite?")
        query.buttons([("No", -ord("n")), ("Yes", ord("y"))])
        return query.run() == ord("y")

    def _find(self) -> dict[str, str]:
        """The full name behind each entry of the list."""
        start, drives, folder = self._start, self._machine.drives, str(self._spec(""))
        lists_folders = self._flags & ONLY_FOLDERS or (self._flags & FOLDERS and not start.name)
        if lists_folders and start.folders and not start.name:
            folder = folder.removesuffix(start.folders[-1] + "\\")
        try:
            paths = sorted(drives.find(folder))
        except PsionError:
            return {}
        if start.wildcards and self._flags & WILDCARDS:
            return {f"({start.leaf})": str(self._spec(start.leaf))}
        leaves = {path.removeprefix(folder): path for path in paths}
        if lists_folders:
            folders = {leaf: path for leaf, path in leaves.items() if not drives.exists(path)}
            return {leaf + "\\": path + "\\" for leaf, path in folders.items()}
        is_filtered = self._flags & NOT_EXISTING and start.extension == self._extension
        pattern = "*" + self._extension if is_filtered else "*"
        return {
            leaf.removesuffix(self._extension).capitalize(): path
            for leaf, path in leaves.items()
            if drives.exists(path) and fnmatchcase(leaf, pattern)
        }


class _DiskChoice(ChoiceItem):
    def __init__(self, file: FileItem, names: list[str], index: int) -> None:
        super().__init__("Disk", names, index + 1)
        self._file = file

    def press(self, machine: Machine, event: Event) -> None:
        before = self.index
        super().press(machine, event)
        if self.index != before or event.code in (Key.DELETE, Key.HOME, Key.END):
            self._file.list_files()

    def leave(self, finishing: bool) -> None:
        if not self._file.has_disk:
            raise Refusal(" Absent!")
