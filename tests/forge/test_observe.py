"""`fleetgate observe` against a real API server, whose evictions and drains are the reference.

The server, etcd and kubectl run in a network namespace that has only a loopback device.
`RECORD=1` rewrites the sample that the ordinary tests read.
"""

import json
import os
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from fleetgate.documents.reader import read
from support.kubernetes import EVICTIONS, budget, eviction, listing, node, pod
from support.repo import rules

SAMPLE = Path(__file__).parent.parent / "rounds" / "kubectl.json"
SERVER = "https://127.0.0.1:6443"
ETCD = "http://127.0.0.1:2379"
PEER = "http://127.0.0.1:2380"


@contextmanager
def running(command, log):
    with log.open("wb") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, stdin=subprocess.PIPE)
    try:
        yield process
    finally:
        process.kill()
        process.communicate()


def until(condition, log):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, log.read_text()[-3000:]
        time.sleep(0.3)


class Kubectl:
    def __init__(self, inside, folder):
        self._command = [
            *inside,
            "kubectl",
            f"--kubeconfig={os.devnull}",
            f"--cache-dir={folder / 'cache'}",
            f"--server={SERVER}",
            f"--certificate-authority={folder / 'apiserver.crt'}",
            "--token=test",
        ]

    def attempt(self, *arguments, stdin=None):
        command = [*self._command, *arguments]
        return subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120)

    def __call__(self, *arguments, stdin=None):
        done = self.attempt(*arguments, stdin=stdin)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def create(self, objects):
        """With no kubelet and no controller, the test writes each status itself."""
        names = sorted({o["metadata"].get("namespace") for o in objects} - {None, "kube-system"})
        spaces = [{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": n}} for n in names]
        self("create", "--validate=false", "-f", "-", stdin=listing(*spaces, *objects))
        statuses = [
            {key: o[key] for key in ("apiVersion", "kind", "status")}
            | {"metadata": {k: v for k, v in o["metadata"].items() if k in ("name", "namespace")}}
            for o in objects
        ]
        apply = ("apply", "--server-side", "--force-conflicts", "--subresource=status")
        self(*apply, "--validate=false", "-f", "-", stdin=listing(*statuses))


@pytest.fixture(scope="module")
def kubectl(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kubernetes")
    log = folder / "apiserver.log"
    (folder / "tokens.csv").write_text("test,test,1,system:masters\n")
    key = folder / "accounts.key"
    subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
    with ExitStack() as stack:
        held = folder / "namespace.log"
        isolate = ["unshare", "-rn", "sh", "-c", "ip link set lo up && ip -o link && exec cat"]
        holder = stack.enter_context(running(isolate, held))
        until(lambda: "lo:" in held.read_text() or holder.poll() is not None, held)
        assert holder.poll() is None, held.read_text()
        inside = ["nsenter", f"--target={holder.pid}", "--user", "--net", "--preserve-credentials"]
        assert subprocess.check_output([*inside, "ip", "route"]) == b""
        etcd = [
            f"--data-dir={folder / 'etcd'}",
            f"--listen-client-urls={ETCD}",
            f"--advertise-client-urls={ETCD}",
            f"--listen-peer-urls={PEER}",
            f"--initial-advertise-peer-urls={PEER}",
            f"--initial-cluster=default={PEER}",
        ]
        stack.enter_context(running([*inside, "etcd", *etcd], folder / "etcd.log"))
        server = [
            f"--etcd-servers={ETCD}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--cert-dir={folder}",
            f"--token-auth-file={folder / 'tokens.csv'}",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            f"--service-account-issuer={SERVER}",
            "--service-cluster-ip-range=10.96.0.0/24",
            "--disable-admission-plugins=ServiceAccount",
        ]
        process = stack.enter_context(running([*inside, "kube-apiserver", *server], log))
        client = Kubectl(inside, folder)

        def ready():
            assert process.poll() is None, log.read_text()[-3000:]
            return client.attempt("get", "--raw", "/readyz").returncode == 0

        until(ready, log)
        yield client


def observed(repo, kubectl):
    seen = kubectl("get", "nodes,pods,pdb", "-A", "-o", "json")
    done = repo.run("observe", "eu-1", "--write", stdin=seen)
    assert done.returncode == 0, done.stderr
    status = read((repo.root / "status/eu-1.yaml").read_bytes())[0]
    return seen, {host["name"]: host for host in status["spec"]["hosts"]}


def test_a_small_cluster_is_recorded_and_drains_as_kubectl_does(kubectl, cloud):
    os_facts = {"fleetgate/os": json.dumps({"updates": 4, "securityUpdates": 1, "cves": 2})}
    mirror = {"kubernetes.io/config.mirror": "0"}
    kubectl.create(
        [
            node("cp-1", {"node-role.kubernetes.io/control-plane": ""}, os_facts),
            node("data-1", {"eks.amazonaws.com/nodegroup": "data"}, kubelet="v1.31.14-eks-113cf36"),
            node("general-1", {"karpenter.sh/nodepool": "general"}, ready="Unknown"),
            pod("kube-system/etcd-cp-1", "cp-1", owner=None, annotations=mirror),
            pod("shop/db-0", "data-1", {"app": "db"}, owner="StatefulSet"),
            pod("shop/debug", "general-1", owner=None),
            pod("shop/backup", "general-1", owner=None, phase="Succeeded"),
            budget("shop/db", {"matchLabels": {"app": "db"}}),
        ]
    )
    kubectl("cordon", "data-1")
    seen, hosts = observed(cloud, kubectl)
    if os.environ.get("RECORD"):
        SAMPLE.write_text(seen)
    assert {name: host.get("drain") for name, host in hosts.items()} == {
        "cp-1": None,
        "data-1": {"budgets": ["shop/db"]},
        "general-1": {"barePods": ["shop/debug"]},
    }
    assert hosts["cp-1"]["os"]["updates"] == 4
    assert hosts["data-1"]["cordoned"]
    assert not hosts["general-1"]["ready"]

    assert kubectl.attempt("drain", "cp-1", "--dry-run=client").returncode == 0
    refusal = kubectl.attempt("drain", "general-1", "--dry-run=client").stderr
    assert "shop/debug" in refusal
    assert "shop/backup" not in refusal

    assert cloud.validate().verdict == "pass"
    assert rules(cloud.commit().link("base@1.0.0", "base@2.0.0").plan(), "error") == {
        "skew-exceeded"
    }


def test_budgets_are_listed_exactly_where_the_server_refuses_an_eviction(kubectl, cloud):
    kubectl.create([thing for case in EVICTIONS for thing in eviction(case)])
    _, hosts = observed(cloud, kubectl)
    refused, listed = {}, {}
    for case in EVICTIONS:
        request = {
            "apiVersion": "policy/v1",
            "kind": "Eviction",
            "metadata": {"name": "web", "namespace": case},
        }
        path = f"/api/v1/namespaces/{case}/pods/web/eviction?dryRun=All"
        answer = kubectl.attempt("create", "--raw", path, "-f", "-", stdin=json.dumps(request))
        assert answer.returncode == 0 or "udget" in answer.stderr, answer.stderr
        refused[case] = answer.returncode != 0
        listed[case] = "budgets" in hosts[case].get("drain", {})
    assert listed == refused
    assert refused == {case: bool(blocking) for case, (*_, blocking) in EVICTIONS.items()}
