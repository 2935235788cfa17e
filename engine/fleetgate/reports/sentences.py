"""Findings in words that several formats share. None of it is inert yet."""

from fleetgate.model.report import Finding


def in_full(finding: Finding) -> str:
    """The message, for a format that shows each finding apart from the others."""
    cluster = f"{finding.cluster}: " if finding.cluster else ""
    if finding.waived:
        return f"{cluster}{finding.message} Waived by {finding.waiver}."
    review = " It needs approval." if finding.severity == "review" else ""
    return f"{cluster}{finding.message}{review}"
