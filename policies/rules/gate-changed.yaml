apiVersion: fleetgate/v1
kind: Policy
metadata: {name: gate-changed}
spec:
  description: A person approves a change to the gate itself.
  rationale: >-
    Policies, waivers, settings, workflows, withdrawn releases and observed versions decide what
    later changes may do. This change is judged under both the old gate and the new.
  remedy: Check that the gate should change, then approve the pull request.
  severity: review
  target: Fleet
  validations:
    - forEach: fleet.gateChanges
      expression: item.what == ''
      messageExpression: item.what + ' ' + item.how + '.'
