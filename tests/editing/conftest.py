import pytest
from click.testing import CliRunner

from fleetgate.cli import cli
from fleetgate.errors import CannotCheck


def files(root):
    return {p: p.read_bytes() for p in root.rglob("*") if p.is_file() and ".git" not in p.parts}


@pytest.fixture
def run(monkeypatch):
    """A command's standard output. It runs in this process, which is quicker than a new one."""

    def run(repo, *arguments):
        monkeypatch.chdir(repo.root)
        result = CliRunner().invoke(cli, arguments, catch_exceptions=False, standalone_mode=False)
        assert result.return_value == 0
        return result.stdout

    return run


@pytest.fixture
def refusal(run):
    """A command's complaint, once it is shown to have changed no file."""

    def refusal(repo, *arguments):
        before = files(repo.root)
        with pytest.raises(CannotCheck) as raised:
            run(repo, *arguments)
        assert files(repo.root) == before
        return str(raised.value)

    return refusal
