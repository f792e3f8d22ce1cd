package parquetfile

import (
	"cmp"
	"errors"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/adapters/wire"
)

// row has a column for each field of any signal. What a signal lacks is null.
type row struct {
	Signal       string     `json:"signal" parquet:"signal"`
	Timestamp    *time.Time `json:"timestamp" parquet:"timestamp,timestamp(microsecond)"`
	Project      string     `json:"project" parquet:"project,optional"`
	TraceID      string     `json:"trace_id" parquet:"trace_id,optional"`
	SpanID       string     `json:"span_id" parquet:"span_id,optional"`
	ParentSpanID string     `json:"parent_span_id" parquet:"parent_span_id,optional"`
	ID           string     `json:"id" parquet:"id,optional"`
	Name         string     `json:"name" parquet:"name,optional"`

	Type               string     `json:"type" parquet:"type,optional"`
	Status             string     `json:"status" parquet:"status,optional"`
	StartedAt          *time.Time `json:"started_at" parquet:"started_at,timestamp(microsecond)"`
	EndedAt            *time.Time `json:"ended_at" parquet:"ended_at,timestamp(microsecond)"`
	DurationMs         *float64   `json:"duration_ms" parquet:"duration_ms"`
	TimeToFirstTokenMs *float64   `json:"time_to_first_token_ms" parquet:"time_to_first_token_ms"`
	Model              string     `json:"model" parquet:"model,optional"`
	Provider           string     `json:"provider" parquet:"provider,optional"`
	ResponseID         string     `json:"response_id" parquet:"response_id,optional"`
	ToolName           string     `json:"tool_name" parquet:"tool_name,optional"`
	InputTokens        *int64     `json:"-" parquet:"input_tokens"`
	OutputTokens       *int64     `json:"-" parquet:"output_tokens"`
	CachedInputTokens  *int64     `json:"-" parquet:"cached_input_tokens"`
	CacheWriteTokens   *int64     `json:"-" parquet:"cache_write_tokens"`
	ReasoningTokens    *int64     `json:"-" parquet:"reasoning_tokens"`
	CostUSD            *float64   `json:"cost_usd" parquet:"cost_usd"`
	ErrorType          string     `json:"-" parquet:"error_type,optional"`
	ErrorMessage       string     `json:"-" parquet:"error_message,optional"`
	ErrorStack         string     `json:"-" parquet:"error_stack,optional"`
	Tags               []string   `json:"tags" parquet:"tags,optional,list"`

	Level       string   `json:"level" parquet:"level,optional"`
	Message     string   `json:"message" parquet:"message,optional"`
	Kind        string   `json:"kind" parquet:"kind,optional"`
	Unit        string   `json:"unit" parquet:"unit,optional"`
	Temporality string   `json:"temporality" parquet:"temporality,optional"`
	Value       *float64 `json:"-" parquet:"value"`
	ValueJSON   jsonText `json:"value" parquet:"value_json,optional,json"`
	Reason      string   `json:"reason" parquet:"reason,optional"`
	Scorer      string   `json:"scorer" parquet:"scorer,optional"`
	Comment     string   `json:"comment" parquet:"comment,optional"`
	AuthorID    string   `json:"author_id" parquet:"author_id,optional"`
	Aspect      string   `json:"aspect" parquet:"aspect,optional"`
	Text        string   `json:"text" parquet:"text,optional"`

	Environment    string     `json:"environment" parquet:"environment,optional"`
	ServiceName    string     `json:"service_name" parquet:"service_name,optional"`
	ServiceVersion string     `json:"service_version" parquet:"service_version,optional"`
	SessionID      string     `json:"session_id" parquet:"session_id,optional"`
	ThreadID       string     `json:"thread_id" parquet:"thread_id,optional"`
	UserID         string     `json:"user_id" parquet:"user_id,optional"`
	ResourceID     string     `json:"resource_id" parquet:"resource_id,optional"`
	RunID          string     `json:"run_id" parquet:"run_id,optional"`
	RequestID      string     `json:"request_id" parquet:"request_id,optional"`
	ExperimentID   string     `json:"experiment_id" parquet:"experiment_id,optional"`
	Release        string     `json:"release" parquet:"release,optional"`
	ReceivedAt     *time.Time `json:"received_at" parquet:"received_at,timestamp(microsecond)"`

	Input      jsonText `json:"input" parquet:"input,optional,json"`
	Output     jsonText `json:"output" parquet:"output,optional,json"`
	Attributes jsonText `json:"attributes" parquet:"attributes,optional,json"`
	Metadata   jsonText `json:"metadata" parquet:"metadata,optional,json"`
	Events     jsonText `json:"events" parquet:"events,optional,json"`
	Links      jsonText `json:"links" parquet:"links,optional,json"`
	Fields     jsonText `json:"fields" parquet:"fields,optional,json"`
	Labels     jsonText `json:"labels" parquet:"labels,optional,json"`
	Histogram  jsonText `json:"histogram" parquet:"histogram,optional,json"`
	Resource   jsonText `json:"resource" parquet:"resource,optional,json"`
	Scope      jsonText `json:"scope" parquet:"scope,optional,json"`
}

// jsonText is a JSON value as it was written, or empty for null.
type jsonText string

func (j *jsonText) UnmarshalJSON(text []byte) error {
	if string(text) != "null" {
		*j = jsonText(text)
	}
	return nil
}

// number reads a value as a chart would: true is 1, and the names that JSON needs for NaN and the infinities are those numbers.
func (j jsonText) number() *float64 {
	switch j {
	case "true":
		return new(1.0)
	case "false":
		return new(0.0)
	case `"NaN"`, `"Infinity"`, `"-Infinity"`:
		j = j[1 : len(j)-1]
	}
	n, err := strconv.ParseFloat(string(j), 64)
	if err != nil {
		return nil
	}
	return &n
}

func readRow(line []byte) (row, error) {
	var signal struct {
		row
		Usage *wire.Usage    `json:"usage"`
		Error wire.SpanError `json:"error"`
	}
	if json.Unmarshal(line, &signal, jsontext.AllowDuplicateNames(true)) != nil || signal.Signal == "" {
		return row{}, errors.New("a line of the export is not a signal")
	}
	r := signal.row
	r.Timestamp = cmp.Or(r.Timestamp, r.StartedAt)
	r.Value = r.ValueJSON.number()
	r.ErrorType, r.ErrorMessage, r.ErrorStack = signal.Error.Type, signal.Error.Message, signal.Error.Stack
	if u := signal.Usage; u != nil {
		r.InputTokens, r.OutputTokens, r.ReasoningTokens = &u.InputTokens, &u.OutputTokens, &u.ReasoningTokens
		r.CachedInputTokens, r.CacheWriteTokens = &u.CachedInputTokens, &u.CacheWriteTokens
	}
	return r, nil
}
