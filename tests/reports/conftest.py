import pytest

from support.repo import Repo


@pytest.fixture(scope="session")
def mixed(tmp_path_factory):
    """A real plan with an error, a waived error, reviews and a warning."""
    repo = Repo(tmp_path_factory.mktemp("mixed"), "cloud").add("waiver.yaml")
    repo.sub("waiver.yaml", "[eu-1, us-1]", "[us-1]")
    repo.move("templates/standard.yaml", "templates/the standard #1.yaml").commit()
    repo.link("base@1.0.0", "base@3.0.0").sub("clusters/eu-1.yaml", "replicas: 10", "replicas: 30")
    report = repo.plan()
    standings = {"waived" if found.waived else found.severity for found in report.findings}
    assert standings == {"error", "waived", "review", "warning"}
    return report
