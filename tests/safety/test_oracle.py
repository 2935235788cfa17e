"""The three gates, decided straight from generated fleets and compared with the product."""

from hypothesis import given, settings
from hypothesis import strategies as st

from support.fleets import changes, plan_files, write

GATES = ("track-skipped", "skew-exceeded", "variable-unassigned")


def minor_of(world, site):
    return world.templates[site.template][0] if site.template else site.minor


def too_far(control_plane, pool):
    return control_plane - pool > (2 if pool < 25 else 3)


def pending(world, site):
    minor = minor_of(world, site)
    declared = world.declared[minor]
    by_template = (
        site.template
        and world.templates[site.template][1]
        and world.declared.get(site.confirmed) == declared
    )
    if declared and not (site.confirmed == minor or by_template):
        return True
    return any(
        name not in site.values or (required and not site.values[name])
        for name, required in declared.items()
    )


def inputs(world, site):
    """What a cluster is written from. If that stays the same, its old faults do not block."""
    own = world.templates[site.template] if site.template else site.minor
    return own, site.template, site.confirmed, site.values, site.pools, site.env


def oracle(base, head):
    for name, site in head.sites.items():
        old = base.sites.get(name)
        if old and inputs(base, old) == inputs(head, site):
            continue
        now = minor_of(head, site)
        was = minor_of(base, old) if old else now
        if now - was > 1:
            yield "track-skipped", name
        if pending(head, site):
            yield "variable-unassigned", name
        for pool, held in site.pools.items():
            before = old.pools.get(pool) if old else None
            lagged = before is not None and before < was
            if (held and too_far(now, held)) or (now > was and lagged and too_far(now, before)):
                yield "skew-exceeded", name


def moves_a_hold(base, head, name):
    """Then the pool's real version is anyone's guess, and `hold-moved` blocks regardless."""
    old, new = base.sites.get(name), head.sites[name]
    return old and any(
        held and pool in old.pools and held != (old.pools[pool] or minor_of(base, old))
        for pool, held in new.pools.items()
    )


@settings(max_examples=settings().max_examples * 2)
@given(changes(), st.randoms(use_true_random=True))
def test_the_product_blocks_exactly_what_the_oracle_does(change, random):
    base, head = change
    report = plan_files(write(base, random), write(head, random))
    found = {(f.rule, f.cluster) for f in report.findings if f.severity == "error"}
    moved = {name for name in head.sites if moves_a_hold(base, head, name)}
    assert {name for rule, name in found if rule == "hold-moved"} == moved
    guessed = {("skew-exceeded", name) for name in moved}
    assert {pair for pair in found if pair[0] in GATES} - guessed == set(
        oracle(base, head)
    ) - guessed
