package: wire
output: types.gen.go
generate:
  models: true
compatibility:
  schema-merging-behavior: v1 # embeds the parts of an allOf, so each is filled in one place
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  additional-initialisms: [USD, IDs]
  prefer-skip-optional-pointer-on-container-types: true
  skip-prune: true
  overlay:
    path: codegen.overlay.yaml
