"""The names of all texts. Each has its wording in texts/en.toml, de.toml and fr.toml.

Members that follow the order of another enum are found by adding to the first of them.
"""

from enum import IntEnum, auto

from rules.sunshine.table import SEATS


class Label(IntEnum):
    """A word or two."""

    OFF = 0
    ON = auto()
    ENGLISH = auto()  # in the order of LANGUAGES
    GERMAN = auto()
    FRENCH = auto()
    NORMAL = auto()  # as GameMode
    RANDOM = auto()
    TABLEAU = auto()
    POINTS_MODE = auto()
    LAST = auto()
    PUB = auto()  # as Level
    GOOD = auto()
    MASTER = auto()
    NO_SOUND = auto()  # as the bits of the sound option
    MUSIC = auto()
    SAMPLES = auto()
    BOTH = auto()
    NUMBER = auto()  # as Kind, and on as Tally
    STREET = auto()
    FAT = auto()
    MEIER = auto()
    JULE = auto()
    GAME_OVER = auto()
    HIGH = auto()
    LOW = auto()
    ROUNDS_LOST = auto()
    MATCHES_WON = auto()
    FINAL = auto()  # from the root of the tree
    SEMI_FINAL = auto()
    QUARTER_FINAL = auto()
    TRY = auto()
    THROW = auto()  # as Button
    STOP = auto()
    TURN = auto()
    ASK_HINT = auto()
    ENTER_GOES_ON = auto()
    REGISTRATION = auto()  # as Topic
    MATCH = auto()
    LINE_UP = auto()
    NAMES = auto()
    OPTIONS = auto()
    STANDINGS = auto()
    STATISTICS = auto()
    LOST = auto()
    POINTS = auto()
    LEADER = auto()
    POINTS_SHORT = auto()
    DECIMAL_POINT = auto()
    PLAYER = auto()
    ROUND = auto()
    KEY_ENDS_DEMO = auto()
    N_SKIPS = auto()
    RISK_CARD = auto()  # % stands for the hand to beat, and # for the cards
    RISK_CARDS = auto()
    RISK_ROUND = auto()
    PLAY_ON = auto()  # the answers to a question follow one another
    NEW_GAME = auto()
    QUIT = auto()
    BACK = auto()
    LEAVE = auto()
    NO = auto()
    YES = auto()
    REGISTERED_TO = auto()
    THIS_MATCH = auto()
    ALL_MATCHES = auto()
    DEMO = auto()
    HUMAN = auto()
    COMPUTER = auto()
    RESERVE = auto()
    HUMANS = auto()
    COMPUTERS = auto()
    PLAY_OFF = auto()
    TRIES = auto()
    WINNER = auto()
    SEVERAL = auto()
    BYE = auto()
    OUT = auto()
    THROUGH = auto()
    ODDS = auto()
    GAME = auto()
    INFO = auto()
    SOUND = auto()
    RULES = auto()
    ABOUT = auto()
    ASK_RESUME = auto()
    ASK_LEAVE = auto()
    ASK_GIVE_UP = auto()
    ASK_QUIT = auto()
    DAMAGED = auto()  # as Trouble
    UNREADABLE = auto()
    NEWER = auto()
    DISK_FULL = auto()
    READ_ONLY = auto()
    STARTING_AFRESH = auto()
    NOT_SAVED = auto()


class Line(IntEnum):
    """What the presenter says. In its wording, % stands for a name and # for more."""

    HELLO = 0  # the title's, in turn
    PATTER = auto()
    MORE_PATTER = auto()
    PRESS_ENTER = auto()
    NORMAL = auto()  # as GameMode
    RANDOM = auto()
    TABLEAU = auto()
    POINTS = auto()
    LAST = auto()
    ROUNDS_NORMAL = auto()  # as GameMode
    ROUNDS_RANDOM = auto()
    ROUNDS_TABLEAU = auto()
    ROUNDS_POINTS = auto()
    ROUNDS_LAST = auto()
    PUB = auto()  # as Level
    GOOD = auto()
    MASTER = auto()
    THROWS = auto()
    NUMBER = auto()  # as Kind
    STREET = auto()
    FAT = auto()
    MEIER = auto()
    JULE = auto()
    GAME_OVER = auto()
    ON_THROW = auto()  # as Button
    ON_STOP = auto()
    ON_TURN = auto()
    ON_HINT = auto()
    ON_DIE = auto()
    ON_DIE_ASIDE = auto()
    STAYS_ASIDE = auto()
    TURNED = auto()
    ALL_ASIDE = auto()
    CANNOT_TURN = auto()
    YOUR_TURN = auto()
    TURNS_SIXES = auto()
    ENTER_HAND = auto()
    CONFIRM_HAND = auto()
    ENTER_TRIES = auto()
    HINT = auto()
    SKIPPING = auto()
    TAKES_ONE = auto()
    TAKES_SOME = auto()
    STOCK_EMPTY = auto()
    IS_SAFE = auto()
    LOSES_ROUND = auto()
    DROPS_OUT = auto()
    LEVEL = auto()
    STILL_OPEN = auto()
    LEADS = auto()
    WINS = auto()
    SHARED_WIN = auto()
    PICK = auto()
    DRAWING = auto()
    NEXT_PAIR = auto()
    TYPE = auto()
    GOOD_KEY = auto()
    BAD_KEY = auto()
    SOUND_OFF = auto()
    SOUND_ON = auto()
    ANY_KEY = auto()
    TURN_PAGES = auto()
    FIGURES = auto()
    OTHER_FIGURES = auto()


class Entry(IntEnum):
    """A line of a menu: a label, and what the presenter says about it.

    The entries up to AUTOMATIC are settings, and are stored in this order.
    """

    LANGUAGE = 0
    VOICE = auto()
    MODE = auto()
    PLAYERS = auto()
    HUMANS = auto()
    COMPUTERS = auto()
    REALMODE = auto()
    LEVEL = auto()
    ROUNDS = auto()
    SOUND = auto()
    SPEED = auto()
    STATISTICS = auto()
    PROMPTS = auto()
    ANIMATE_DICE = auto()
    ANIMATE_BOX = auto()
    ANIMATE_CARDS = auto()
    DELAYS = auto()
    AUTOMATIC = auto()
    OWNER = auto()
    KEY = auto()
    NAME = auto()
    VERSION = auto()
    DEMO = auto()
    NAMES = auto()
    RULES = auto()
    NEW_GAME = auto()
    QUIT = auto()
    GO_ON = auto()
    AGAIN = auto()
    START = auto()
    BACK = auto()


MENUS = (
    (Entry.LANGUAGE, Entry.VOICE, Entry.OWNER, Entry.KEY, Entry.VERSION),
    (Entry.MODE, Entry.PLAYERS, Entry.HUMANS, Entry.REALMODE, Entry.DEMO, Entry.QUIT, Entry.GO_ON),
    (Entry.COMPUTERS, Entry.LEVEL, Entry.NAMES, Entry.ROUNDS, Entry.RULES, Entry.START),
    (*[Entry.NAME] * SEATS, Entry.BACK),
    (*map(Entry, range(Entry.SOUND, Entry.AUTOMATIC + 1)), Entry.NEW_GAME, Entry.QUIT, Entry.BACK),
)
"""What each menu holds, by Topic."""


class Page(IntEnum):
    """A heading and two paragraphs."""

    GREETING = 0
    HANDS = auto()  # a table, whose paragraphs are its columns of examples and of cards
    TURN = auto()
    BOUT = auto()
    ROUND = auto()
    KEYS = auto()
    ABOUT = auto()
