package ports

import (
	"context"

	"github.com/mcpd/mcpd/domain/prompt"
)

// Model is a language model that the operator has chosen.
type Model interface {
	Name() string
	// Ask returns the text of its reply. An error quotes neither that nor the prompt, and is fault.Unavailable if a later try may succeed.
	Ask(ctx context.Context, p prompt.Prompt) (string, error)
}
