"""Has the ROM translate a build's OPL, to hold our translator to the same bytes."""

from pathlib import PurePosixPath

from opl_export.problems import Problem
from s3a.backends.mame.translate import RomRefusal, translate_on_rom
from s3a.backends.start import Setup
from s3a.build.program import Program


def rom_translations(program: Program, setup: Setup) -> dict[str, bytes]:
    """By the path of our own translation."""
    names = {path: PurePosixPath(path).stem for path in program.editable_sources}
    results = translate_on_rom(
        {name: program.files[program.sources[path].file] for path, name in names.items()},
        {path: data for path, data in program.files.items() if path.endswith(".ICN")},
        setup.model,
        mame=setup.mame,
        roms=setup.roms,
        timeout=setup.timeout,
    )
    translations = {}
    for path, name in names.items():
        if isinstance(result := results[name], RomRefusal):
            raise Problem(f"the ROM refuses {name}.OPL: {result}")
        translations[path] = result
    return translations
