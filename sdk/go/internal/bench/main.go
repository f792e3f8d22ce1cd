// Bench measures recording. With no argument it prints what a span costs; with a number, what so many take of memory.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	mcpd "github.com/mcpd/mcpd/sdk/go"
)

const spansInBurst = 400

var (
	input = []map[string]string{
		{"role": "system", "content": strings.Repeat("Be brief. ", 60)},
		{"role": "user", "content": strings.Repeat("Where is it? ", 30)},
	}
	output = strings.Repeat("On its way. ", 20)
)

// burst returns the microseconds that each span took.
func burst(ctx context.Context) float64 {
	start := time.Now()
	for range spansInBurst {
		_, call := mcpd.ModelCall(ctx, "chat", mcpd.Fields{Model: "gpt-4o", Input: input})
		call.Set(mcpd.Fields{Usage: mcpd.Usage{InputTokens: 250, OutputTokens: 60}})
		call.End(output, nil)
	}
	return time.Since(start).Seconds() * 1e6 / spansInBurst
}

func main() {
	check(mcpd.Init(mcpd.Settings{}))
	bursts, flood := 50, len(os.Args) > 1
	if flood {
		spans, err := strconv.Atoi(os.Args[1])
		check(err)
		bursts = spans / spansInBurst
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	defer cancel()
	ctx = mcpd.Correlate(ctx, mcpd.Correlation{UserID: "ann", SessionID: "chat-7"})
	waits := make([]float64, bursts)
	for i := range waits {
		if waits[i] = burst(ctx); !flood {
			mcpd.Flush(ctx)
		}
	}
	slices.Sort(waits)
	stats := mcpd.Stats()
	check(json.NewEncoder(os.Stdout).Encode(map[string]any{
		"caller": waits[bursts/2], "sent": stats.Sent, "dropped": stats.Dropped, "queued": stats.Queued,
	}))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
