"""Facts about versions, pools and hosts."""

import re
from functools import lru_cache

import msgspec

from fleetgate.model.pool import Host, Pool, PoolSpec, Taint
from fleetgate.model.values import Value
from fleetgate.model.version import Version

# The taints that Kubernetes and Palette set themselves, and that system pods tolerate.
_WELL_KNOWN = re.compile(
    r"(?:[^/]*\.)?(?:kubernetes\.io|k8s\.io)/|node\.spectrocloud\.com/|CriticalAddonsOnly$"
)

# A field with no natural default is absent unless it is written, so `has()` tests it.
_DEFAULTS: dict[str, Value] = {
    "zones": [],
    "spot": False,
    "bareMetal": False,
    "labels": {},
    "annotations": {},
    "taints": [],
    "hosts": [],
    "dedicatedToSystem": False,
    "allowWorkloads": False,
    "repaveIntervalSeconds": 0,
    "rollout": {"strategy": "ExpandFirst"},
}
POOL_FIELDS = frozenset((*PoolSpec.__struct_encode_fields__, "maxReplicas", "kubernetes", "held"))


@lru_cache(maxsize=1024)
def version_facts(version: Version) -> dict[str, Value]:
    return {
        "version": version.text,
        "major": 1,
        "minor": version.minor,
        "patch": version.patch or 0,
    }


def pool_facts(pool: Pool) -> dict[str, Value]:
    spec = pool.spec
    facts = _DEFAULTS | msgspec.to_builtins(spec)
    facts["name"] = spec.name
    facts["replicas"] = pool.fewest
    facts["maxReplicas"] = pool.most
    facts["kubernetes"] = version_facts(pool.version)
    facts["held"] = pool.held
    if spec.rollout:
        facts["rollout"] = _DEFAULTS["rollout"] | facts["rollout"]
    if spec.taints:
        facts["taints"] = list(map(taint_facts, spec.taints))
    if spec.hosts:
        facts["hosts"] = list(map(host_facts, spec.hosts))
    return facts  # type: ignore[no-any-return]


def repels(taint: Taint) -> bool:
    """Whether it keeps off every pod that does not name it."""
    return taint.effect != "PreferNoSchedule" and not _WELL_KNOWN.match(taint.key)


def taint_facts(taint: Taint) -> dict[str, Value]:
    return {"key": taint.key, "value": taint.value, "effect": taint.effect, "repels": repels(taint)}


def host_facts(host: Host) -> dict[str, Value]:
    return {
        "name": host.name,
        "labels": host.labels,
        "labelKeys": sorted(host.labels),
        "taints": list(map(taint_facts, host.taints)),
    }
