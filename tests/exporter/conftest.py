import pytest


@pytest.fixture(autouse=True)
def verify_after_every_pass(monkeypatch):
    monkeypatch.setenv("S3A_VERIFY_IR", "1")
