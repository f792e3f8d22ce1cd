package pricing

import (
	"slices"
	"strings"
	"unicode"
)

const bedrock = "aws"

var (
	// makers sell their own models, so a bare name has their list price.
	makers = []string{
		"openai", "anthropic", "google", "xai", "mistral", "deepseek", "cohere", "moonshotai",
		"zhipuai", "zai", "minimax", "meta", "voyageai", "perplexity", "typesafe",
	}
	// relays are named for calls to others: the first two by every client of a compatible endpoint.
	relays = []string{"openai", "anthropic", "openrouter"}
	// selfHosted servers have no list price.
	selfHosted = []string{"ollama", "vllm", "lmstudio", "llamacpp", "sglang"}
)

// aliases are the squashed words by which senders name a provider. Hosts come before makers,
// because "azure.ai.openai" and "anthropic_bedrock" are billed by the host.
var aliases = []struct {
	id    string
	words []string
}{
	{"ollama", []string{"ollama", "ollamachat"}},
	{"vllm", []string{"vllm", "hostedvllm"}},
	{"lmstudio", []string{"lmstudio"}},
	{"llamacpp", []string{"llamacpp"}},
	{"sglang", []string{"sglang"}},
	{"openrouter", []string{"openrouter"}},
	{"azure", []string{"azure", "azureai", "azureopenai", "az"}},
	{bedrock, []string{"aws", "bedrock", "bedrockconverse", "amazon", "amazonbedrock"}},
	{"google", []string{"google", "gcp", "gemini", "vertex", "vertexai", "vertexaibeta", "googleai", "googlegenai", "googlegla", "googlevertex", "googlevertexai"}},
	{"githubcopilot", []string{"copilot"}},
	{"cloudflare", []string{"cloudflare", "workersai"}},
	{"databricks", []string{"databricks"}},
	{"fireworks", []string{"fireworks", "fireworksai"}},
	{"together", []string{"together", "togetherai"}},
	{"groq", []string{"groq", "chatgroq"}},
	{"cerebras", []string{"cerebras"}},
	{"anthropic", []string{"anthropic"}},
	{"cohere", []string{"cohere", "coherechat"}},
	{"deepseek", []string{"deepseek"}},
	{"minimax", []string{"minimax"}},
	{"mistral", []string{"mistral", "mistralai"}},
	{"moonshotai", []string{"moonshot"}},
	{"perplexity", []string{"perplexity"}},
	{"voyageai", []string{"voyage"}},
	{"xai", []string{"xai", "grok"}},
	{"zhipuai", []string{"zhipu"}},
	{"openai", []string{"openai"}},
}

// providerID reads a provider as a sender spells it. One that is not known is only squashed.
func (c catalog) providerID(sent string) string {
	whole := squashed(sent)
	if id, ok := c.providerCalled(whole); ok {
		return id
	}
	parts := words(sent)
	mentioned := func(word string) bool {
		const distinctive = 5 // shorter words, like "xai", turn up inside others
		return slices.Contains(parts, word) || (len(word) >= distinctive && strings.Contains(whole, word))
	}
	for _, alias := range aliases {
		if slices.ContainsFunc(alias.words, mentioned) {
			return alias.id
		}
	}
	for _, part := range parts {
		if c.lists[part] != nil {
			return part
		}
	}
	return whole
}

// providerCalled finds the provider that has exactly this squashed name.
func (c catalog) providerCalled(word string) (id string, ok bool) {
	if c.lists[word] != nil {
		return word, true
	}
	for _, alias := range aliases {
		if slices.Contains(alias.words, word) {
			return alias.id, true
		}
	}
	return "", false
}

// squashed makes one word of "x_ai", "x-ai" and "xAI".
func squashed(name string) string { return strings.Join(words(name), "") }

func words(name string) []string {
	return strings.FieldsFunc(folded(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func folded(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
