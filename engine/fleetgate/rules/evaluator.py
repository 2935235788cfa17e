"""Runs policies, built-in or not, on one subject at a time."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from fleetgate.cel import CelError, Engine
from fleetgate.cel.engine import needed
from fleetgate.model.gate import Operation, Policy
from fleetgate.model.masking import scrub
from fleetgate.model.values import Value, canonical
from fleetgate.rules.compiler import Check, Compiled, Expression, Invalid, Reads, compile_policy
from fleetgate.rules.facts import TABLES, WHOLE
from fleetgate.rules.pointing import point
from fleetgate.rules.screen import Screen
from fleetgate.rules.secrets import secrets_of
from fleetgate.rules.subject import About, Context, Subject

_LONGEST_REMEMBERED = 2000
_TYPE_NAMES = {bool: "true or false", str: "a string", list: "a list"}


class Hit(Struct, frozen=True, gc=False):
    """A check that is false, or with `invalid`, one that could not be decided.

    `item` is the index of the entry of its `forEach`.
    """

    policy: Policy
    about: About
    message: str
    fix: str
    item: int | None = None
    invalid: bool = False


def invalid_hit(policy: Policy, failure: Invalid) -> Hit:
    message = f"The policy `{policy.name}` {failure.cause}".rstrip(".") + "." * (
        failure.cause[-1] != "?"
    )
    fix = (
        "Correct the expression. Guard an optional field with has(), and an old side with != null."
    )
    return Hit(policy, About(failure.place), message, fix, invalid=True)


def _narrowed(values: dict[str, Value], reads: Reads) -> dict[str, Value]:
    narrow: dict[str, Value] = {}
    for root, field in reads:
        value = values[root]
        if root not in TABLES or value is None or (root, None) in reads:
            narrow[root] = value
        else:
            narrow.setdefault(root, {}).update({field: value[field]} if field in value else {})
    return narrow


class _Batch:
    """The policies for one kind of subject, and the facts that they read between them."""

    def __init__(self, policies: list[Compiled], engine: Engine) -> None:
        self.screened = [(c, check) for c in policies if c.screens for check in c.checks]
        self.unscreened = [c for c in policies if not c.screens]
        self.screen = Screen([screen for c in policies for screen in c.screens], engine)
        reads = {read for compiled in policies for read in compiled.reads}
        roots = {root for root, _ in reads}
        self.reads_now = "now" in roots
        self.whole = [(root, WHOLE[root].value) for root in roots if root in WHOLE]
        self.tables = [
            (
                root,
                [
                    (n, f.value)
                    for n, f in TABLES[root].items()
                    if not reads.isdisjoint(((root, n), (root, None)))
                ],
            )
            for root in roots
            if root in TABLES
        ]

    def values(self, subject: Subject, context: Context) -> dict[str, Value]:
        sources = subject.sources
        values = {"now": context.timestamp(context.now)} if self.reads_now else {}
        for root, value in self.whole:
            values[root] = None if sources[root] is None else value(sources[root], context)
        for root, facts in self.tables:
            source = sources[root]
            values[root] = (
                None if source is None else {n: value(source, context) for n, value in facts}
            )
        return values


class Evaluator:
    """`broken` holds the policies that do not compile, each with its hit."""

    def __init__(self, policies: Iterable[Policy], engine: Engine, context: Context) -> None:
        self._engine = engine
        self._context = context
        self._policies = list(policies)
        self._compiled: dict[Policy, Compiled] = {}
        self._batches: dict[tuple[str, Operation, frozenset[str] | None], _Batch | None] = {}
        self._worded: dict[tuple[Check, bytes], list[Hit]] = {}
        self.broken: dict[Policy, Hit] = {}
        for policy in self._policies:
            if not policy.built_in:
                try:
                    self._compiled[policy] = compile_policy(policy, engine)
                except Invalid as failure:
                    self.broken[policy] = invalid_hit(policy, failure)

    def runs_on(self, target: str) -> bool:
        return any(policy.spec.target == target for policy in self._policies)

    def _batch(self, subject: Subject, only: frozenset[str] | None) -> _Batch | None:
        key = subject.target, subject.operation, only
        if key not in self._batches:
            chosen = []
            for policy in self._policies:
                spec = policy.spec
                wanted = spec.target == subject.target and (only is None or policy.name in only)
                may_run = spec.operations is None or subject.operation in spec.operations
                if wanted and may_run and policy not in self.broken:
                    if policy not in self._compiled:
                        self._compiled[policy] = compile_policy(policy, self._engine)
                    if subject.operation in self._compiled[policy].operations:
                        chosen.append(self._compiled[policy])
            self._batches[key] = _Batch(chosen, self._engine) if chosen else None
        return self._batches[key]

    def judge(self, subject: Subject, only: frozenset[str] | None, matched: set[str]) -> list[Hit]:
        """Run all policies, or `only` some. Each that applies to the subject joins `matched`."""
        batch = self._batch(subject, only)
        if batch is None:
            return []
        values = batch.values(subject, self._context)
        run = _Run(self._engine, self._context, subject, values)
        hits: list[Hit] = []
        for index in batch.screen.suspects(run.scope):
            hits += self._built_in(run, *batch.screened[index], subject, values)
        for compiled in batch.unscreened:
            run.policy(compiled, compiled.checks, hits, matched)
        return hits

    def _built_in(
        self,
        run: "_Run",
        compiled: Compiled,
        check: Check,
        subject: Subject,
        values: dict[str, Value],
    ) -> list[Hit]:
        """Clusters are much alike, and the same facts give the same words."""
        facts = canonical(_narrowed(values, compiled.reads))
        if (known := self._worded.get((check, facts))) is None:
            hits: list[Hit] = []
            run.policy(compiled, (check,), hits, set())
            if len(facts) < _LONGEST_REMEMBERED and not any(hit.invalid for hit in hits):
                self._worded[check, facts] = hits
            return hits
        context = self._context
        return [
            Hit(
                hit.policy, point(check, hit.item, subject, context), hit.message, hit.fix, hit.item
            )
            for hit in known
        ]


class _Run:
    def __init__(
        self, engine: Engine, context: Context, subject: Subject, values: dict[str, Value]
    ) -> None:
        self._engine = engine
        self._context = context
        self._subject = subject
        self._values = values
        self.scope = engine.bind(values)

    def policy(
        self, compiled: Compiled, checks: Iterable[Check], hits: list[Hit], matched: set[str]
    ) -> None:
        try:
            applies = self._matches(compiled, self.scope, matched)
            if not applies and not compiled.policy.built_in and (relabelled := self._relabelled()):
                applies = self._matches(compiled, relabelled, matched)
        except Invalid as failure:
            matched.add(compiled.policy.name)
            hits.append(invalid_hit(compiled.policy, failure))
            return
        for check in checks if applies else ():
            try:
                hits.extend(self._check(compiled, check))
            except Invalid as failure:
                hits.append(invalid_hit(compiled.policy, failure))

    def _matches(self, compiled: Compiled, scope: Any, matched: set[str]) -> bool:
        """As in Kubernetes, a false condition outweighs one that fails."""
        failure, applies = None, True
        for condition in compiled.conditions:
            try:
                if not self._evaluate(compiled, condition, scope, bool):
                    if not any(
                        root == "change" or root.startswith("old") for root, _ in condition.reads
                    ):
                        return False
                    # It covers this subject, and has nothing to say of this change to it.
                    applies = False
            except Invalid as error:
                failure = failure or error
        matched.add(compiled.policy.name)
        if failure and applies:
            raise failure
        return applies

    def _relabelled(self) -> Any:
        """A scope with the base's labels, so that relabelling does not slip out of a policy."""
        sources, values = self._subject.sources, dict(self._values)
        old, new = sources.get("oldCluster"), sources.get("cluster")
        if old is None or new is None or old.labels == new.labels:
            return None
        if "cluster" in values:
            values["cluster"] = {**values["cluster"], "labels": old.labels}
        if "object" in values:
            metadata = {**values["object"]["metadata"], "labels": old.labels}
            values["object"] = {**values["object"], "metadata": metadata}
        return self._engine.bind(values)

    def _check(self, compiled: Compiled, check: Check) -> Iterator[Hit]:
        if check.for_each is None:
            if not self._evaluate(compiled, check.holds, self.scope, bool):
                yield self._hit(compiled, check, self.scope, None)
            return
        # Each entry gets a scope of its own, so that must not hold more than the check reads.
        values = _narrowed(self._values, check.reads)
        for index, item in enumerate(self._evaluate(compiled, check.for_each, self.scope, list)):
            scope = self._engine.bind({**values, "item": item})
            if not self._evaluate(compiled, check.holds, scope, bool):
                yield self._hit(compiled, check, scope, index)

    def _hit(self, compiled: Compiled, check: Check, scope: Any, index: int | None) -> Hit:
        spec, written = compiled.policy.spec, check.written
        message = self._text(compiled, check.message, scope) or written.message or spec.description
        fix = self._text(compiled, check.fix, scope) or written.fix or spec.remedy
        demand = " ".join(written.expression.split()) if not (message and fix) else ""
        about = point(check, index, self._subject, self._context)
        return Hit(
            compiled.policy,
            about,
            message or f"`{demand}` is false.",
            fix or f"Make `{demand}` true.",
            index,
        )

    def _text(self, compiled: Compiled, expression: Expression | None, scope: Any) -> str:
        if expression is None:
            return ""
        text: str = self._evaluate(compiled, expression, scope, str)
        return text if compiled.policy.built_in else self._scrubbed(text, expression)

    def _scrubbed(self, text: str, expression: Expression) -> str:
        return scrub(text, (s for s in secrets_of(self._subject) if s not in expression.text))

    def _evaluate(
        self, compiled: Compiled, expression: Expression, scope: Any, wanted: type
    ) -> Any:
        try:
            value = self._engine.run(expression.program(), scope)
        except CelError as error:
            culprit = self._culprit(compiled, expression, scope, str(error))
            on = f" on {self._subject.cluster}" if self._subject.cluster else ""
            raise Invalid(
                culprit.place, f"fails{on}: {self._scrubbed(str(error), culprit)}"
            ) from None
        if type(value) is not wanted:
            raise Invalid(
                expression.place, f"has an expression that does not give {_TYPE_NAMES[wanted]}"
            )
        return value

    def _culprit(
        self, compiled: Compiled, expression: Expression, scope: Any, error: str
    ) -> Expression:
        """The variable in which an error arose, if it arose in one."""
        written = [(name, variable.text) for name, variable in compiled.variables.items()]
        for name, _ in needed(expression.text, written):
            try:
                self._engine.run(compiled.variables[name].program(), scope)
            except CelError as inner:
                if str(inner) == error:
                    return compiled.variables[name]
        return expression
