package conventions_test

import "testing"

// Each sender describes one call: 180 tokens in, 64 of them cached, and 25 out.
func TestUsageIncludesItsParts(t *testing.T) {
	const cached = chat + "gen_ai.usage.output_tokens=25\ngen_ai.usage.cache_read.input_tokens=64\n"
	const anthropic = `{"input_tokens":116,"output_tokens":25,"cache_read_input_tokens":64}`
	const vercel = chat + "ai.model.provider=anthropic.messages\nai.usage.outputTokens=25\n"
	plain, reasoned := fields{"usage": "{180 25 64 0 0}"}, fields{"usage": "{180 25 64 0 10}"}
	checkSpans(t, map[string]spanCase{
		"inside, whatever the provider": {attributes: cached + "gen_ai.provider.name=anthropic\ngen_ai.usage.input_tokens=180", want: plain},
		"apart by scope": {scope: "@traceloop/instrumentation-anthropic",
			attributes: cached + "gen_ai.usage.input_tokens=116\ngen_ai.usage.total_tokens=141", want: plain},
		"apart by total":         {attributes: cached + "gen_ai.usage.input_tokens=116\ngen_ai.usage.total_tokens=205", want: plain},
		"apart by size":          {attributes: cached + "gen_ai.usage.input_tokens=6", want: fields{"usage": "{70 25 64 0 0}"}},
		"apart by raw answer":    {attributes: cached + "gen_ai.usage.input_tokens=116\n" + `output.value={"usage":` + anthropic + "}", want: plain},
		"inside by raw answer":   {attributes: cached + "gen_ai.usage.input_tokens=180\n" + `output.value={"usage":` + anthropic + "}", want: plain},
		"Vercel 5":               {attributes: vercel + "ai.usage.inputTokens=116\nai.usage.cachedInputTokens=64", want: plain},
		"Vercel 6":               {attributes: vercel + "ai.usage.inputTokens=180\n" + `ai.response.providerMetadata={"anthropic":{"usage":` + anthropic + "}}", want: plain},
		"mcpd's own shape":       {attributes: chat + `mcpd.usage={"input_tokens":180,"output_tokens":25,"cached_input_tokens":64}`, want: plain},
		"mcpd with a provider's": {attributes: chat + "mcpd.usage=" + anthropic, want: fields{"usage": plain["usage"], "kept": "gen_ai.operation.name"}},
		"mcpd with no counts":    {attributes: chat + `mcpd.usage={"credits":3}`, want: fields{"kept": "gen_ai.operation.name mcpd.usage"}},
		"MLflow":                 {attributes: chat + `mlflow.chat.tokenUsage={"input_tokens":180,"output_tokens":25,"cache_read_input_tokens":64}`, want: plain},
		"MLflow with Anthropic": {attributes: chat + `mlflow.chat.tokenUsage={"input_tokens":116,"output_tokens":25,"total_tokens":141}` + "\n" +
			`mlflow.spanOutputs={"usage":` + anthropic + "}", want: plain},
		"Langfuse":                   {attributes: chat + `langfuse.observation.usage_details={"input":116,"output":15,"input_cached_tokens":64,"output_reasoning_tokens":10}`, want: reasoned},
		"Langfuse with parts inside": {attributes: chat + `langfuse.observation.usage_details={"input":180,"output":25,"total":205,"input_cache_read":64}`, want: plain},
		"Gemini":                     {attributes: chat + `output.value={"usageMetadata":{"promptTokenCount":180,"cachedContentTokenCount":64,"candidatesTokenCount":15,"thoughtsTokenCount":10}}`, want: reasoned},
		"Bedrock":                    {attributes: chat + `output.value={"usage":{"inputTokens":116,"outputTokens":25,"cacheReadInputTokens":64,"totalTokens":205}}`, want: plain},
		"a Python literal":           {attributes: chat + `metadata.usage_object={'prompt_tokens': 180, 'completion_tokens': 25, 'x': None, 'prompt_tokens_details': {'cached_tokens': 64}}`, want: plain},
	})
}
