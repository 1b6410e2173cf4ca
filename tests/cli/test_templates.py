import subprocess
import sys

import pytest
from click.testing import CliRunner

from s3a.cli import main


@pytest.mark.parametrize("template", ["console", "records"])
def test_a_new_app_passes_its_own_tests(tmp_path, template):
    result = CliRunner().invoke(main, ["new", str(tmp_path / "mine"), "--template", template])
    assert result.exit_code == 0, result.output
    subprocess.run([sys.executable, "-m", "pytest", "-q", tmp_path / "mine"], check=True)
