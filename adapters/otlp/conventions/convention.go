package conventions

import (
	"strings"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// conventions lists every convention. Where two fill one slot, the earlier wins. A framework's
// own labels come before the GenAI ones, which it often derives from them with less care.
var conventions = []*convention{
	&explicit, &mastra, &langfuse, &vercel, &openInference, &openLLMetry, &mlflow, &genkit, &langSmith,
	&genAI, &openTelemetry, &liteLLM, &openLIT, &pydanticAI,
}

// convention is what one library writes. A span often mixes several.
type convention struct {
	keys     []key    // where two fill one slot, the earlier wins
	lists    []key    // prefixes of indexed attributes, such as "gen_ai.prompt." for gen_ai.prompt.0.role
	metadata []string // prefixes of attributes that are the application's metadata

	// These run before and after the slots are read, for a span that has any of the keys.
	before, after func(*reading)
}

// key assigns an attribute to a slot.
type key struct {
	name    string
	slot    slot
	form    form
	convert func(value.Value) value.Value // reshapes the decoded value; nil from it means not understood
	types   func(string) signal.SpanType  // for the kind slot: "" for a label that decides nothing
	keep    bool                          // the slot takes only part of what the attribute says
}

// form says what a string attribute holds.
type form uint8

const (
	plain      form = iota
	structured      // text, or a JSON object or list
	encoded         // JSON, even for text and numbers
)

// slot is one fact about a span.
type slot int

// The first slots are the correlation fields.
const (
	environment    = slot(signal.Environment)
	serviceName    = slot(signal.ServiceName)
	serviceVersion = slot(signal.ServiceVersion)
	sessionID      = slot(signal.SessionID)
	userID         = slot(signal.UserID)
	release        = slot(signal.Release)
)

const (
	kind = iota + slot(signal.FieldCount)
	requestType
	requestUser
	requestParameters
	requestModel
	responseModel
	embeddingModel
	responseID
	provider
	toolName
	instructions

	explicitInput
	inputMessages
	indexedInput
	toolInput
	anyInput
	explicitOutput
	outputMessages
	indexedOutput
	toolOutput
	anyOutput
	indexedTexts
	indexedDocuments

	inputTokens
	outputTokens
	cacheReadTokens
	cacheWriteTokens
	reasoningTokens
	totalTokens
	usageReport
	cost
	firstTokenMillis
	firstTokenSeconds
	firstTokenTime

	level
	errorType
	errorMessage
	errorStack
	tagList
	metadataObject
	marker // only shows that its convention is present
	slotCount
)

// rule is a key with its place among all conventions.
type rule struct {
	key
	rank       int
	isList     bool
	convention *convention
}

var (
	rulesByName      = make(map[string]*rule)
	listRules        []*rule
	metadataPrefixes []string
)

func init() {
	for _, c := range conventions {
		for _, k := range c.keys {
			rulesByName[k.name] = &rule{key: k, rank: len(rulesByName), convention: c}
		}
		for _, k := range c.lists {
			listRules = append(listRules, &rule{key: k, rank: len(listRules), isList: true, convention: c})
		}
		metadataPrefixes = append(metadataPrefixes, c.metadata...)
	}
}

func ruleFor(name string) *rule {
	if found := rulesByName[name]; found != nil {
		return found
	}
	for _, list := range listRules {
		if rest, ok := strings.CutPrefix(name, list.name); ok && isIndexedPath(rest) {
			return list
		}
	}
	return nil
}

// labels makes a key's types from a table of lower-case labels.
func labels(table map[string]signal.SpanType) func(string) signal.SpanType {
	return func(label string) signal.SpanType { return table[strings.ToLower(label)] }
}
