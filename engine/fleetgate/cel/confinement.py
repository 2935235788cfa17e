"""Runs an expression that could exhaust the machine in a process that can be stopped.

Neither engine bounds the size of a value, and the C++ one cannot be interrupted. Nearly every
expression is plainly harmless, and runs in this process.
"""

import atexit
import faulthandler
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from datetime import datetime
from functools import cache
from threading import Lock
from typing import Any

from fleetgate.cel.engine import CelError, Engine, RanAway, Variables
from fleetgate.cel.growth import growth

HARMLESS_GROWTH = 256
_MOST_SECONDS = 5
_MOST_BYTES = 400 << 20
_MOST_RESULT_BYTES = 16 << 20
_TOO_MUCH = "it needs too much time or memory"


@cache
def _adapter(name: str, bindings: frozenset[str]) -> Engine:
    """Only the engine that is asked for is imported, since each is slow to start."""
    if name == "cpp":
        from fleetgate.cel.cpp import CppEngine

        return CppEngine(bindings)
    from fleetgate.cel.python import PythonEngine

    return PythonEngine(bindings)


class _Program:
    """`request` is set if it has to run apart, and `ran_away` once it has."""

    def __init__(self, compiled: Any, request: tuple[Any, ...] | None) -> None:
        self.compiled = compiled
        self.request = request
        self.ran_away: str | None = None


class Confined:
    def __init__(self, name: str, bindings: frozenset[str]) -> None:
        self._choice = name, bindings
        self._adapter = _adapter(name, bindings)

    def compile(self, expression: str, variables: Variables = ()) -> _Program:
        compiled = self._adapter.compile(expression, variables)
        harmless = growth(expression, variables) <= HARMLESS_GROWTH
        return _Program(
            compiled, None if harmless else (self._choice, expression, tuple(variables))
        )

    def bind(self, values: dict[str, Any]) -> Any:
        return self._adapter.bind(values), values

    def timestamp(self, moment: datetime) -> Any:
        return self._adapter.timestamp(moment)

    def run(self, program: _Program, scope: Any) -> Any:
        if program.ran_away:
            # The verdict is settled, and 10,000 clusters must not each wait for the limit.
            raise RanAway(program.ran_away)
        try:
            if program.request is None:
                return self._adapter.run(program.compiled, scope[0])
            return _worker(os.getpid()).ask(program.request, scope[1])
        except RanAway as error:
            program.ran_away = str(error)
            raise


class _Worker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = Lock()

    def ask(self, request: tuple[Any, ...], values: dict[str, Any]) -> Any:
        with self._turn:
            process = self._process = self._process or _start()
            assert process.stdin and process.stdout, "both are pipes"
            try:
                pickle.dump((request, values), process.stdin)
                process.stdin.flush()
                answer = pickle.load(process.stdout)
            except (BrokenPipeError, EOFError, pickle.UnpicklingError):
                answer = RanAway(_TOO_MUCH)
            if isinstance(answer, RanAway):
                self.stop()
        if isinstance(answer, CelError):
            raise answer
        return answer

    def stop(self) -> None:
        if self._process:
            with suppress(BrokenPipeError), self._process as process:
                process.kill()
            self._process = None


@cache
def _worker(_process_id: int) -> _Worker:
    """A forked process must not share its parent's."""
    worker = _Worker()
    atexit.register(worker.stop)
    return worker


def _start() -> "subprocess.Popen[bytes]":
    # Isolated and given our own path, so that it imports nothing from the fleet's folder.
    code = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
    return subprocess.Popen(
        [sys.executable, "-I", "-c", code, *sys.path],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    )


def serve() -> None:
    """The worker's whole life: it ends with its input, or without an answer at a limit."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    programs: dict[tuple[Any, ...], Any] = {}
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        request, values = pickle.load(sys.stdin.buffer)
        choice, expression, variables = request
        engine = _adapter(*choice)
        if request not in programs:
            programs[request] = engine.compile(expression, variables)
        # Its thread needs no interpreter lock, so it can end a call into C++.
        faulthandler.dump_traceback_later(_MOST_SECONDS, exit=True)
        try:
            answer = pickle.dumps(engine.run(programs[request], engine.bind(values)))
        except CelError as error:
            answer = pickle.dumps(error)
        faulthandler.cancel_dump_traceback_later()
        if len(answer) > _MOST_RESULT_BYTES:
            return
        sys.stdout.buffer.write(answer)
        sys.stdout.buffer.flush()
