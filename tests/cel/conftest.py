from datetime import UTC, datetime

import pytest

from fleetgate.cel import load_engine

SCOPE = {
    "secret": "hunter2",
    "pattern": "hunter2(",
    "none": None,
    "three": 3,
    "half": 0.5,
    "yes": True,
    "mixed": [1, "a", None],
    "labels": {"env": "prod", "a.b/c": "d"},
    "pools": [{"name": "general", "replicas": 10}, {"name": "data", "replicas": 2, "spot": True}],
    "hundred": list(range(100)),
    "nullable": 1,
    "index": 2,
    "trueName": "t",
}


@pytest.fixture(scope="session")
def evaluate():
    """The input is bound to `x`, and `now` is noon on Monday, 4 January 2027."""

    def run(name, expression, **variables):
        engine = load_engine(name, ("x", "now"))
        now = engine.timestamp(datetime(2027, 1, 4, 12, tzinfo=UTC))
        program = engine.compile(expression, list(variables.items()))
        return engine.run(program, engine.bind({"x": SCOPE, "now": now}))

    return run
