// Package wire is the JSON that the API speaks: types generated from the spec,
// the conversions from the domain to them, and the reader of native signals.
package wire

//go:generate go tool oapi-codegen -config codegen.yaml ../../spec/mcpd.spec.json
