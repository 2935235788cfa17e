import os

import pytest
from hypothesis import HealthCheck, settings

from support.repo import Repo

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", "60")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Tests behave the same in a hook, in CI and under any user's Git configuration.
for name in list(os.environ):
    if name.startswith(("GIT_", "GITHUB_", "FLEETGATE_", "PRE_COMMIT")):
        del os.environ[name]
os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
for role in ("AUTHOR", "COMMITTER"):
    os.environ.update({f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.invalid"})


@pytest.fixture
def cloud(tmp_path):
    """Two AWS clusters on one template, committed on main."""
    return Repo(tmp_path / "cloud", "cloud").commit()


@pytest.fixture
def edge(tmp_path):
    return Repo(tmp_path / "edge", "edge").commit()


@pytest.fixture
def capi(tmp_path):
    return Repo(tmp_path / "capi", "capi").commit()


@pytest.fixture(params=["cpp", "cel-python"])
def engine(request, monkeypatch):
    monkeypatch.setenv("FLEETGATE_CEL", request.param)
    return request.param
