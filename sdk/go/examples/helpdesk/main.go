// An agent that searches, calls a model, uses tools and streams its answer. The model is a stand-in.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"strings"

	mcpd "github.com/mcpd/mcpd/sdk/go"
)

type object = map[string]any

var searchPolicies = mcpd.Wrap(mcpd.Retrieval, "search_policies", func(context.Context, object) ([]object, error) {
	return []object{{"id": "shipping", "text": "Parcels take three days."}}, nil
})

var findOrder = mcpd.Wrap(mcpd.Tool, "find_order", func(ctx context.Context, _ object) (object, error) {
	mcpd.Log(ctx, slog.LevelInfo, "order found", object{"warehouse": "north"})
	return object{"eta": "Tuesday"}, nil
}, mcpd.Fields{CapturePayloads: new(true)}) // whole even with MCPD_CAPTURE_PAYLOADS=false

func reply(ctx context.Context, prompt string) string {
	_, call := mcpd.ModelCall(ctx, "reply", mcpd.Fields{Model: "gpt-4o-mini", Provider: "openai", Input: object{"prompt": prompt}})
	defer call.End(nil, nil)
	var answer strings.Builder
	for _, piece := range []string{"It arrives ", "in two days."} {
		call.Chunk(piece)
		answer.WriteString(piece)
	}
	call.Set(mcpd.Fields{Usage: mcpd.Usage{InputTokens: 180, OutputTokens: 6, CachedInputTokens: 64}})
	return answer.String()
}

type request struct {
	Question string `json:"question"`
}

func helpdesk(ctx context.Context, r request) (string, error) {
	if _, err := searchPolicies(ctx, object{"query": "delivery times"}); err != nil {
		return "", err
	}
	_, call := mcpd.ModelCall(ctx, "plan", mcpd.Fields{Model: "gpt-4o", Provider: "openai", Input: []object{{"role": "user", "content": r.Question}}})
	call.Set(mcpd.Fields{Usage: mcpd.Usage{InputTokens: 120, OutputTokens: 5}})
	call.End("Look the order up.", nil)
	if _, err := findOrder(ctx, object{"order": "A-1042"}); err != nil {
		return "", err
	}
	_, tracking := mcpd.Tool(ctx, "track_parcel", mcpd.Fields{Input: object{"parcel": "P-77"}})
	tracking.End(nil, errors.New("the carrier did not answer"))
	answer := reply(ctx, r.Question)
	mcpd.AddScore(ctx, mcpd.Score{Name: "resolved", Value: 1, Reason: "gave a date"})
	mcpd.AddFeedback(ctx, mcpd.Feedback{Name: "thumbs", Value: true, Comment: "Quick!"})
	return answer, nil
}

func main() {
	if err := mcpd.Init(mcpd.Settings{ServiceName: "helpdesk", Environment: "example"}); err != nil {
		log.Fatal(err)
	}
	defer mcpd.Shutdown(context.Background())

	ctx := mcpd.Correlate(context.Background(), mcpd.Correlation{UserID: "ann@example.com", SessionID: "chat-7"})
	recorded := mcpd.Wrap(mcpd.Agent, "helpdesk", helpdesk, mcpd.Fields{Tags: []string{"support"}, Metadata: object{"plan": "pro"}})
	answer, err := recorded(ctx, request{"Where is my jacket?"})
	if err != nil {
		log.Print(err)
	}
	fmt.Println(answer)
}
