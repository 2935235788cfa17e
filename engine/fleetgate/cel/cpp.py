"""The CEL project's C++ runtime."""

import re
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from typing import Any

from cel_expr_python import cel
from cel_expr_python.ext import ext_bindings, ext_lists, ext_optional, ext_strings

from fleetgate.cel.engine import MOST_ITERATIONS, CelError, Variables, needed, replace_variables
from fleetgate.cel.library import FUNCTIONS

_TYPES = {
    "string": cel.Type.STRING,
    "bool": cel.Type.BOOL,
    "int": cel.Type.INT,
    "double": cel.Type.DOUBLE,
    "map": cel.Type.MAP,
}
_NOISE = re.compile(r"^[A-Z_]+: (?:ERROR: <input>:-?\d+:\d+: )?| \(in container ''\)| \[[A-Z_]+\]$")


def _error(text: object) -> CelError:
    cause = _NOISE.sub("", str(text).partition("\n")[0])
    if cause == "Iteration budget exceeded":
        cause = f"it loops more than {MOST_ITERATIONS:,} times"
    elif cause.startswith("Unimplemented type"):
        cause = "it gives an optional; end it with .orValue(...) or .hasValue()"
    return CelError(cause)


class CppEngine:
    def __init__(self, bindings: Collection[str]) -> None:
        overloads = defaultdict(list)
        for number, function in enumerate(FUNCTIONS):
            overloads[function.name].append(
                cel.Overload(
                    f"{function.name}_{number}",
                    return_type=_TYPES[function.result],
                    parameters=[_TYPES[kind] for kind in function.parameters],
                    is_member=function.is_member,
                    impl=function.call,
                )
            )
        self._environment = cel.NewEnv(
            variables=dict.fromkeys(bindings, cel.Type.DYN),
            functions=[cel.FunctionDecl(name, found) for name, found in overloads.items()],
            extensions=[
                ext_bindings.ExtBindings(),
                ext_lists.ExtLists(),
                ext_optional.ExtOptional(),
                ext_strings.ExtStrings(),
            ],
        )

    def compile(self, expression: str, variables: Variables = ()) -> Any:
        if used := needed(expression, variables):
            # `cel.bind` evaluates a value when it is first read, and then keeps it.
            names = {name: f"variables_{name}" for name, _ in used}
            for inner in (expression, *(inner for _, inner in used)):
                self._check_alone(inner, names)
            expression = replace_variables(expression, names)
            for name, inner in reversed(used):
                expression = (
                    f"cel.bind({names[name]}, {replace_variables(inner, names)}\n, {expression}\n)"
                )
        try:
            return self._environment.compile(expression)
        except RuntimeError as error:
            raise _error(error) from None

    def _check_alone(self, expression: str, names: dict[str, str]) -> None:
        """So that a stray bracket cannot pair up with one of the wrapping's."""
        try:
            self._environment.compile(replace_variables(expression, names), disable_check=True)
        except RuntimeError as error:
            raise _error(error) from None

    def bind(self, values: dict[str, Any]) -> Any:
        return self._environment.Activation(values)

    def timestamp(self, moment: datetime) -> Any:
        from google.protobuf.timestamp_pb2 import Timestamp

        return Timestamp(seconds=int(moment.timestamp()))

    def run(self, program: Any, scope: Any) -> Any:
        try:
            result = program.eval(scope)
            value = result.plain_value()
        except RuntimeError as error:
            raise _error(error) from None
        if type(value) is str and result.type() == cel.Type.ERROR:
            raise _error(value)
        return value
