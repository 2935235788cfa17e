"""Two CEL engines behind one interface. Imports nothing else of ours."""

from collections.abc import Collection

from fleetgate.cel.engine import CelError, Engine

ENGINES = ("cpp", "cel-python")

__all__ = ["ENGINES", "CelError", "Engine", "load_engine"]


def load_engine(name: str, bindings: Collection[str]) -> Engine:
    """Only the engine that is asked for is imported, since each is slow to start."""
    if name == "cpp":
        from fleetgate.cel.cpp import CppEngine

        return CppEngine(bindings)
    from fleetgate.cel.python import PythonEngine

    return PythonEngine(bindings)
