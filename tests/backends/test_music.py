"""The tour's scale, as the reference and the exported OPL play it: a note each 0.4 s, for 6.4 s."""

import pytest

from opl_export.portable import Key
from s3a.backends.base import Status, perform
from s3a.backends.start import Setup, start
from s3a.backends.target import Target
from s3a.device.input.events import Event
from s3a.device.models import PSION_3A, SIENA
from s3a.device.sound.speaker import Beep, Notes, Sample, Silence
from s3a.formats.tune import MOST_NOTES
from s3a.keyscript import load_script
from tests import tour

TOUR = Target(str(tour.TOUR))
SCALE = [523, 587, 659, 698, 784, 880, 988, 1047, 1175, 1319, 1397, 1568, 1760, 1976, 2093]


class Listener:
    def __init__(self, on, model, files):
        self.events = []
        self.emulator = start(TOUR, Setup(on, model, {}, files), self._listen)

    def _listen(self, machine):
        machine.speaker.on_sound = self.events.append

    def keys(self, script):
        list(perform(self.emulator, load_script(script)))
        return self

    def post(self, code):
        self.emulator.machine.events.post(Event(code))
        self.emulator.wait(0)
        return self

    def of_kind(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def melody_at(self, time):
        hertz = 0
        for event in (event for event in self.events if event.start <= time):
            if isinstance(event, Silence):
                hertz = 0
            elif isinstance(event, Notes) and event.voice == 1:
                hertz, left = 0, time - event.start
                for pitch, seconds in event.notes:
                    hertz = pitch if 0 <= left < seconds else hertz
                    left -= seconds
        return hertz


@pytest.fixture(params=["reference", "embedded"])
def listen(request):
    listeners = []

    def begin(model=PSION_3A, files=None):
        listeners.append(Listener(request.param, model, files or {}))
        return listeners[-1]

    yield begin
    for listener in listeners:
        listener.emulator.close()


def test_the_tune_goes_round_whatever_keys_come(listen):
    heard = listen().keys("m 1s z 0.5s m 3s z 9s")
    assert [heard.melody_at(0.2 + 0.4 * step) for step in range(32)] == [*SCALE, 0] * 2
    assert heard.of_kind(Notes)[1].notes[0] == (262, 0.8)


def test_it_gives_way_to_a_clip_and_goes_on_where_it_was(listen):
    heard = listen().keys("m 1s c 4s")
    (clip,) = heard.of_kind(Sample)
    again = clip.start + clip.seconds + 0.8
    assert clip.start == pytest.approx(1, abs=0.05)
    assert [heard.melody_at(t) for t in (0.9, 1.1, again - 0.1)] == [659, 0, 0]
    assert [heard.melody_at(again + t) for t in (0.1, 0.3)] == [659, 698]


def test_it_stops_when_told(listen):
    heard = listen().keys("m 1s n 3s z 3s")
    assert not any(heard.melody_at(1.1 + step / 2) for step in range(12))


@pytest.mark.parametrize("key", ["Menu", "q", "a"])
def test_it_is_quiet_under_a_menu_dialog_or_alert(listen, key):
    heard = listen().keys(f"m 1s {key} 3s Esc 3s")
    assert [heard.melody_at(t) for t in (1.2, 3.9, 4.9)] == [0, 0, 659]


@pytest.mark.parametrize("model", [PSION_3A, SIENA])
def test_it_is_quiet_in_the_background(listen, model):
    heard = listen(model).keys("m 1s")
    heard.post(Key.BACKGROUND).keys("10s")
    assert heard.emulator.machine.speaker.busy_until < 1.1
    assert heard.post(Key.FOREGROUND).keys("2s").emulator.machine.speaker.busy_until > 12


@pytest.mark.parametrize("model", [PSION_3A, SIENA])
def test_it_rests_a_minute_after_the_last_key_until_the_next(listen, model):
    heard = listen(model).keys("m 30s z 200s")
    speaker = heard.emulator.machine.speaker
    assert 89 < speaker.busy_until < 97
    assert not speaker.voices_open
    heard.keys("z 2s")
    assert speaker.busy_until > 231


def test_the_siena_beeps_the_melody(listen):
    beeps = listen(SIENA).keys("m 8s").of_kind(Beep)[:17]
    assert [beep.hertz for beep in beeps] == pytest.approx(SCALE + SCALE[:2], rel=0.005)
    assert [beep.start for beep in beeps[-3:]] == pytest.approx([5.6, 6.4, 6.8], abs=0.05)


def test_the_apps_own_beep_is_not_lost_under_a_note(listen):
    beeps = listen(SIENA).keys("m 0.5s s 3s").of_kind(Beep)[:4]
    assert [beep.hertz for beep in beeps] == pytest.approx([523, 587, 440, 659], rel=0.005)


@pytest.mark.parametrize(("data", "said"), [(None, "is missing"), (b"TN", "is old or damaged")])
def test_a_lost_tune_is_named(listen, data, said):
    heard = listen(files={"OPD/SCALE.TUN": data}).keys("m")
    assert f"scale.TUN {said}" in heard.emulator.machine.text()
    assert heard.keys("Esc").emulator.status is Status.ENDED


def test_only_an_app_with_tunes_links_their_player(tmp_path):
    def source(target):
        return target.program.sources[target.program.entry].text

    without = Target(tour.copy_of_tour(tmp_path, "main.py", 'psion.play_tune("scale")', "pass"))
    # The header, the notes, and the word after them that the Siena's player looks at.
    for part in (f"score%({6 + 2 * MOST_NOTES + 1})", "SND:", "mute:", "due%"):
        assert part in source(TOUR)
        assert part not in source(without)
