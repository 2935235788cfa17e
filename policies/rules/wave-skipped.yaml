apiVersion: fleetgate/v1
kind: Policy
metadata: {name: wave-skipped}
spec:
  description: A template links a profile version only after the template named in its `after` does.
  rationale: Waves let staging find a fault before production takes it.
  remedy: Link the version in the earlier template, merge that, and then link it here.
  target: ClusterTemplate
  validations:
    - forEach: template.waves
      expression: item.reached
      messageExpression: >-
        template.name + ' links ' + item.id + ' before ' + item.after + ' does' +
        (item.theirs == '' ? '.' : ', which is on ' + item.theirs + '.')
      fixExpression: >-
        'Link ' + item.id + ' in ' + item.after + ' and merge that first. Then link it in ' + template.name + '.'
