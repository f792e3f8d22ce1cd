// Figures measures what docs/performance.md states. test/bench/run builds and starts it.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"time"
)

var (
	binaries = flag.String("bin", "bin", "the folder that holds mcpd, load and baseline")
	stored   = flag.Int("stored", 1_000_000, "how many spans the parts named store and ui work on, and scale and server-scale begin with")
	plotFile = flag.String("plot", "../../docs/images/ingest.svg", "where the part named compare draws its result")
	rounds   = flag.Int("rounds", 3, "how often each server takes the load when their ingest is compared")
)

var parts = []struct {
	name string
	run  func(scratch string)
}{
	{"ingest", measureIngest}, {"start", measureStart}, {"growth", measureGrowth}, {"keys", measureKeys}, {"store", measureStore},
	{"compare", measureAllIngest}, {"scale", measureScale}, {"server-scale", measureServerScale},
	{"ui", measureUI},
	{"sdks", measureSDKs},
	{"runs", measureRuns},
	{"quality", measureQuality},
	{"gateway", measureGateway},
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	var names []string
	for _, part := range parts {
		names = append(names, part.name)
	}
	for _, asked := range flag.Args() {
		if !slices.Contains(names, asked) {
			log.Fatalf("no part %q; there are: %s", asked, strings.Join(names, ", "))
		}
	}
	defer stopAll()
	for _, part := range parts {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), part.name) {
			fmt.Printf("\n== %s\n", part.name)
			runInScratch(part.run)
		}
	}
}

func runInScratch(run func(scratch string)) {
	scratch := must(os.MkdirTemp("", "mcpd-bench-"))
	defer os.RemoveAll(scratch)
	run(scratch)
}

// must panics, so that deferred clean-up still runs.
func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func percentile[T float64 | time.Duration](values []T, share float64) T {
	return slices.Sorted(slices.Values(values))[int(share*float64(len(values)-1)+0.5)]
}

func medianOf[T any](items []T, pick func(T) float64) float64 {
	values := make([]float64, len(items))
	for i, item := range items {
		values[i] = pick(item)
	}
	return percentile(values, 0.5)
}

func millis(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }
