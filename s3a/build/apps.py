"""Builds an app: exports its Python, translates the OPL, and adds the assets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from opl_export.exporter import Export, export, export_script
from opl_export.language.keywords import RESERVED
from opl_export.problems import Place, Problem, TooLarge
from opl_export.translator import translate
from s3a.build.assets import app_facts, asset_files, icon_path
from s3a.build.loading import import_main
from s3a.build.manifest import App
from s3a.build.program import Program, Source
from s3a.build.sizes import measure, refuse_excess
from s3a.build.workers import side_by_side


def build_apps(apps: Sequence[App]) -> list[Program]:
    """Side by side, since exporting a large app takes seconds."""
    return side_by_side(build_app, apps)


def build_app(app: App) -> Program:
    """An app that fits only without its checks is built so, and the program says why."""
    try:
        return _built(app)
    except TooLarge as excess:
        if app.is_script or not app.checks:
            raise
        try:
            return replace(_built(replace(app, checks=False)), why_unchecked=str(excess))
        except Problem:
            raise excess from None


def _built(app: App) -> Program:
    name, files = app.name.upper(), asset_files(app)
    if name in RESERVED:
        raise Problem(f"an app cannot be called {app.name}, a keyword of OPL: change its name")
    exported = _export(app)
    if exported.data:
        files[f"OPD/{name}.DAT"] = exported.data
    sources = {}
    for module, text in exported.modules.items():
        python = {line: place for (of, line), place in exported.places.items() if of == module}
        path = f"APP/{name}.OPA" if module == name else f"OPD/{module}.OPO"
        source = sources[path] = translated(module, text, files[icon_path(app)], python)
        files[path] = source.translation.data
        files[source.file] = text.replace("\n", "\r\n").encode("ascii")
    program = Program(f"APP/{name}.OPA", files, sources, exported.errors)
    refuse_excess(app.name, measure(program, app.cache))
    return program


def _export(app: App) -> Export:
    if not app.is_script:
        return export(import_main(app), app_facts(app))
    return export_script(app.main, app_facts(app), app.calls_main)


def translated(module: str, text: str, icon: bytes, python: Mapping[int, Place]) -> Source:
    """As the ROM would translate it from drive A."""
    file, source_name = f"OPL/{module}.OPL", f"LOC::A:\\OPL\\{module}.OPL"
    translation = translate(text, file=file, source_name=source_name, read_icon=lambda _: icon)
    return Source(file, text, translation, python)
