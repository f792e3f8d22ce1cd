// Notes prints made-up aspect notes and their planted topics as JSON, for the benchmark.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"os"

	"github.com/mcpd/mcpd/test/topics"
)

func main() {
	n := flag.Int("n", 10_000, "how many")
	flag.Parse()
	texts, planted := topics.Notes("shop", 1, *n)
	if err := json.NewEncoder(os.Stdout).Encode(map[string]any{"texts": texts, "planted": planted}); err != nil {
		log.Fatal(err)
	}
}
