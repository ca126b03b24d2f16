"""Tests that need more than Python. `make test` passes them over, but in CI they must run."""

import os

import pytest


def needs(present, what):
    return pytest.mark.skipif(not present and not os.environ.get("CI"), reason=f"needs {what}")
