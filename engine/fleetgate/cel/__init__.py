"""Two CEL engines behind one interface. Imports nothing else of ours."""

from collections.abc import Collection

from fleetgate.cel.confinement import Confined
from fleetgate.cel.engine import CelError, Engine

ENGINES = ("cpp", "cel-python")

__all__ = ["ENGINES", "CelError", "Engine", "load_engine"]


def load_engine(name: str, bindings: Collection[str]) -> Engine:
    return Confined(name, frozenset(bindings))
