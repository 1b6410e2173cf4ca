"""The tune player.

SND: is given all that is left of the tune at once, and FRC: counts 1024ths of a second meanwhile.
BEEP gets a note at a time. The waits call `go_on` whenever `due` is not pending.

Every call from outside stands under `if tunes.wanted.value`. Only `play` sets that, so the
exporter drops the whole player from an app without tunes.
"""

from opl_export.language.errors import Error
from opl_export.portable import opl
from opl_export.portable.channels import (
    CANCEL,
    DEVICE,
    PENDING,
    READ,
    READ_BYTES,
    SET,
    start_timer,
)
from opl_export.portable.home import fatal, find, path_of
from opl_export.portable.speaker import away, buzz, has_codec, playing
from opl_export.portable.values import Long

# The words of a TUN file, which s3a/formats/tune.py describes.
_MAGIC, _VERSION, _SIZE, _TEMPO, _FIRST_END, _SECOND_END, _NOTES = range(1, 8)
_WORDS = 506
_VOLUME = 3
_START_COUNTING = 15
_BREATH = 8  # tenths of quiet before the tune goes on, so that it does not stutter between clips
_PATIENCE = 600  # tenths of music with no key, after which it starts nothing new

wanted = opl.IntVar()
tune = opl.StrVar(8)
score = opl.IntArray(_WORDS + 1)  # `_pip` looks one word beyond the notes
note = opl.IntArray(2)  # where each voice stands, less `played`
played = opl.IntVar()  # eighths of a beat
heard = opl.IntVar()  # tenths of a second since the last key
sound = opl.IntVar()  # the handles of SND:, FRC: and a timer
stopwatch = opl.IntVar()
metronome = opl.IntVar()
due = opl.IntVar()  # the status of the first voice or of the timer; an error asks for a rest
duet = opl.IntVar()  # the status of the second voice
owed = opl.IntVar()  # what rounding a note to tenths left over
pipped = opl.IntVar()  # whether the tune's own beep may still sound
cue = opl.IntArray(2)  # the app's beep that waits for it


def play(name: str) -> None:
    wanted.value = 1
    if name != tune.value:
        stop()
        tune.value = name
        _rewind()
        heard.value = due.value = 0


def stop() -> None:
    mute()
    tune.value = ""
    cue[1] = 0


def go_on() -> None:
    """Start whatever the tune has next."""
    if tune.value == "" or away.value or playing.value == PENDING:
        return
    if cue[1]:
        if not defer(cue[1], cue[2]):
            buzz(cue[1], cue[2])
        cue[1] = 0
    elif due.value:
        mute()
        _rest(_BREATH)
    else:
        if sound.value:
            mute()
            _rewind()
            due.value = 0
        if heard.value >= _PATIENCE:
            return
        if has_codec.value:
            _start_voices()
        else:
            _pip()


def mute() -> None:
    if sound.value:
        opl.IOCLOSE(sound.value)
    elif due.value == PENDING:
        opl.IOW(metronome.value, CANCEL, 0, 0)
    note_progress()


def note_progress() -> None:
    """Once it is silent, note how far the tune has come."""
    ticks = opl.LongVar()
    if sound.value:
        sound.value = 0
        ticks.value = 5120
        if stopwatch.value:
            opl.IOW(stopwatch.value, READ, ticks, 0)
            opl.IOCLOSE(stopwatch.value)
            stopwatch.value = 0
        elapsed = max(min(ticks.value, 65000), 0)
        played.value = (elapsed * (score[_TEMPO] & 0xFF) + 3840) // 7680
        heard.value += elapsed // 102
    while due.value == PENDING or duet.value == PENDING:
        opl.IOWAIT()
    due.value = Error.CANCELLED
    pipped.value = 0


def defer(hertz: int, thirtyseconds: int) -> bool:
    """A beep cannot be cut short, so the app's waits for the tune's to end."""
    if tune.value == "":
        return False
    is_busy = pipped.value != 0 and due.value == PENDING
    mute()
    if is_busy:
        cue[1], cue[2] = hertz, thirtyseconds
        _rest(2)
    else:
        _rest(_BREATH + max(thirtyseconds, 0) // 3)
    return is_busy


def _rewind() -> None:
    file = opl.IntVar()
    name = tune.value
    tune.value = ""
    size = 0
    if (
        opl.IOOPEN(file, path_of(name + ".TUN"), READ_BYTES) >= 0
        or opl.IOOPEN(file, find(name + ".TUN"), READ_BYTES) >= 0
    ):
        size = opl.IOREAD(file.value, opl.ADDR(score), 2 * _WORDS)
        opl.IOCLOSE(file.value)
    if size < 12 or score[_MAGIC] != 0x4E54 or score[_VERSION] != 1 or score[_SIZE] != size:
        fatal(name + ".TUN is old or damaged", "Copy it again to \\OPD\\")
    tune.value = name
    note[1] = _NOTES
    note[2] = score[_FIRST_END]
    played.value = 0


def _start_voices() -> None:
    word, first, second, zero = opl.IntVar(), opl.IntVar(), opl.IntVar(), opl.LongVar()
    first.value = _skip(1)
    second.value = _skip(2)
    played.value = 0
    if not first.value or not second.value:
        _rewind()
        first.value = _skip(1)
        second.value = _skip(2)
    if opl.IOOPEN(word, "SND:", DEVICE) < 0:
        _rest(_BREATH)
        return
    sound.value = word.value
    word.value = score[_TEMPO] + (_VOLUME << 8)
    opl.IOW(sound.value, SET, word, 0)
    if opl.IOOPEN(word, "FRC:", DEVICE) >= 0:
        stopwatch.value = word.value
        opl.IOW(word.value, _START_COUNTING, zero, zero)
    opl.IOC(sound.value, 1, due, score.at(note[1]), first)
    opl.IOC(sound.value, 2, duet, score.at(note[2]), second)


def _skip(voice: int) -> int:
    """Cut off what has been played, and count the notes that are left."""
    at = note[voice]
    end = score[_TEMPO + voice]
    eighths = played.value
    while at < end:
        eighths -= score[at + 1]
        if eighths < 0:
            score[at + 1] = -eighths
            break
        at += 2
    note[voice] = at
    return (end - at) // 2


def _pip() -> None:
    """One note of the first voice, with the rest that follows it."""
    at = note[1]
    hertz = score[at]
    time = Long(owed.value)
    while True:
        time += Long(score[at + 1]) * 75
        at += 2
        if at == score[_FIRST_END] or score[at]:
            break
    note[1] = _NOTES if at == score[_FIRST_END] else at
    tempo = max(score[_TEMPO], 1)
    tenths: int = max(time, 0) // tempo
    owed.value = time - Long(tenths) * tempo
    if hertz > 0:
        buzz(hertz, max(1, min(6, 3 * tenths - 2)))
    _rest(tenths)
    pipped.value = 1


def _rest(tenths: int) -> None:
    time = opl.LongVar()
    time.value = tenths
    pipped.value = 0
    heard.value = min(heard.value + tenths, _PATIENCE)
    start_timer(metronome, due, time)
