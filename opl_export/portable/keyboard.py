"""Keys and time. Every wait first shows what has been drawn."""

from opl_export.portable import opl
from opl_export.portable.beacon import AT_KEY, BUSY, GRANTED, STATE, announce, beacon
from opl_export.portable.channels import PENDING, start_timer, stop_timer
from opl_export.portable.documents import adopt
from opl_export.portable.events import (
    await_release,
    command,
    doze,
    granted_event,
    held,
    lockstep,
    next_event,
    period,
    restart_timer,
    ticked,
)
from opl_export.portable.host import facts, inline
from opl_export.portable.keys import Key
from opl_export.portable.messages import clear_info
from opl_export.portable.speaker import away

counter = opl.IntVar()  # the countdown's timer, and its status
counted = opl.IntVar()
cut_by = opl.IntVar()


class Keyboard:
    def wait_key(self) -> int:
        """The next key or event, as in `Key`. Esc comes once, however long it is held.

        Key scripts act here, and parity compares the screen. On `Key.CLOSE`, return from `main`.
        """
        key = held.value
        held.value = 0
        while not key or (
            facts().extension and key == Key.SWITCH and not adopt(opl.MID_S(command.value, 2, 128))
        ):
            if not beacon[GRANTED] or not period.value:
                beacon[GRANTED] = 0
                announce(AT_KEY)
            if lockstep.value and period.value > 0:
                key = granted_event()
            else:
                key = next_event(True)
                if not key and period.value > 0 and not away.value and ticked.value != PENDING:
                    key = Key.TIMER
        beacon[STATE] = BUSY
        if key == Key.TIMER:
            restart_timer(period.value)
            return key
        clear_info()
        if key == Key.ESC:
            await_release()
        return key

    @inline
    def set_timer(self, tenths: int) -> None:
        """Have `wait_key` give `Key.TIMER` every so many tenths of a second; 0 stops it.

        A pause, dialog or menu starts it afresh, and it rests while the app is in the background.
        """
        restart_timer(tenths)

    def pause(self, tenths: int) -> bool:
        """Let so many tenths of a second pass; True if a key or event cut that short.

        An ordinary key is used up. Esc, Menu, Help, Psion hotkeys and events wait for
        `wait_key`, and until then every pause ends at once, even one of 0. So it does in the
        background.
        """
        opl.gUPDATE()
        key = held.value | away.value
        while not key and tenths > 0:
            doze()
            tenths -= 1
            key = next_event(False)
            if key == Key.ESC or key >= Key.MENU:
                held.value = key
            cut_by.value = key
        if period.value:
            restart_timer(period.value)
        return key != 0

    @inline
    def pause_key(self) -> int:
        """The key or event that a pause has read last; 0 if that pause ran to its end."""
        return cut_by.value

    def start_countdown(self, tenths: int) -> None:
        """Have `counting` be True for so many tenths of a second.

        It keeps a pace steady where the work takes more or less time, as drawing does under sound.
        """
        time = opl.LongVar()
        time.value = tenths
        stop_timer(counter, counted)
        start_timer(counter, counted, time)

    @inline
    def counting(self) -> bool:
        """Wait for it with `while psion.counting() and not psion.pause(1)`."""
        return counted.value == PENDING
