package scoring

// Entry describes a scorer.
type Entry struct {
	Name        string
	Description string
	Parameters  []Parameter
	build       func(arguments) (check, error)
}

var (
	expected   = Parameter{"expected", JSON, false, "What to compare with; by default the case's expected output."}
	ignoreCase = Parameter{"ignore_case", Boolean, false, "Take upper and lower case as the same."}
)

// Catalogue lists every scorer.
var Catalogue = []Entry{
	{"exact_match", "1 if the answer is what was expected. Space around it is ignored, and JSON is compared by value.", []Parameter{expected, ignoreCase}, exactMatch},
	{"contains", "1 if the answer contains a text.", []Parameter{{"text", Text, false, "By default the case's expected output."}, ignoreCase}, contains},
	{"regex", "1 if a regular expression matches somewhere in the answer.", []Parameter{{"pattern", Text, true, "In RE2 syntax."}}, matchesPattern},
	{"valid_json", "1 if the answer is JSON, with nothing around it.", nil, plain(validJSON)},
	{"json_schema", "1 if the answer is JSON that fits a schema.", []Parameter{{"schema", JSON, true, "A JSON Schema, of draft 2020-12 unless it names another. It may refer only to itself."}}, fitsSchema},
	{"edit_distance", "1 less the Levenshtein distance to what was expected, as a share of the longer text.", []Parameter{expected, ignoreCase}, editDistance},
	{"token_f1", "The F1 of the words that the answer shares with what was expected, in any order.", []Parameter{expected}, tokenF1},
	{"no_leaked_secret", "0 if the answer holds something shaped like a credential. It does not read the prompt.", nil, plain(noLeakedSecret)},
	{"no_error", "0 if a span of the trace failed, or the code did on a case.", nil, plain(noError)},
	{"tool_called", "1 if the trace calls a tool.", []Parameter{{"tool", Text, true, "Its name."}}, toolCalled},
	{"tool_order", "1 if the trace calls tools in an order. Other calls may come between.", []Parameter{{"tools", List, true, "Their names, first to last."}}, toolOrder},
	{"no_tool_loop", "0 if the trace repeats a call, or a cycle of calls, with the same arguments too often in a row.", []Parameter{{"max_repeats", Number, false, "How many times in a row are fine; by default 2."}}, noToolLoop},
	{"latency_budget", "1 if it took no longer than a limit.", []Parameter{{"max_ms", Number, true, "In milliseconds."}}, latencyBudget},
	{"cost_budget", "1 if it cost no more than a limit.", []Parameter{{"max_usd", Number, true, "In dollars."}}, costBudget},
	{"token_budget", "1 if it used no more tokens than a limit.", []Parameter{{"max_tokens", Number, true, "Input and output together."}}, tokenBudget},
	{JudgeName, "A model grades the answer by a rubric. The score is named after the rubric.", []Parameter{
		{"rubric", Text, true, "`faithfulness`, `relevance`, `task_completion`, `toxicity` (1 is harmless), or your own in a sentence or more."},
	}, nil},
}

func plain(c check) func(arguments) (check, error) {
	return func(arguments) (check, error) { return c, nil }
}
