"""Builds an app: exports its Python, translates the OPL, and adds the assets."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from functools import partial

from opl_export.language.keywords import RESERVED
from opl_export.problems import Place, Problem, TooLarge
from opl_export.translator import translate
from s3a.build.assets import app_facts, asset_files, icon_path
from s3a.build.cache import remembered
from s3a.build.fingerprint import Fingerprint
from s3a.build.loading import import_main
from s3a.build.manifest import App
from s3a.build.program import Program, Source
from s3a.build.scripts import module_files, works_at_export
from s3a.build.sizes import measure, refuse_excess
from s3a.build.workers import side_by_side

Main = Callable[..., None]


def build_apps(apps: Sequence[App]) -> list[Program]:
    """Side by side, since exporting a large app takes seconds."""
    return side_by_side(build_app, apps)


def build_app(app: App, cached: bool = False) -> Program:
    """With `cached`, an export of the same code is used again. The assets are always made anew."""
    name, assets = app.name.upper(), asset_files(app)
    if name in RESERVED:
        raise Problem(f"an app cannot be called {app.name}, a keyword of OPL: change its name")
    main, icon = None if app.is_script else import_main(app), assets[icon_path(app)]
    make = partial(_fitting_code, app, main, icon)
    cached = cached and not (app.is_script and works_at_export(app.main))
    code = remembered(fingerprint_of(app, main, icon), make) if cached else make()
    return replace(code, files={**assets, **code.files})


def fingerprint_of(app: App, main: Main | None, icon: bytes = b"") -> Fingerprint:
    fingerprint = Fingerprint(app.folder)
    fingerprint.add(astuple(app_facts(app)), icon, main)
    if not main:
        fingerprint.add_files(module_files(app.main))
    return fingerprint


def _fitting_code(app: App, main: Main | None, icon: bytes) -> Program:
    """An app that is too large gives up speed first, then its checks; the program says why."""
    with suppress(TooLarge):
        return _code(app, main, icon, compact=False)
    try:
        return _code(app, main, icon, compact=True)
    except TooLarge as excess:
        if app.is_script or app.for_debugger or not app.checks:
            raise
        try:
            unchecked = _code(replace(app, checks=False), main, icon, compact=True)
        except Problem:
            raise excess from None
        return replace(unchecked, why_unchecked=str(excess))


def _code(app: App, main: Main | None, icon: bytes, compact: bool) -> Program:
    from opl_export.exporter import export, export_script  # which takes a while to import

    name, facts = app.name.upper(), replace(app_facts(app), compact=compact)
    exported = export(main, facts) if main else export_script(app.main, facts, app.calls_main)
    files = {f"OPD/{name}.DAT": exported.data} if exported.data else {}
    sources = {}
    for module, text in exported.modules.items():
        python = {line: place for (of, line), place in exported.places.items() if of == module}
        path = f"APP/{name}.OPA" if module == name else f"OPD/{module}.OPO"
        source = sources[path] = translated(module, text, icon, python)
        files[path] = source.translation.data
        files[source.file] = text.replace("\n", "\r\n").encode("cp850")
    program = Program(
        f"APP/{name}.OPA",
        files,
        sources,
        exported.errors,
        warnings=exported.warnings,
        symbols=exported.symbols,
    )
    refuse_excess(app.name, measure(program, app.cache))
    return program


def translated(module: str, text: str, icon: bytes, python: Mapping[int, Place]) -> Source:
    """As the ROM would translate it from drive A."""
    file, source_name = f"OPL/{module}.OPL", f"LOC::A:\\OPL\\{module}.OPL"
    translation = translate(text, file=file, source_name=source_name, read_icon=lambda _: icon)
    return Source(file, text, translation, python)
