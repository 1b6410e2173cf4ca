"""Reads keys and events, and keeps the timer.

Reading is asynchronous, so that one idle IOWAIT serves keys, the timer and sound.
"""

from opl_export.portable import opl, tunes
from opl_export.portable.beacon import GRANTED, LEFT, beacon
from opl_export.portable.channels import (
    CANCEL,
    CONSOLE,
    PENDING,
    finish_request,
    start_timer,
    stop_timer,
)
from opl_export.portable.host import facts, inline
from opl_export.portable.keys import Key
from opl_export.portable.speaker import away, hush

_READ_EVENT = 14  # the console's service behind GETEVENT
_SCAN_KEYBOARD = 0x288E

held = opl.IntVar()  # a key that was read before `wait_key` asked for it
lockstep = opl.IntVar()  # whether the timer runs on the time that the beacon grants
period = opl.IntVar()
timer = opl.IntVar()
ticked = opl.IntVar()
command = opl.StrVar(129)  # the System screen's last: a letter, and a file's name


def next_event(wait: bool) -> int:
    """A key or event, or 0 if there is none for the app. The timer ends a wait too."""
    event, status = opl.IntArray(6), opl.IntVar()
    if tunes.wanted.value and wait and tunes.due.value != PENDING:
        opl.IOSIGNAL()
    opl.IOA(CONSOLE, _READ_EVENT, status, event, 0)
    while (
        wait
        and status.value == PENDING
        and (not period.value or away.value or ticked.value == PENDING)
    ):
        opl.IOWAIT()
        if tunes.wanted.value and tunes.due.value != PENDING and status.value == PENDING:
            tunes.go_on()
    opl.IOYIELD()  # or else cancelling throws away a key that has just come
    if status.value == PENDING:
        opl.IOW(CONSOLE, CANCEL, 0, 0)
    finish_request(status)
    if status.value:
        return 0
    key = event[1] & 0x7FFF  # tells the exporter that no key is negative
    if key == Key.BACKGROUND:
        away.value = 1
        hush()
        if tunes.wanted.value:
            tunes.mute()
    elif key == Key.CLOSE:
        if facts().extension:
            command.value = opl.GETCMD_S()
            return Key.CLOSE if opl.LEFT_S(command.value, 1) == "X" else Key.SWITCH
        if opl.LEFT_S(opl.GETCMD_S(), 1) != "X":
            return 0
    elif key > Key.BACKGROUND or (key == Key.FOREGROUND and not away.value):
        return 0
    else:
        away.value = 0
        if tunes.wanted.value:
            # Sound slows a program down threefold, so a key holds the tune until the next wait.
            if tunes.sound.value:
                opl.IOCLOSE(tunes.sound.value)  # before a call, which the sound would slow down
                tunes.note_progress()
                tunes.due.value = 0
            tunes.heard.value = 0
    return key


@inline
def doze() -> None:
    """The shortest sleep that there is: a tenth of a second."""
    if tunes.wanted.value and tunes.due.value != PENDING:
        tunes.go_on()
    opl.PAUSE(2)


def granted_event() -> int:
    """Under parity, time passes only as the beacon grants it."""
    key = 0
    while not key and not beacon[GRANTED]:
        doze()
        key = next_event(False)
    spent = min(beacon[GRANTED], beacon[LEFT])
    beacon[GRANTED] -= spent
    beacon[LEFT] -= spent
    if not beacon[LEFT]:
        return Key.TIMER
    return key


def restart_timer(tenths: int) -> None:
    time = opl.LongVar()
    period.value = beacon[LEFT] = time.value = tenths
    stop_timer(timer, ticked)
    if tenths and not lockstep.value:
        start_timer(timer, ticked, time)


def await_release() -> None:
    """Wait for Esc to come up, and drop its repeats."""
    keys = opl.IntArray(10)
    scans = 0
    while True:
        opl.CALL(_SCAN_KEYBOARD, opl.ADDR(keys))
        if not keys[1] | keys[2] | keys[3] | keys[4] | keys[5] | keys[6] | keys[7] | keys[8]:
            break
        if scans < 99:
            scans += 1
        else:
            opl.PAUSE(2)
    if not held.value:
        while True:
            held.value = next_event(False)
            if held.value != Key.ESC:
                break
