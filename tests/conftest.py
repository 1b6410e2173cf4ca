import os
import shutil

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


def pytest_configure(config):
    os.environ.setdefault("S3A_CACHE", str(config.rootpath / ".pytest_cache/exports"))


def pytest_runtest_setup(item):
    has_mame = os.environ.get("S3A_MAME") or shutil.which("mame")
    if item.get_closest_marker("rom") and not (has_mame and os.environ.get("S3A_ROMS")):
        pytest.skip("needs MAME and the ROMs: see `s3a doctor`")
