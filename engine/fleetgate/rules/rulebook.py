"""The rules in force for a case, ready to be put to subjects."""

from msgspec import Struct

from fleetgate.cel import load_engine
from fleetgate.model.gate import Policy
from fleetgate.model.report import Finding, RuleSummary
from fleetgate.rules.case import Case
from fleetgate.rules.catalogue import built_in_rules, is_structure_rule
from fleetgate.rules.evaluator import Evaluator
from fleetgate.rules.facts import BINDINGS
from fleetgate.rules.findings import Findings, invalid_finding
from fleetgate.rules.subject import Context, Subject


class Ruling(Struct, gc=False):
    """`broken` pairs a policy's name with the finding that says why it could not be run."""

    findings: list[Finding] = []
    broken: list[tuple[str, Finding]] = []
    matched: set[str] = set()


class Rulebook:
    def __init__(self, case: Case) -> None:
        gate = case.gate
        engine = load_engine(case.engine, BINDINGS)
        self.context = Context(
            base=case.base,
            head=case.head,
            settings=gate.settings,
            now=case.now,
            surroundings=case.surroundings,
            timestamp=engine.timestamp,
            load_engine=lambda bindings: load_engine(case.engine, bindings),
        )
        rules: dict[str, tuple[Policy, ...]] = {
            name: (p,) for name, p in sorted(gate.policies.items())
        }
        rules |= built_in_rules()
        self.summaries = []
        for name, policies in sorted(rules.items()):
            spec = policies[0].spec
            severity = (
                "error" if is_structure_rule(name) else gate.settings.rules.get(name, spec.severity)
            )
            if severity != "off":
                self.summaries.append(RuleSummary(name, severity, spec.description))
        in_force = [policy for summary in self.summaries for policy in rules[summary.id]]
        self.evaluator = Evaluator(
            (p for p in in_force if p.spec.validations), engine, self.context
        )
        self._findings = Findings(gate, self.context)

    def rule_on(self, subject: Subject, only: frozenset[str] | None, ruling: Ruling) -> None:
        for hit in self.evaluator.judge(subject, only, ruling.matched):
            if hit.invalid:
                ruling.broken.append((hit.policy.name, invalid_finding(hit)))
            else:
                ruling.findings.append(self._findings.of(hit, subject))
