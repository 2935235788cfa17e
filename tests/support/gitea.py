"""A real Gitea on loopback, offline, with SQLite."""

import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import requests

PASSWORD = "only-for-these-tests"

_SETTINGS = """\
WORK_PATH = {home}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {home}/gitea.db
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
"""


class Gitea:
    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"
        self.api_url = f"{self.url}/api/v1"

    def attempt(self, login, verb, path, **body):
        url = f"{self.api_url}/{path}"
        return requests.request(verb, url, json=body or None, auth=(login, PASSWORD), timeout=60)

    def call(self, login, verb, path, **body):
        reply = self.attempt(login, verb, path, **body)
        assert reply.ok, reply.text
        return reply.json() if reply.content else None


def eventually(attempt, what):
    """What `attempt` gives, once that is not None."""
    deadline = time.monotonic() + 120
    while (result := attempt()) is None:
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return result


@contextmanager
def running(admin, others):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="gitea-") as folder:
        home = Path(folder)
        (home / "app.ini").write_text(_SETTINGS.format(home=home, port=port))
        # Gitea refuses to run as root, and another user may not reach into the checkout.
        program = shutil.copy(shutil.which("gitea"), home)
        account = pwd.getpwuid(os.geteuid()) if os.geteuid() else pwd.getpwnam("nobody")
        for path in (home, home / "app.ini"):
            os.chown(path, account.pw_uid, account.pw_gid)
        how = {
            "cwd": home,
            "env": {"HOME": folder, "USER": account.pw_name, "PATH": os.environ["PATH"]},
            "user": account.pw_uid,
            "group": account.pw_gid,
        }
        command = [program, "--config", home / "app.ini"]
        create = ["admin", "user", "create", "--admin", "--must-change-password=false"]
        create += [f"--username={admin}", f"--password={PASSWORD}", "--email=a@example.invalid"]
        subprocess.run([*command, "migrate"], check=True, **how)
        subprocess.run([*command, *create], check=True, **how)
        gitea = Gitea(port)
        with subprocess.Popen([*command, "web"], **how) as server:

            def answer():
                assert server.poll() is None, "Gitea has stopped"
                with suppress(requests.ConnectionError):
                    return gitea.call(admin, "GET", "version")

            try:
                eventually(answer, "Gitea to start")
                for login in others:
                    fields = {"email": f"{login}@example.invalid", "must_change_password": False}
                    gitea.call(
                        admin, "POST", "admin/users", username=login, password=PASSWORD, **fields
                    )
                yield gitea
            finally:
                server.terminate()
