"""The source of the methods that Python itself writes: of dataclasses, tuples and enums.

Each function gives, by a member's name, what writes it. `__class__` is the class in hand.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from opl_export.exporter.scripts.entities import Class
from opl_export.exporter.scripts.folding import SIGNS

Writers = dict[str, Callable[[], str]]
_ORDERS = {"__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}

_ASK_MISSING = (
    "found = __class__._missing_(value)",
    "if isinstance(found, __class__): return found",
    'if found is not None: raise TypeError("_missing_ must return None or a member")',
)


def _method(head: str, lines: Sequence[str]) -> str:
    return "\n    ".join([f"def {head}:", *(lines or ["pass"])])


def _equal(names: Sequence[str], unlike: str) -> str:
    same = " and ".join(f"self.{name} == other.{name}" for name in names) or "True"
    return _method("__eq__(self, other)", [unlike, f"return {same}"])


def _ordered(method: str, names: Sequence[str], unlike: str) -> str:
    sign = _ORDERS[method]
    steps = [f"if self.{n} != other.{n}: return self.{n} {sign} other.{n}" for n in names]
    return _method(f"{method}(self, other)", [unlike, *steps, f"return {'=' in sign}"])


def _hashed(names: Sequence[str]) -> str:
    steps = [f"code = _mixed(code, hash(self.{name}))" for name in names]
    return _method("__hash__(self)", ["code = 0", *steps, "return code"])


def _shown(title: str, names: Sequence[str]) -> str:
    shown = ", ".join(f"{name}={{self.{name}!r}}" for name in names)
    return _method("__repr__(self)", [f'return f"{{type(self).{title}}}({shown})"'])


def _replaced(names: Sequence[str]) -> str:
    given = ", ".join(f"{name}=(__self.{name} if {name} is MISSING else {name})" for name in names)
    keywords = "".join(f", {name}=MISSING" for name in names)
    return _method(
        f"_replace(__self{', *' * bool(names)}{keywords})", [f"return __self.__class__({given})"]
    )


def _initialiser(cls: Class) -> str:
    """The caller puts in the defaults; a factory's is MISSING."""
    parameters, keywords, lines = ["__self"], list[str](), []
    for name, field in cls.fields.items():
        is_given = "init" not in field.left_out
        made = f"__class__._factory_{name}()"
        if is_given:
            parameter = name + "=MISSING" * bool(field.default or field.factory)
            (keywords if field.is_keyword_only else parameters).append(parameter)
            value = f"{made} if {name} is MISSING else {name}" if field.factory else name
            lines.append(f"__self.{name} = {value}")
        elif field.default or field.factory:
            lines.append(f"__self.{name} = {made if field.factory else f'__class__.{name}'}")
    lines += ["__self.__post_init__()"] * bool(cls.lookup("__post_init__"))
    parameters += ["*", *keywords] if keywords else []
    return _method(f"__init__({', '.join(parameters)})", lines)


def of_dataclass(cls: Class, options: Mapping[str, object]) -> Writers:
    def kept(use: str) -> list[str]:
        return [name for name, field in cls.fields.items() if use not in field.left_out]

    unlike = "if not isinstance(other, __class__) or type(other) is not type(self):"
    unlike += " return NotImplemented"
    pairs = ", ".join(f"{name!r}: convert(self.{name})" for name in cls.fields)
    writers: Writers = {
        "_replace": partial(_replaced, kept("init")),
        "_converted_fields": partial(_method, "fields(self, convert)", [f"return {{{pairs}}}"]),
    }
    if options.get("init", True):
        writers["__init__"] = partial(_initialiser, cls)
    if options.get("repr", True):
        writers["__repr__"] = partial(_shown, "__qualname__", kept("repr"))
    if options.get("eq", True):
        writers["__eq__"] = partial(_equal, kept("compare"), unlike)
    if (options.get("eq", True) and options.get("frozen")) or options.get("unsafe_hash"):
        writers["__hash__"] = partial(_hashed, kept("compare"))
    if options.get("order"):
        writers |= {name: partial(_ordered, name, kept("compare"), unlike) for name in _ORDERS}
    return writers


def of_total_ordering(cls: Class) -> Writers:
    """The comparisons that a class lacks, from the first that it has."""
    given = [name for name in _ORDERS if cls.lookup(name)]

    def derived(name: str) -> str:
        known, wanted = _ORDERS[given[0]], _ORDERS[name]
        is_same_way = known[0] == wanted[0]
        test = "result" if is_same_way else "not result"
        if is_same_way == (("=" in known) != ("=" in wanted)):
            test += " or self == other" if "=" in wanted else " and self != other"
        declines = "if result is NotImplemented: return result"
        lines = [f"result = self.{given[0]}(other)", declines, f"return {test}"]
        return _method(f"{name}(self, other)", lines)

    writers: Writers = {name: partial(derived, name) for name in _ORDERS if name not in given}
    return writers | {name: str for name in given if name in cls.members}


