import pytest


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("re", ["release", "render"]),
        ("render ", ["eu-1", "us-1"]),
        ("vars --template s", ["standard"]),
        ("assign eu-1 --set base.m", ["base.maxPods="]),
        ("release ", ["base", "monitoring"]),
    ],
)
def test_the_shell_is_offered_the_fleets_names(cloud, line, offered):
    # A name that a shell would act on is never offered.
    cloud.write("odd.yaml", cloud.read("clusters/eu-1.yaml").replace("eu-1", "a; b"))
    done = cloud.run(
        env={
            "_FLEETGATE_COMPLETE": "bash_complete",
            "COMP_WORDS": f"fleetgate {line}",
            "COMP_CWORD": str(line.count(" ") + 1),
        }
    )
    assert done.stdout.split() == [f"plain,{name}" for name in offered]
