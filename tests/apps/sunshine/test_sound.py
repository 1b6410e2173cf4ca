import pytest

from rules.sunshine.hands import Hand
from s3a.apps.sunshine.catalogue import LANGUAGES
from s3a.apps.sunshine.settings import MUSIC, SAMPLES, Settings
from s3a.apps.sunshine.sound import Call, Speaker, Tune
from s3a.apps.sunshine.words import Entry
from s3a.build.manifest import load_app
from s3a.formats.wve import RATE, read_wve

APP = load_app("sunshine")
CLIPS = {sound.name.lower(): sound.path for sound in APP.sounds}


class Ear:
    def __init__(self):
        self.clips, self.tune = [], None

    def play_sound(self, name):
        self.clips.append(name)
        return True

    def stop_sound(self):
        self.clips.clear()

    def play_tune(self, name):
        self.tune = name

    def stop_tune(self):
        self.tune = None


def speaker_with(sound, voice=0):
    settings = Settings()
    settings.values[Entry.SOUND], settings.values[Entry.VOICE] = sound, voice
    return Speaker(Ear(), settings)


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_voice_is_whole_and_under_200_kb(language):
    paths = [CLIPS[f"sun{language}{call.value}"] for call in Call]
    assert sum(path.stat().st_size for path in paths) < 200_000
    for call, path in zip(Call, paths, strict=True):
        is_brief = call <= Call.MEIER_2 or call >= Call.MEIER_3
        assert 0.4 < len(read_wve(path.read_bytes()).samples) / RATE <= (1 if is_brief else 2.4)


@pytest.mark.parametrize(
    ("digits", "call"),
    [
        (665, Call.NUMBER),
        (321, Call.STREET),
        (666, Call.FAT),
        (211, Call.MEIER_2),
        (311, Call.MEIER_3),
        (611, Call.MEIER_6),
        (421, Call.JULE),
        (111, Call.GAME_OVER),
    ],
)
def test_a_hand_is_called_in_the_language_of_the_voice(digits, call):
    speaker = speaker_with(SAMPLES, LANGUAGES.index("fr"))
    speaker.call_hand(Hand[f"H{digits}"])
    assert speaker.psion.clips == [f"sunfr{call.value}"]


@pytest.mark.parametrize("sound", [0, MUSIC, SAMPLES, MUSIC | SAMPLES])
def test_the_sound_option_chooses_music_and_samples(sound):
    speaker, tunes = speaker_with(sound), []
    for tune in Tune:
        speaker.play(tune)
        tunes.append(speaker.psion.tune)
    speaker.call(Call.WINNER)
    assert bool(speaker.psion.clips) == bool(sound & SAMPLES)
    assert tunes == (["suntitle", "sungame"] if sound & MUSIC else [None, None])
    assert {tune.name for tune in APP.tunes} == {"SUNTITLE", "SUNGAME"}