def of_tuple(items: Sequence[str]) -> Writers:
    """Item by item, so that each keeps its own type."""

    def unlike(method: str) -> str:
        return f"if not has_arity(other, {len(items)}): return super().{method}(other)"

    picks = [f"if index == {at}: return self.{item}" for at, item in enumerate(items[:-1])]
    last = f"return self.{items[-1]}" if items else "raise IndexError"
    return {
        "__len__": partial(_method, "__len__(self)", [f"return {len(items)}"]),
        "_at": partial(_method, "_at(self, index)", [*picks, last]),
        "__eq__": partial(_equal, items, unlike("__eq__")),
        "__hash__": partial(_hashed, items),
        **{name: partial(_ordered, name, items, unlike(name)) for name in _ORDERS},
    }


def of_operators() -> Writers:
    """`add(left, right)` and so on, which hold the choice among the classes of a union."""
    writers: Writers = {}
    for name, spelt in SIGNS.items():
        sign, head = spelt.split()[0], f"{name}_(left, right)"
        writers[name] = partial(_method, head, [f"return left {sign} right"])
        writers[f"i{name}"] = partial(_method, head, [f"left {sign}= right", "return left"])
    return writers


def of_keywords(aliases: Mapping[str, str]) -> Writers:
    pairs = ", ".join(f"{name!r}: self.{field}" for name, field in aliases.items())
    return {"_dict": partial(_method, "_dict(self)", [f"return {{{pairs}}}"])}


def of_named_tuple(cls: Class) -> Writers:
    names = list(cls.fields)
    pairs = ", ".join(f"{name!r}: self.{name}" for name in names)
    return {
        "__init__": partial(_initialiser, cls),
        "__repr__": partial(_shown, "__name__", names),
        "_replace": partial(_replaced, names),
        "_asdict": partial(_method, "_asdict(self)", [f"return {{{pairs}}}"]),
        "_fields": lambda: "@property\n" + _method("_fields(self)", [f"return {tuple(names)}"]),
        "_make": lambda: "@staticmethod\n" + _method("_make(items)", ["return __class__(*items)"]),
    }


def of_enum(cls: Class, values: Mapping[str, object], is_int: bool) -> Writers:
    """`values` has no aliases."""

    def choice(name: str, result: Callable[[str], object]) -> str:
        *others, last = values
        picks = [f"if self is __class__.{key}: return {result(key)!r}" for key in others]
        return "@property\n" + _method(f"{name}(self)", [*picks, f"return {result(last)!r}"])

    def static(head: str, *lines: str) -> str:
        return "@staticmethod\n" + _method(head, lines)

    every = "[" + ", ".join(f"__class__.{name}" for name in values) + "]"
    by_value = [f"if value == {value!r}: return __class__.{key}" for key, value in values.items()]
    by_name = [f"if name == {key!r}: return __class__.{key}" for key in cls.enum or ()]
    shown = "str(self + 0)" if is_int else f'"{cls.name}." + self.name'
    return {
        "name": partial(choice, "name", str),
        "value": (
            (lambda: "@property\ndef value(self): return self + 0")
            if is_int
            else partial(choice, "value", values.get)
        ),
        "__str__": partial(_method, "__str__(self)", [f"return {shown}"]),
        "__repr__": partial(
            _method, "__repr__(self)", [f'return f"<{cls.name}.{{self.name}}: {{self.value!r}}>"']
        ),
        "__format__": partial(
            _method,
            "__format__(self, spec)",
            [f"return format({'self + 0 if spec else ' * is_int}str(self), spec)"],
        ),
        "_construct": partial(
            static,
            "construct(value)",
            "if isinstance(value, __class__): return value",
            *by_value,
            *_ASK_MISSING * bool(cls.members.get("_missing_")),
            f'raise ValueError(repr(value) + " is not a valid {cls.name}")',
        ),
        "_class__getitem__": partial(static, "named(name)", *by_name, "raise KeyError(name)"),
        "_class__iter__": partial(static, "members()", f"return iter({every})"),
        "_class__reversed__": partial(static, "backwards()", f"return reversed({every})"),
        "_class__len__": partial(static, "count()", f"return {len(values)}"),
    }
