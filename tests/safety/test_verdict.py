EU = "clusters/eu-1.yaml"
OWNERS = """\
approvals:
  owners:
    - {selector: {env: prod}, users: [prod-owner]}
    - {selector: {env: staging}, users: [staging-owner]}
"""


def owners(report):
    return {group.users[0]: group.clusters for group in report.approval.owners}


def test_owners_are_asked_only_about_their_clusters_under_review(cloud):
    cloud.write("fleetgate.yaml", OWNERS).commit().sub(EU, "r7i.x", "r7i.2x")
    report = cloud.sub("clusters/us-1.yaml", "replicas: 4", "replicas: 5").plan()
    assert "us-1" in {finding.cluster for finding in report.findings}
    assert owners(report) == {"prod-owner": ("eu-1",)}


def test_owners_match_the_labels_of_either_side(cloud):
    cloud.write("fleetgate.yaml", OWNERS).commit().sub(EU, "r7i.x", "r7i.2x")
    report = cloud.sub(EU, "env: prod", "env: staging").plan()
    assert owners(report) == {"prod-owner": ("eu-1",), "staging-owner": ("eu-1",)}


def test_one_cause_is_a_finding_for_each_cluster(cloud):
    report = cloud.link("base@1.0.0", "base@3.0.0").plan()
    assert [f.cluster for f in report.findings if f.rule == "track-skipped"] == ["eu-1", "us-1"]


def test_the_commit_named_is_the_one_that_moved_the_release(cloud):
    cloud.release("monitoring", "1.0.0", "1.1.0").release("monitoring", "1.0.0", "1.2.0").commit()
    cloud.link("monitoring@1.0.0", "monitoring@1.1.0").commit("2027-01-01T09:00:00Z")
    moved = (
        cloud.link("base@1.0.0", "base@2.0.0").commit("2027-01-02T09:00:00Z").git("rev-parse", "@")
    )
    cloud.link("monitoring@1.1.0", "monitoring@1.2.0").commit("2027-01-03T09:00:00Z")
    assert moved[:12] in cloud.link("base@2.0.0", "base@3.0.0").plan().findings[0].message


def test_validate_neither_passes_nor_counts_a_cluster_that_it_cannot_judge(capi):
    capi.copy("shop.yaml", "other.yaml").sub("other.yaml", "name: shop", "name: other")
    report = capi.sub("other.yaml", "v1.34.6", "${VERSION}").validate()
    assert (report.verdict, report.checked.clusters) == ("review", 1)
    assert (report.findings[0].rule, report.findings[0].cluster) == ("not-evaluated", "other")
