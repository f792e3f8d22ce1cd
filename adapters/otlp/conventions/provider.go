package conventions

import "strings"

// providerAliases gives the GenAI conventions' name for a provider, and "" for what is only a framework.
var providerAliases = map[string]string{
	"langchain": "", "llamaindex": "",
	"google": "gcp.gemini", "googleai": "gcp.gemini", "gemini": "gcp.gemini", "google_genai": "gcp.gemini", "google.generative-ai": "gcp.gemini",
	"vertexai": "gcp.vertex_ai", "vertex_ai": "gcp.vertex_ai", "google_vertexai": "gcp.vertex_ai", "google.vertex": "gcp.vertex_ai",
	"aws": "aws.bedrock", "bedrock": "aws.bedrock", "amazon-bedrock": "aws.bedrock", "amazon_bedrock": "aws.bedrock",
	"azure": "azure.ai.openai", "azure_openai": "azure.ai.openai", "azure-openai": "azure.ai.openai", "az.ai.openai": "azure.ai.openai",
	"mistral": "mistral_ai", "mistralai": "mistral_ai", "xai": "x_ai",
}

// providerAPIs are the endings by which some senders tell a provider's APIs apart.
var providerAPIs = []string{".chat", ".responses", ".messages", ".completion", ".completions", ".embedding", ".embeddings", ".image"}

func providerNamed(given string) string {
	name := strings.ToLower(strings.TrimSpace(given))
	for _, api := range providerAPIs {
		name = strings.TrimSuffix(name, api)
	}
	if alias, ok := providerAliases[name]; ok {
		return alias
	}
	return name
}
