"""cel-python's interpreter, mended where it departs from CEL in ways that alter a verdict."""

import logging
import operator
from collections.abc import Callable, Collection
from datetime import datetime
from typing import Any

import celpy
from celpy import adapter, celparser, celtypes, evaluation

from fleetgate.cel.engine import MOST_ITERATIONS, CelError, Variables, needed
from fleetgate.cel.library import FUNCTIONS

_MACROS = ("all", "exists", "exists_one", "filter", "map")
_TYPE_NAMES = (
    "int",
    "uint",
    "double",
    "bool",
    "string",
    "bytes",
    "list",
    "map",
    "type",
    "null_type",
)

# It logs a failed expression's values, which may be secret.
for _name in ("celpy", "evaluation", "Evaluator"):
    logging.getLogger(_name).setLevel(logging.CRITICAL + 1)


def _to_cel(value: Any) -> Any:
    if isinstance(value, dict):
        return celtypes.MapType({celtypes.StringType(k): _to_cel(v) for k, v in value.items()})
    if isinstance(value, list):
        return celtypes.ListType([_to_cel(item) for item in value])
    return value if isinstance(value, datetime) else adapter.json_to_cel(value)


def _to_plain(value: Any) -> Any:
    if isinstance(value, evaluation.CELEvalError):
        raise value
    if isinstance(value, dict):
        return {_to_plain(key): _to_plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_to_plain(item) for item in value]
    if isinstance(value, bool | celtypes.BoolType):
        return bool(value)
    for kind, convert in ((int, int.__int__), (float, float.__float__), (str, str.__str__)):
        if isinstance(value, kind):
            return convert(value)  # type: ignore[arg-type]
    return value


def _equal(left: Any, right: Any) -> bool:
    """CEL compares any two values: numbers by value, and other types as unequal."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(_equal(left[key], right[key]) for key in left)
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(_equal, left, right))
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def _ordered(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], bool]:
    def ordered(left: Any, right: Any) -> bool:
        if isinstance(left, bool) != isinstance(right, bool) or isinstance(left, list):
            raise TypeError("no such overload")
        return bool(compare(left, right))

    return ordered


def _contains(item: Any, container: Any) -> bool:
    if not isinstance(container, list | dict):
        raise TypeError("no such overload")
    return any(_equal(item, entry) for entry in container)


def _size(value: Any) -> int:
    return len(value)


def _on_plain_values(call: Callable[..., Any]) -> Callable[..., Any]:
    def adapted(*arguments: Any) -> Any:
        try:
            return _to_cel(call(*map(_to_plain, arguments)))
        except evaluation.CELEvalError as error:
            return error
        except (TypeError, ValueError, AttributeError) as error:
            return evaluation.CELEvalError(
                str(error) if isinstance(error, ValueError) else "no such overload"
            )

    return adapted


_PLAIN: dict[str, Callable[..., Any]] = {
    "_==_": _equal,
    "_!=_": lambda left, right: not _equal(left, right),
    "_<_": _ordered(operator.lt),
    "_<=_": _ordered(operator.le),
    "_>_": _ordered(operator.gt),
    "_>=_": _ordered(operator.ge),
    "_in_": _contains,
    "size": _size,
    **{function.name: function.call for function in FUNCTIONS},
}
_FUNCTIONS = {name: _on_plain_values(call) for name, call in _PLAIN.items()}


class _RanAway(BaseException):
    """Not an Exception, which the interpreter would turn into a value that `||` can ignore."""


class _Evaluator(evaluation.Evaluator):
    def __init__(self, ast: Any, activation: Any, iterations: list[int]) -> None:
        super().__init__(ast, activation)
        self._iterations = iterations

    def sub_evaluator(self, ast: Any) -> evaluation.Evaluator:
        return _Evaluator(ast, self.activation, self._iterations)

    def evaluate(self, context: Any = None) -> Any:
        # A macro evaluates its body once for each element.
        self._iterations[0] += 1
        if self._iterations[0] > MOST_ITERATIONS:
            raise _RanAway
        return super().evaluate(context)

    def macro_has_eval(self, exprlist: Any) -> Any:
        return celtypes.BoolType(super().macro_has_eval(exprlist))


class _LazyVariables(celtypes.MapType):
    def __init__(self, trees: dict[str, Any], evaluate: Callable[[Any], Any]) -> None:
        super().__init__()
        self._trees, self._evaluate = trees, evaluate
        self._values: dict[str, Any] = {}

    def __getitem__(self, name: Any) -> Any:
        name = str(name)
        if name not in self._values:
            try:
                self._values[name] = self._evaluate(self._trees[name])
            except evaluation.CELEvalError as error:
                self._values[name] = error
        return self._values[name]


class PythonEngine:
    def __init__(self, bindings: Collection[str]) -> None:
        self._environment = celpy.Environment()
        self._names = {*bindings, "variables", *_TYPE_NAMES}
        self._functions = {*evaluation.base_functions, *_FUNCTIONS, *_MACROS, "has", "dyn"}

    def compile(self, expression: str, variables: Variables = ()) -> Any:
        used = needed(expression, variables)
        return self._parse(expression), {name: self._parse(inner) for name, inner in used}

    def _parse(self, expression: str) -> Any:
        """cel-python has no checker, so names are checked here and not when a rule first runs."""
        try:
            tree: Any = self._environment.compile(expression)
        except (celparser.CELParseError, RecursionError):
            raise CelError("cel-python cannot parse it; it has no optionals such as `.?`") from None
        names = set(self._names)
        for node in tree.iter_subtrees_topdown():
            if node.data in ("member_dot_arg", "ident_arg"):
                called = str(node.children[node.data == "member_dot_arg"])
                if called not in self._functions:
                    raise CelError(f"cel-python has no function `{called}`")
                if called in _MACROS and len(node.children) == 3:
                    first = node.children[2].children[0]
                    names.update(str(found.children[0]) for found in first.find_data("ident"))
            elif node.data == "ident" and str(node.children[0]) not in names:
                raise CelError(f"undeclared reference to '{node.children[0]}'")
        return tree

    def bind(self, values: dict[str, Any]) -> Any:
        return {name: _to_cel(value) for name, value in values.items()}

    def timestamp(self, moment: datetime) -> Any:
        return celtypes.TimestampType(moment)

    def run(self, program: Any, scope: Any) -> Any:
        tree, variables = program
        iterations = [-1]

        def evaluate(inner: Any) -> Any:
            activation = self._environment.program(inner, _FUNCTIONS).new_activation()
            return _Evaluator(inner, activation, iterations).evaluate(context)

        context = {**scope, "variables": _LazyVariables(variables, evaluate)}
        try:
            return _to_plain(evaluate(tree))
        except _RanAway:
            raise CelError(f"it loops more than {MOST_ITERATIONS:,} times") from None
        except Exception as error:  # It raises Python's own errors for some that CEL defines.
            # The rest of its message can quote every value in scope.
            cause = str(error.args[0] if error.args else "")
            known = cause.startswith(
                ("no such member", "semver()", "quantity()", "this needs", "modulus", "divide")
            )
            raise CelError(cause if known else "no such overload, key or field") from None
