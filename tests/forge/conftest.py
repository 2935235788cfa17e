"""These tests need the programs that scripts/test-forge installs, and run only under it."""

import os
from pathlib import Path

import pytest

collect_ignore_glob = [] if "FORGE_TOOLS" in os.environ else ["*"]


@pytest.fixture(scope="session")
def tools():
    return Path(os.environ["FORGE_TOOLS"])
