"""The contract that tests/github runs under does refuse what GitHub's description rules out."""

import pytest
from jsonschema import ValidationError

from support.contract import Contract
from support.stand_in import Call


@pytest.fixture(scope="module")
def contract(tools):
    return Contract(tools / "description" / "api.github.com.json")


@pytest.mark.parametrize(
    ("query", "sent", "code", "reply"),
    [
        ({}, {"state": "green"}, 201, {}),
        ({}, {"state": "success", "name": "fleetgate"}, 201, {}),
        ({"page": "2"}, {"state": "success"}, 201, {}),
        ({}, {"state": "success"}, 200, {}),
        ({}, {"state": "success"}, 201, {"creator": "someone"}),
        ({}, {"state": "success"}, 201, {"author": {}}),
    ],
)
def test_a_departure_is_refused(contract, query, sent, code, reply):
    call = Call("status", "POST", "statuses/{sha}", "0" * 40, query, sent)
    with pytest.raises((AssertionError, KeyError, ValidationError)):
        contract.hold(call, code, reply, {})
