// Steps puts a workflow engine, mcpd or Temporal, through one measurement, and prints the figure.
package main

import (
	"flag"
	"fmt"
	"log"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

var (
	engineName = flag.String("engine", "mcpd", "mcpd or temporal")
	address    = flag.String("address", "", "its host and port")
	measure    = flag.String("measure", "rate", "rate (steps a second) or gap (ms); of mcpd also claim (ms), map (items a second) or sleep (starts a second)")
	size       = flag.Int("n", 1000, "how many runs, claims or items")
)

const (
	stepsInARun  = 3
	runsInFlight = 64
)

// job is each step's input and output. The work is to count the step.
type job struct{ Run, Step int }

// engine runs three-step workflows, with a worker in this process.
type engine interface {
	start(run int)
	// confirm panics unless every run has come to its end with the right output.
	confirm(runs int)
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *address == "" {
		log.Fatal("-address is needed")
	}
	switch *measure {
	case "rate":
		took, _ := drive(runsInFlight)
		fmt.Println(float64(*size*stepsInARun) / took.Seconds())
	case "gap":
		_, gaps := drive(1)
		fmt.Println(medianMillis(gaps))
	case "claim":
		fmt.Println(medianMillis(timeClaims(*size)))
	case "map":
		fmt.Println(float64(*size) / timeMap(*size).Seconds())
	case "sleep":
		fmt.Println(float64(*size) / startSleepers(*size).Seconds())
	default:
		log.Fatalf("no measurement %q", *measure)
	}
}

// drive keeps some runs in flight. It returns the time until the last step, and each time from a step's end to the next one's start.
func drive(inFlight int) (took time.Duration, gaps []time.Duration) {
	var mu sync.Mutex
	ended, finished := make([]time.Time, *size), make([]chan struct{}, *size)
	for run := range finished {
		finished[run] = make(chan struct{}, 1)
	}
	connect := map[string]func(func(job) job) engine{"mcpd": connectMcpd, "temporal": connectTemporal}[*engineName]
	e := connect(func(j job) job {
		mu.Lock()
		defer mu.Unlock()
		if j.Step > 0 {
			gaps = append(gaps, time.Since(ended[j.Run]))
		}
		if j.Step++; j.Step == stepsInARun {
			finished[j.Run] <- struct{}{}
		}
		ended[j.Run] = time.Now()
		return j
	})
	took = each(*size, inFlight, func(run int) {
		e.start(run)
		<-finished[run]
	})
	e.confirm(*size)
	return took, gaps
}

// each times n pieces of work, some at once.
func each(n, atOnce int, work func(i int)) time.Duration {
	var next atomic.Int64
	var working sync.WaitGroup
	began := time.Now()
	for range atOnce {
		working.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	working.Wait()
	return time.Since(began)
}

func medianMillis(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
