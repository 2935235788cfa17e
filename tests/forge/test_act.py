"""act opens a socket toward a public address, so its tests run where there is only loopback."""

import subprocess
import sys
from pathlib import Path


def test_the_action_under_act(tmp_path):
    isolated = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"']
    tests = [sys.executable, "-m", "pytest", "-q", f"--basetemp={tmp_path / 'inner'}"]
    inner = Path(__file__).with_name("offline_action.py")
    done = subprocess.run([*isolated, "sh", *tests, inner], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
