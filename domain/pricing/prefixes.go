package pricing

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// wrappers say how a model was reached, not who sells it.
	wrappers = []string{"models", "litellm", "litellmproxy", "converse", "invoke", "responses"}

	bedrockARN     = regexp.MustCompile(`^arn:aws[a-z-]*:bedrock:[^/]*:(?:foundation-model|inference-profile)/`)
	vertexResource = regexp.MustCompile(`^(?:projects/[^/]+/locations/[^/]+/)?publishers/[^/]+/models/`)

	// bedrockID is the shape of "amazon.nova-pro" and "us.anthropic.claude…".
	bedrockID = regexp.MustCompile(`^[a-z-]+\.[a-z]`)
)

// cutPrefix takes one known prefix off a model's name and gives the provider that it names, if any.
// An unknown prefix stays: "acme/gpt-4o" may be anybody's model.
func (c catalog) cutPrefix(model string) (provider, rest string, ok bool) {
	if arn := bedrockARN.FindString(model); arn != "" {
		return bedrock, model[len(arn):], true
	}
	if resource := vertexResource.FindString(model); resource != "" {
		return "google", model[len(resource):], true
	}
	end := strings.IndexAny(model, "/:")
	if end < 0 {
		return "", "", false
	}
	head, rest := squashed(model[:end]), model[end+1:]
	if slices.Contains(wrappers, head) {
		return "", rest, true
	}
	provider, ok = c.providerCalled(head)
	return provider, rest, ok
}

// withoutPrefixes lists the name, then what is left as each prefix comes off.
func (c catalog) withoutPrefixes(model string) []string {
	var names []string
	for ok := true; ok; _, model, ok = c.cutPrefix(model) {
		names = append(names, model)
	}
	return names
}

// sellerInName recognises the hosts whose own model names say who they are.
func sellerInName(model string) (provider string, ok bool) {
	switch {
	case strings.HasPrefix(model, "accounts/fireworks/"):
		return "fireworks", true
	case strings.HasPrefix(model, "@cf/"):
		return "cloudflare", true
	case strings.HasPrefix(model, "databricks-"), strings.HasPrefix(model, "system.ai."):
		return "databricks", true
	case bedrockID.MatchString(model):
		return bedrock, true
	}
	return "", false
}
