# The tools that build and check this package, from conda-forge. sdk/check installs them.
dependencies:
  - python=3.11
  - pip
  - hatchling=1.32
  - ruff=0.16
  - mypy=2.3
  - pytest=9.1
  - opentelemetry-sdk=1.40
  # A real instrumentation for the tests, and what it imports.
  - langsmith=0.7.22
  - opentelemetry-exporter-otlp-proto-http=1.40
