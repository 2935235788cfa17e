"""What lies behind a row: its clusters' steps, fields and notes, each said once."""

from collections import Counter, defaultdict

from msgspec import Struct

from fleetgate.model.plan import STRENGTH, ClusterPlan, FieldChange, Step
from fleetgate.reports.rows import Row


class Field(Struct, frozen=True):
    """`change` is the first of the `variants` that it has in so many `clusters`."""

    change: FieldChange
    forcing: bool
    clusters: int
    variants: int


class Note(Struct, frozen=True):
    text: str
    pool: str | None
    clusters: tuple[str, ...]


def by_steps(row: Row) -> list[list[ClusterPlan]]:
    """Its clusters that have steps, those with the same together, the longest job first."""
    groups = defaultdict(list)
    for plan in row.plans:
        if plan.steps:
            groups[plan.steps, plan.time_zone].append(plan)
    return sorted(groups.values(), key=lambda plans: (-plans[0].minutes, -plans[0].nodes))


def fields(row: Row) -> list[Field]:
    """Those that force nodes to be disrupted come first."""
    seen: Counter[tuple[FieldChange, bool]] = Counter()
    for plan in row.plans:
        forcing = {path for step in plan.steps if _disrupts(step) for path in step.causes}
        seen.update((change, change.path in forcing) for change in plan.fields)
    by_path = defaultdict(list)
    for (change, forces), clusters in seen.items():
        by_path[change.path, change.action, change.caveat, forces].append((change, clusters))
    found = (
        Field(variants[0][0], forces, sum(clusters for _, clusters in variants), len(variants))
        for (*_, forces), variants in by_path.items()
    )
    return sorted(found, key=lambda f: (not f.forcing, -STRENGTH[f.change.action], -f.clusters))


def notes(row: Row) -> list[Note]:
    """Of all its clusters, whether or not their steps are shown."""
    found: dict[str, list[tuple[str, str | None]]] = defaultdict(list)
    for plan in row.plans:
        for text in plan.notes:
            found[text].append((plan.name, None))
        for step in plan.steps:
            for text in step.notes:
                found[text].append((plan.name, step.pool))
    return [
        Note(text, pool, clusters)
        for text, holders in found.items()
        for pool, clusters in _by_pool(holders).items()
    ]


def _by_pool(holders: list[tuple[str, str | None]]) -> dict[str | None, tuple[str, ...]]:
    pools = defaultdict(list)
    for cluster, pool in holders:
        pools[pool].append(cluster)
    return {pool: tuple(clusters) for pool, clusters in pools.items()}


def _disrupts(step: Step) -> bool:
    return STRENGTH[step.action] >= STRENGTH["reload"]
