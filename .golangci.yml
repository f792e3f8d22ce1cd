version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, misspell, modernize, nilerr, nolintlint, rowserrcheck, unconvert, usestdlibvars, wastedassign]
  settings:
    usestdlibvars:
      http-method: false
      http-status-code: false
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/mcpd/mcpd]
