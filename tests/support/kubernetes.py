"""Nodes, pods and budgets, as an API server takes them and as kubectl lists them."""

import json

CORDON = "node.kubernetes.io/unschedulable"


def node(name, labels=None, annotations=None, *, ready="True", kubelet="v1.34.11", **spec):
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": labels or {}, "annotations": annotations or {}},
        "spec": spec,
        "status": {
            "conditions": [{"type": "Ready", "status": ready}],
            "nodeInfo": {"kubeletVersion": kubelet, "osImage": "Ubuntu 24.04.3 LTS"},
        },
    }


def pod(
    name,
    on,
    labels=None,
    *,
    owner="ReplicaSet",
    phase="Running",
    ready="True",
    tolerations=(),
    **metadata,
):
    namespace, _, name = name.partition("/")
    reference = {
        "apiVersion": "apps/v1",
        "kind": owner,
        "name": "o",
        "uid": "1",
        "controller": True,
    }
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {
            "name": name,
            "namespace": namespace,
            "labels": labels or {},
            "ownerReferences": [reference] if owner else [],
            **metadata,
        },
        "spec": {
            "nodeName": on,
            "tolerations": list(tolerations),
            "containers": [{"name": "main", "image": "registry.invalid/main"}],
        },
        "status": {"phase": phase, "conditions": [{"type": "Ready", "status": ready}]},
    }


def budget(name, selector, *, allowed=0, healthy=1, desired=1, **spec):
    namespace, _, name = name.partition("/")
    return {
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": {"name": name, "namespace": namespace},
        "spec": {"minAvailable": 1, "selector": selector, **spec},
        "status": {
            "observedGeneration": 1,
            "disruptionsAllowed": allowed,
            "currentHealthy": healthy,
            "desiredHealthy": desired,
            "expectedPods": healthy,
        },
    }


def listing(*objects):
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": objects})


def _app(name):
    return {"matchLabels": {"app": name}}


def _requiring(operator, *values):
    return {"matchExpressions": [{"key": "app", "operator": operator, "values": list(values)}]}


# One pod with the label `app: web`: its settings, its budgets, and those that refuse its eviction.
EVICTIONS = {
    "no-budget": ({}, [], []),
    "exhausted": ({}, [(_app("web"), {})], [0]),
    "roomy": ({}, [(_app("web"), {"allowed": 1})], []),
    "other-app": ({}, [(_app("db"), {})], []),
    "every-label": ({}, [({"matchLabels": {"app": "web", "tier": "front"}}, {})], []),
    "empty-selector": ({}, [({}, {})], [0]),
    "null-selector": ({}, [(None, {})], []),
    "in": ({}, [(_requiring("In", "db", "web"), {})], [0]),
    "not-in": ({}, [(_requiring("NotIn", "web"), {})], []),
    "not-in-others": ({}, [(_requiring("NotIn", "db"), {})], [0]),
    "exists": ({}, [(_requiring("Exists"), {})], [0]),
    "does-not-exist": ({}, [(_requiring("DoesNotExist"), {})], []),
    "both-kinds": ({}, [({**_app("web"), **_requiring("NotIn", "web")}, {})], []),
    "two-budgets": ({}, [(_app("web"), {"allowed": 1}), ({}, {"allowed": 1})], [0, 1]),
    "succeeded": ({"phase": "Succeeded"}, [(_app("web"), {})], []),
    "failed": ({"phase": "Failed"}, [(_app("web"), {})], []),
    "unready-of-healthy": ({"ready": "False"}, [(_app("web"), {})], []),
    "unready-of-unhealthy": ({"ready": "False"}, [(_app("web"), {"healthy": 0})], [0]),
    "always-allow": (
        {"ready": "False"},
        [(_app("web"), {"healthy": 0, "unhealthyPodEvictionPolicy": "AlwaysAllow"})],
        [],
    ),
    "always-allow-ready": ({}, [(_app("web"), {"unhealthyPodEvictionPolicy": "AlwaysAllow"})], [0]),
}


def eviction(case):
    """A node, a pod and budgets, each in a namespace or under a name that is the case's."""
    settings, budgets, _ = EVICTIONS[case]
    return [
        node(case, {"pool": "general"}),
        pod(f"{case}/web", case, {"app": "web"}, **settings),
        *(budget(f"{case}/b{i}", selector, **more) for i, (selector, more) in enumerate(budgets)),
    ]
