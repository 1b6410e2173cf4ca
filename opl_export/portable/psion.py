"""The one object through which an app reaches the machine."""

from opl_export.portable.dates import Dates
from opl_export.portable.dialogs import Dialogs
from opl_export.portable.documents import Documents
from opl_export.portable.drawing import Drawing
from opl_export.portable.files import Files
from opl_export.portable.keyboard import Keyboard
from opl_export.portable.messages import Messages
from opl_export.portable.sound import Sound
from opl_export.portable.trial import Trial


class Psion(Drawing, Keyboard, Dialogs, Dates, Messages, Sound, Files, Documents, Trial):
    """The machine, as an app's `main(psion)` sees it."""
