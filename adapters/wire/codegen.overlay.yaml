# The server reads routes and parameters from the spec itself, so only schemas need Go types.
overlay: 1.0.0
info: {title: Schemas only, version: "1"}
actions:
  - {target: "$.paths.*", remove: true}
  - {target: "$.components.parameters", remove: true}
