package bootstrap

import (
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/scope"
)

// Flags are the daemon's settings as they were given. The json tag is the config file's key.
type Flags struct {
	Config string `json:"-" placeholder:"FILE" help:"A JSON file of settings. A flag or a variable wins over it."`

	Listen     string `json:"listen" group:"Network" default:"127.0.0.1:4318" placeholder:"ADDR" help:"Where the API and OTLP/HTTP listen (default: ${default})."`
	GRPCListen string `json:"grpc_listen" name:"grpc-listen" group:"Network" placeholder:"ADDR" help:"Where OTLP/gRPC listens, or off (default: port 4317 on the same host)."`
	TLSCert    string `json:"tls_cert" name:"tls-cert" group:"Network" placeholder:"FILE" help:"A PEM certificate chain, for TLS on both listeners."`
	TLSKey     string `json:"tls_key" name:"tls-key" group:"Network" placeholder:"FILE" help:"Its PEM private key."`

	Data              string `json:"data" group:"Storage" default:"./mcpd.db" placeholder:"FILE" help:"The SQLite file (default: ${default})."`
	PostgresURL       string `json:"postgres_url" name:"postgres-url" group:"Storage" placeholder:"URL" help:"Store everything in this Postgres database instead. It may be file:PATH."`
	ClickHouseURL     string `json:"clickhouse_url" name:"clickhouse-url" group:"Storage" placeholder:"URL" help:"Or in this ClickHouse database. It may be file:PATH."`
	ClickHouseCluster string `json:"clickhouse_cluster" name:"clickhouse-cluster" group:"Storage" placeholder:"NAME" help:"Make replicated and distributed tables on this cluster."`
	Project           string `json:"project" group:"Storage" default:"default" placeholder:"NAME" help:"The project of a signal or request that names none (default: ${default})."`

	RetentionDays     float64  `json:"retention_days" group:"Retention" placeholder:"DAYS" help:"Remove older signals from --project and the projects of the config file (default: keep everything)."`
	RetentionInterval interval `json:"retention_interval" group:"Retention" default:"1h" placeholder:"TIME" help:"How often to look for them (default: ${default})."`

	RunFlags `embed:"" group:"Durable runs"`

	QualityFlags `embed:"" group:"Scoring and alerts"`

	ForwardURL    string   `json:"forward_url" name:"forward-url" group:"Forwarding" placeholder:"URL" help:"Also send what was stored, as redacted, to this OTLP/HTTP endpoint."`
	ForwardHeader []string `json:"forward_header" sep:"none" group:"Forwarding" placeholder:"'NAME: VALUE'" help:"A header for it; repeat the flag for more. The whole, or the value, may be file:PATH."`

	SampleRate  float64  `json:"sample_rate" group:"Ingest" default:"1" placeholder:"SHARE" help:"The share of traces to keep, from 0 to 1 (default: ${default})."`
	IngestLimit float64  `json:"ingest_limit" group:"Ingest" placeholder:"N" help:"The most signals a second for each project (default: no limit)."`
	MaxBody     byteSize `json:"max_body" group:"Ingest" default:"32MiB" placeholder:"SIZE" help:"The largest request body, before and after decompression (default: ${default})."`
	Prices      string   `json:"prices" group:"Ingest" placeholder:"FILE" help:"A JSON file of model prices that add to or replace the built-in ones."`

	NoRedact          bool       `json:"no_redact" group:"Redaction" help:"Store everything as it is sent."`
	RedactKey         string     `json:"redact_key" group:"Redaction" placeholder:"SECRET" help:"The key under which user ids are hashed (default: a public one)."`
	RedactKeyPrevious []string   `json:"redact_key_previous" group:"Redaction" placeholder:"SECRET" help:"Retired redaction keys, used only to find a person."`
	RedactValues      []string   `json:"redact_values" group:"Redaction" placeholder:"KIND" help:"Detectors for free text: secrets, email, card, iban."`
	RedactRules       []fileRule `json:"redact_rules" kong:"-"`

	KeyFlags              `embed:"" group:"Access"`
	AllowOrigin           []string `json:"allow_origin" group:"Access" placeholder:"ORIGIN" help:"Sites whose pages may use the scopes that have no key, or *."`
	TrustedProxyCIDR      []string `json:"trusted_proxy_cidr" name:"trusted-proxy-cidr" group:"Access" placeholder:"CIDR" help:"The addresses of your own reverse proxies."`
	TrustedIdentityHeader string   `json:"trusted_identity_header" group:"Access" placeholder:"NAME" help:"The header in which those proxies name the person, for the audit log."`

	Gateway GatewayFlags `json:"gateway" embed:"" prefix:"gateway-" group:"MCP gateway"`

	LogLevel  string `json:"log_level" group:"Logging" default:"info" placeholder:"LEVEL" help:"debug, info, warn or error (default: ${default})."`
	LogFormat string `json:"log_format" group:"Logging" default:"text" placeholder:"FORMAT" help:"text or json (default: ${default})."`

	Projects map[string]fileProject `json:"projects" kong:"-"`
}

// KeyFlags lists the keys of each scope, at the top level or under a project.
type KeyFlags struct {
	IngestKey  []givenKey `json:"ingest_keys" placeholder:"KEY" help:"Keys that may send spans, logs and metrics."`
	ReadKey    []givenKey `json:"read_keys" placeholder:"KEY" help:"Keys that may query."`
	WriteKey   []givenKey `json:"write_keys" placeholder:"KEY" help:"Keys that may add scores, feedback and notes (default: the ingest keys)."`
	AdminKey   []givenKey `json:"admin_keys" placeholder:"KEY" help:"Keys that may delete, erase and read the audit log (default: the read keys)."`
	ExecuteKey []givenKey `json:"execute_keys" placeholder:"KEY" help:"Keys that may start runs (default: the write keys)."`
	WorkerKey  []givenKey `json:"worker_keys" placeholder:"KEY" help:"Keys that may work on runs' steps (default: the write keys)."`
}

func (k KeyFlags) byScope() map[scope.Scope][]givenKey {
	return map[scope.Scope][]givenKey{
		scope.Ingest: k.IngestKey, scope.Read: k.ReadKey, scope.Write: k.WriteKey,
		scope.Admin: k.AdminKey, scope.Execute: k.ExecuteKey, scope.Worker: k.WorkerKey,
	}
}

// fileProject is one project's block in the config file. What it leaves out is the daemon's.
type fileProject struct {
	KeyFlags
	RetentionDays *float64 `json:"retention_days"`
	SampleRate    *float64 `json:"sample_rate"`
	IngestLimit   *float64 `json:"ingest_limit"`
}

type fileRule struct {
	Contains []string       `json:"contains"`
	EndsWith []string       `json:"ends_with"`
	Except   []string       `json:"except"`
	Mode     redaction.Mode `json:"mode"`
}
