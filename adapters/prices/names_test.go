package prices_test

import (
	"strings"
	"testing"
)

func TestNamesAsSendersWriteThem(t *testing.T) {
	table := load(t, "")
	for _, tc := range []struct {
		provider, model string
		rate            float64
	}{
		{"OpenAI", " GPT-4o ", 2.5},
		{"", "gpt-4o-2024-08-06", 2.5},
		{"openai", "gpt-4o-2031-01-31", 2.5},
		{"openai", "gpt-4o-2024-05-13", 5},
		{"openai", "gpt-4o-20240513", 5},
		{"openai.chat", "gpt-4o-mini-2024-07-18", 0.15},
		{"langchain", "text-embedding-3-small", 0.02},
		{"openai", "ft:gpt-4o-2024-08-06:acme::9abc", 3.75},
		{"", "openai:gpt-4o", 2.5},
		{"", "openai/gpt-4o-2024-08-06", 2.5},
		{"openrouter", "openai/gpt-4o-2024-08-06", 2.5},
		{"litellm", "openrouter/anthropic/claude-sonnet-4.5", 3},
		{"litellm", "azure/gpt-4o", 2.5},
		{"azure.ai.openai", "gpt-4o-2024-11-20", 2.5},
		{"az.ai.openai", "gpt-35-turbo", 0.5},
		{"anthropic", "claude-sonnet-4-5-20250929", 3},
		{"anthropic.messages", "claude-3-5-haiku-latest", 0.8},
		{"", "claude-opus-4-20250514", 15},
		{"openai", "claude-haiku-4-5", 1},
		{"gcp.vertex_ai", "claude-sonnet-4-5@20250929", 3},
		{"vertex_ai", "claude-3-5-sonnet-v2@20241022", 3},
		{"gcp.gemini", "models/gemini-2.5-pro", 1.25},
		{"", "models/gemini-2.0-flash-001", 0.1},
		{"openai", "gemini-2.5-flash", 0.3},
		{"", "googleai/gemini-2.5-flash", 0.3},
		{"google_genai", "gemini-2.5-pro-preview-05-06", 1.25},
		{"", "gemini/gemini-2.5-flash-lite-preview-09-2025", 0.1},
		{"", "projects/p/locations/us-east5/publishers/google/models/gemini-2.5-pro", 1.25},
		{"aws.bedrock", "us.anthropic.claude-sonnet-4-5-20250929-v1:0", 3.3},
		{"aws.bedrock", "global.anthropic.claude-sonnet-4-5-20250929-v1:0", 3},
		{"anthropic", "eu.anthropic.claude-sonnet-4-5-20250929-v1:0", 3.3},
		{"", "bedrock/converse/apac.anthropic.claude-3-5-sonnet-20241022-v2:0", 3},
		{"", "us.amazon.nova-pro-v1:0", 0.8},
		{"AWS", "nova-lite-v1:0", 0.06},
		{"amazon_bedrock", "anthropic.claude-3-haiku-20240307-v1:0:200k", 0.25},
		{"", "arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.amazon.nova-pro-v1:0", 0.8},
		{"x_ai", "grok-3", 3},
		{"", "xai/grok-3-mini", 0.3},
		{"mistral_ai", "codestral-2508", 0.3},
		{"groq.chat", "llama-3.3-70b-versatile", 0.59},
		{"openai", "groq/llama-3.3-70b-versatile", 0.59},
		{"openai", "accounts/fireworks/models/deepseek-r1-0528", 3},
		{"openrouter", "deepseek/deepseek-r1:free", 0},

		{"openai", "gpt-4o-ultra", unpriced},
		{"openai", "gpt-4o-2024-13-45", unpriced},
		{"openai", "gpt-5-nano-pro", unpriced},
		{"openrouter", "openai/gpt-4o-ultra", unpriced},
		{"anthropic", "claude-sonnet-4-55", unpriced},
		{"anthropic", "claude-sonnet-4-9-20270101", unpriced},
		{"anthropic", "claude-sonnet-4-5-turbo-x", unpriced},
		{"gcp.vertex_ai", "my-claude-sonnet-4-5", unpriced},
		{"gcp.gemini", "gemini-2.5-pro-foo", unpriced},
		{"aws.bedrock", "us.anthropic.claude-sonnet-4-65-v1:0", unpriced},
		{"aws.bedrock", "amazon.nova-pro-v2:0", unpriced},
		{"deepseek", "deepseek-chat-v9", unpriced},
		{"", "acme/gpt-4o", unpriced},
		{"ollama", "deepseek-r1", unpriced},
		{"litellm", "ollama_chat/gpt-oss-20b", unpriced},
		{"groq", "gpt-4o", unpriced},
		{"github_copilot", "gpt-4o", unpriced},
		{"openai", "whisper-1", unpriced},
		{"openai", "openai/", unpriced},
		{"", strings.Repeat("openai/", 1000) + "gpt-4o", unpriced},
	} {
		if got := inputRate(table, tc.provider, tc.model); got != tc.rate {
			t.Errorf("%q at %q has the input rate %v, want %v", tc.model, tc.provider, got, tc.rate)
		}
	}
}
