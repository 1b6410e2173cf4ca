import subprocess
import sys

import pytest

from tests.commands import s3a


@pytest.mark.parametrize("template", ["console", "records"])
def test_a_new_app_passes_its_own_tests(tmp_path, template):
    result = s3a("new", tmp_path / "mine", "--template", template)
    assert result.exit_code == 0, result.output
    subprocess.run([sys.executable, "-m", "pytest", "-q", tmp_path / "mine"], check=True)


def test_an_app_does_not_take_the_name_of_a_built_in_one(tmp_path):
    assert s3a("new", tmp_path / "time", "--template", "console").stdout.startswith("MyTime is in")
    manifest = tmp_path / "time/app.toml"
    manifest.write_text(manifest.read_text().replace("MyTime", "Time"))
    built = s3a("build", tmp_path / "time", "-o", tmp_path / "dist")
    assert built.exit_code == 0 and "a Psion that has Time built in" in built.stderr
