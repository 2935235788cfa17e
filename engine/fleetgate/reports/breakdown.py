"""What lies behind a row: its clusters' steps, fields and notes, each said once."""

from collections import defaultdict

from msgspec import Struct
from msgspec.structs import replace

from fleetgate.model.plan import STRENGTH, ClusterPlan, FieldChange, Step
from fleetgate.reports.rows import Row, any_pool

_MOST_POOL_FIELDS = 8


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
    """Its clusters with steps, together if only their windows differ, the longest first."""
    groups = defaultdict(list)
    for plan in row.plans:
        if plan.steps:
            alike = [(step.start is None, replace(step, start=None)) for step in plan.steps]
            groups[tuple(alike)].append(plan)
    return sorted(groups.values(), key=lambda plans: (-plans[0].minutes, -plans[0].nodes))


def fields(row: Row) -> list[Field]:
    """Those that force nodes to be disrupted come first."""
    paths = {change.path for plan in row.plans for change in plan.fields}
    in_pools = {path: general for path in paths if (general := any_pool(path)) != path}
    # Across many clusters, the same edit to pools of different names is one edit.
    merged = in_pools if len(row.plans) > 1 and len(in_pools) > _MOST_POOL_FIELDS else {}
    seen: dict[tuple[str, str, str, bool], list[tuple[FieldChange, str]]] = defaultdict(list)
    for plan in row.plans:
        forcing = {path for step in plan.steps if _disrupts(step) for path in step.causes}
        for change in plan.fields:
            path = merged.get(change.path, change.path)
            seen[path, change.action, change.caveat, change.path in forcing].append(
                (change, plan.name)
            )
    found = (
        Field(
            change=replace(uses[0][0], path=path),
            forcing=forces,
            clusters=len({cluster for _, cluster in uses}),
            variants=len({(change.old, change.new) for change, _ in uses}),
        )
        for (path, _, _, forces), uses in seen.items()
    )
    return sorted(found, key=lambda f: (not f.forcing, -STRENGTH[f.change.action], -f.clusters))


def notes(row: Row) -> list[Note]:
    """Of all its clusters, whether or not their steps are shown."""
    found: dict[tuple[str, str | None], list[str]] = defaultdict(list)
    for plan in row.plans:
        pools: dict[str, list[str | None]] = {text: [None] for text in plan.notes}
        for step in plan.steps:
            for text in step.notes:
                pools.setdefault(text, []).append(step.pool)
        for text, holders in pools.items():
            # A note on every step, such as the new node image, is the cluster's.
            whole = len(holders) > 1 and len(holders) >= sum(s.pool is not None for s in plan.steps)
            for pool in [None] if whole else holders:
                found[text, pool].append(plan.name)
    return [Note(text, pool, tuple(clusters)) for (text, pool), clusters in found.items()]


def _disrupts(step: Step) -> bool:
    return STRENGTH[step.action] >= STRENGTH["reload"]
