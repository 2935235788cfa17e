import json

import pytest
import yaml

EU, BASE = "clusters/eu-1.yaml", "profiles/base-1.0.0.yaml"
EBS = "    - {name: ebs, layer: csi, version: 1.41.0}\n"


def packs(run, repo, *arguments, cluster="eu-1"):
    """By name, once a YAML 1.1 reader is shown to get what a JSON reader does."""
    data = json.loads(run(repo, "render", cluster, *arguments, "--format", "json"))
    assert yaml.safe_load(run(repo, "render", cluster, *arguments)) == data
    return {pack["name"]: pack for pack in data["packs"]}


def with_pack(repo, note, **fields):
    pack = {"name": "ebs", "layer": "csi", "version": "1.41.0", **fields}
    repo.sub(BASE, EBS, f"    - {json.dumps(pack)}\n")
    return repo.sub(EU, "note: null", f"note: {json.dumps(note)}")


def test_it_fills_in_every_pack_and_leaves_other_tools_braces(cloud, run):
    found = packs(run, cloud)
    assert list(found) == ["ubuntu", "kubernetes", "cilium", "ebs", "prometheus"]
    assert found["kubernetes"]["values"]["pack"] == {"podCIDR": "10.1.0.0/16"}
    assert found["cilium"]["values"] == {
        "pullSecret": {"secretRef": "registry"},
        "hubbleName": "{{ .Release.Name }}",
    }


@pytest.mark.parametrize("text", ["1.30", "NO", "22:00", "0123", "x\nadmin: true", '", "a": "'])
def test_a_value_is_data(cloud, run, text):
    values = (
        "a: {{ .spectro.var.note }}\nb: to {{ .spectro.var.note }}\nc: {{ .spectro.var.maxPods }}"
    )
    manifests = [{"name": "m", "content": "kind: {{ .spectro.var.note }}"}]
    pack = packs(run, with_pack(cloud, text, values=values, manifests=manifests), "--show-secrets")
    assert pack["ebs"]["values"] == {"a": text, "b": f"to {text}", "c": 110}
    assert pack["ebs"]["manifests"] == [{"name": "m", "documents": [{"kind": text}]}]


@pytest.mark.parametrize(
    "values",
    [
        {"config": "a: {{ .spectro.var.note }}\nb: 1\n"},
        "{{- if .Values.on }}\na: {{ .spectro.var.note }}\n{{- end }}\n",
    ],
    ids=["yaml-in-a-string", "helm-template"],
)
def test_a_value_cannot_add_structure_to_text_that_is_parsed_later(cloud, refusal, values):
    with_pack(cloud, "x\nadmin: true", values=values)
    assert "base.note would change the structure" in refusal(cloud, "render", "eu-1")


def test_a_value_that_its_quotes_contain_goes_into_such_text(cloud, run):
    with_pack(cloud, "a: [b]", values={"config": 'a: "{{ .spectro.var.note }}" # why\n'})
    assert packs(run, cloud)["ebs"]["values"] == {"config": 'a: "a: [b]" # why\n'}


def test_a_value_cannot_replace_another_key(cloud, refusal):
    with_pack(cloud, "admin", values={"admin": False, "{{ .spectro.var.note }}": True})
    assert "the same as another" in refusal(cloud, "render", "eu-1")


def test_a_reference_inside_a_longer_text_stays_a_macro(cloud, run):
    header = "Bearer {{ .spectro.var.registryToken }}"
    with_pack(cloud, "", values={"header": header})
    assert packs(run, cloud, "--show-secrets")["ebs"]["values"] == {"header": header}
    assert yaml.safe_load(run(cloud, "render", "eu-1"))["secretRefs"] == {
        "base.registryToken": "registry"
    }


@pytest.mark.parametrize(
    ("path", "old", "new", "complaint"),
    [
        (EU, "base@1.0.0", "base@2.0.0", "base.podCidr is Pending"),
        (EU, "maxPods: 110", "maxPods: many", "base.maxPods is Invalid"),
        (EU, "{secretRef: registry}", "hunter2", "base.registryToken is Invalid"),
        (EU, "template: standard", "template: missing", "cannot be read"),
        (BASE, "var.maxPods", "var.other", "does not declare"),
    ],
)
def test_a_cluster_that_is_not_ready_is_refused(cloud, refusal, path, old, new, complaint):
    said = refusal(cloud.sub(path, old, new), "render", "eu-1", "--show-secrets")
    assert complaint in said and "hunter2" not in said


def test_credentials_are_masked_in_output_that_cannot_be_deployed(edge, run):
    done = edge.run("render", "store-1", "--format", "json")
    assert done.returncode == 0 and "--show-secrets" in done.stderr
    assert "first-registry-password" not in done.stdout
    assert "packs" not in json.loads(done.stdout)
    assert "registry.example.com/os:1.35.8-gold" in done.stdout
    shown = packs(run, edge, "--show-secrets", cluster="store-1")["edge-native-byoi"]
    assert shown["values"]["providerCredentials"]["password"] == "first-registry-password"


def test_a_secret_is_masked_wherever_it_flows(cloud, run):
    macro = "{{ .spectro.var.note }}"
    values = {"password": macro, "url": f"x/{macro}", macro: 1}
    values["env"] = [{"name": "API_TOKEN", "value": "hunter3"}]
    assert "hunter" not in run(with_pack(cloud, "hunter2", values=values), "render", "eu-1")


def test_it_reads_a_commit(cloud, run):
    found = packs(run, cloud.sub(EU, "10.1.0.0", "10.9.0.0"), "--rev", "main")
    assert found["kubernetes"]["values"]["pack"] == {"podCIDR": "10.1.0.0/16"}


def test_a_boolean_stays_one_however_it_is_capitalised(cloud, run):
    with_pack(cloud, "", values="a: False\nb: 'False'\n")
    assert packs(run, cloud)["ebs"]["values"] == {"a": False, "b": "False"}
