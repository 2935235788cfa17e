"""A clone with a bare repository to push to, and Git's real hooks between them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from support.repo import Repo

SCRIPTS = str(Path(sys.executable).parent)
SYSTEM = os.pathsep.join([str(Path(shutil.which("git")).parent), os.defpath])


class Clone(Repo):
    def __init__(self, folder, *init_options, remote="origin", fixture="cloud"):
        super().__init__(folder / "clone", fixture, *init_options)
        self.bare = folder / "remote.git"
        self.git("init", "-q", "--bare", "-b", "main", *init_options, str(self.bare))
        self.git("remote", "add", remote, str(self.bare))
        self.environment = {"PATH": os.pathsep.join([SCRIPTS, SYSTEM])}

    def attempt(self, *command, cwd="."):
        """Its standard error is in `stdout` too."""
        return subprocess.run(
            command,
            cwd=self.root / cwd,
            env={**os.environ, **self.environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def publish(self, remote="origin", branch="main"):
        """Commit and push, past any hook."""
        self.commit().git("push", "-q", "--no-verify", remote, branch)
        return self

    def accepted(self, *arguments, cwd="."):
        before = self._remote_refs()
        done = self.attempt("git", "push", *arguments, cwd=cwd)
        assert done.returncode == 0, done.stdout
        assert self._remote_refs() != before
        return done.stdout

    def refused(self, *arguments, cwd="."):
        before = self._remote_refs()
        done = self.attempt("git", "push", *arguments, cwd=cwd)
        assert done.returncode != 0, done.stdout
        assert self._remote_refs() == before
        return done.stdout

    def _remote_refs(self):
        return self.git("ls-remote", str(self.bare))

    def upgrade(self):
        return self.link("base@1.0.0", "base@2.0.0")

    def skip_a_track(self):
        return self.link("base@1.0.0", "base@3.0.0")

    def break_the_state(self):
        return self.sub("clusters/eu-1.yaml", "replicas: 3", "replicas: 2")
