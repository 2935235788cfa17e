"""A real Git repository to edit, commit and run fleetgate in."""

import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import fleetgate

FIXTURES = Path(__file__).parent.parent / "fixtures"
NOW = datetime(2027, 1, 4, 12, tzinfo=UTC)  # A Monday. The fixtures' windows open on Tuesday.
LONG_AGO = "2026-10-01T09:00:00Z"


class Repo:
    """Edits return the repository, so that they chain."""

    def __init__(self, root, fixture=None, *init_options):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)
        self.git("init", "-qb", "main", *init_options)
        if fixture:
            shutil.copytree(FIXTURES / fixture, self.root, dirs_exist_ok=True)

    def git(self, *arguments, date=LONG_AGO):
        environment = {**os.environ, "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
        done = subprocess.run(
            ["git", *arguments], cwd=self.root, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, date=LONG_AGO):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "change", date=date)
        return self

    def branch(self, name="change"):
        self.git("checkout", "-qb", name)
        return self

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return self

    def append(self, path, text):
        return self.write(path, self.read(path) + text)

    def sub(self, path, old, new):
        text = self.read(path)
        assert text.count(old) == 1, f"{old!r} stands {text.count(old)} times in {path}"
        return self.write(path, text.replace(old, new))

    def link(self, old, new):
        """Replace a profile version wherever it is linked or confirmed."""
        paths = [path for path in self.root.rglob("*.yaml") if old in self.read(path)]
        assert paths, f"nothing links {old}"
        for path in paths:
            self.write(path, self.read(path).replace(old, new))
        return self

    def release(self, name, old, new):
        target = f"profiles/{name}-{new}.yaml"
        self.copy(f"profiles/{name}-{old}.yaml", target)
        return self.sub(target, f"\n  version: {old}\n", f"\n  version: {new}\n")

    def add(self, extra):
        return self.write(extra, (FIXTURES / "extras" / extra).read_bytes())

    def copy(self, source, target):
        return self.write(target, (self.root / source).read_bytes())

    def move(self, source, target):
        return self.copy(source, target).remove(source)

    def remove(self, path):
        (self.root / path).unlink()
        return self

    def save(self, path, encoding, newline):
        return self.write(path, self.read(path).replace("\n", newline).encode(encoding))

    def plan(self, **options):
        """By default, the working tree against main."""
        return fleetgate.plan(self.root, **{"base": "main", "now": NOW, **options})

    def validate(self, **options):
        return fleetgate.validate(self.root, **{"now": NOW, **options})

    def run(self, *arguments, cwd=".", env=None, stdin=None):
        """The command line, in a process of its own."""
        return subprocess.run(
            [sys.executable, "-m", "fleetgate", *arguments],
            cwd=self.root / cwd,
            env={**os.environ, **(env or {})},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
        )


def rules(report, severity=None):
    """The rules with unwaived findings."""
    return {f.rule for f in report.findings if not f.waived and severity in (None, f.severity)}
