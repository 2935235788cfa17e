approvals:
  count: 1
  owners:
    - {selector: {env: prod}, users: [sre-lead]}
