"""The recipe in docs/ecosystem.md, with the real kustomize and Helm."""

import os
import re
import subprocess
import sys
from pathlib import Path

from support.repo import Repo

PAGE = (Path(__file__).parent.parent.parent / "docs" / "ecosystem.md").read_text(encoding="utf-8")
(RECIPE,) = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)
PATCH = """\
resources: [../edge]
patches:
  - target: {kind: KubeadmControlPlane}
    patch: '[{"op": "replace", "path": "/spec/version", "value": "v1.35.1"}]'
"""


def assert_only_rendering_shows_the_skip(repo, recipe):
    assert repo.plan().verdict == "review"
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        ["sh", "-ec", recipe],
        cwd=repo.root,
        env={**os.environ, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, "error[track-skipped]" in done.stdout) == (1, True), done.stderr


def test_kustomize(tmp_path):
    repo = Repo(tmp_path, "machines").write("prod/kustomization.yaml", PATCH).commit()
    repo.branch().sub("prod/kustomization.yaml", "v1.35.1", "v1.37.1").commit()
    assert_only_rendering_shows_the_skip(repo, RECIPE)


def test_helm(tmp_path):
    repo = Repo(tmp_path, "capi").move("shop.yaml", "prod/templates/shop.yaml")
    repo.sub("prod/templates/shop.yaml", "v1.34.6", "{{ .Values.kubernetes }}")
    repo.write("prod/Chart.yaml", "apiVersion: v2\nname: fleet\nversion: 1.0.0\n")
    repo.write("prod/values.yaml", "kubernetes: v1.34.6\n").commit()
    repo.branch().sub("prod/values.yaml", "v1.34.6", "v1.36.1").commit()
    assert "`helm template fleet`" in PAGE
    assert_only_rendering_shows_the_skip(
        repo, RECIPE.replace("kustomize build", "helm template fleet")
    )
