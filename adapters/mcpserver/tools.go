package mcpserver

// tool is a route of the API as a model sees it. It takes the route's query parameters and its own.
type tool struct {
	name, description string
	route             string
	own               map[string]schema
	required          []string
	show              func(response, arguments) (answer, error)
}

var (
	traceID = schema{"type": "string", "pattern": "^[0-9a-fA-F]{32}$", "description": "32 hex digits."}
	spanID  = schema{"type": "string", "pattern": "^[0-9a-fA-F]{16}$", "description": "16 hex digits."}
)

func offset(description string) schema {
	return schema{"type": "integer", "minimum": 0, "maximum": 1 << 31, "description": description}
}

var tools = []tool{
	{
		name: "find_traces", route: "/v1/api/traces", show: showPage,
		description: "Find traces by time, status, user, model, tool, cost or words (q), newest first. Gives each one's totals and no payload; previews adds the start of its question and answer.",
	},
	{
		name: "get_trace", route: "/v1/api/traces/{trace_id}", show: showTrace,
		description: "Read a trace: its totals, scores, and spans in order of start, with errors, inputs and outputs. Long values are cut, and get_span gives them whole.",
		own:         map[string]schema{"trace_id": traceID, "offset": offset("How many spans to skip: the next_offset of the answer before.")},
		required:    []string{"trace_id"},
	},
	{
		name: "get_span", route: "/v1/api/traces/{trace_id}", show: showSpan,
		description: "Read one span whole. One that is too long for an answer comes as parts of its JSON text.",
		own:         map[string]schema{"trace_id": traceID, "span_id": spanID, "offset": offset("How many bytes to skip: the next_offset of the answer before.")},
		required:    []string{"trace_id", "span_id"},
	},
	{
		name: "get_analytics", route: "/v1/api/analytics", show: showAnalytics,
		description: "Count traces, errors, tokens, cost and latency percentiles: totals for the window, and items for each step of time. With group_by model or tool it counts those calls.",
	},
	{
		name: "read_logs", route: "/v1/api/logs", show: showPage,
		description: "Read log lines, newest first, by trace, level, time or words (q).",
	},
	{
		name: "list_projects", route: "/v1/api/projects", show: showPage,
		description: "List the projects that the key reaches.",
	},
}
