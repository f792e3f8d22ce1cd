package main

import (
	"fmt"
	"path/filepath"
)

// contender is a server whose ingest is measured.
type contender struct {
	name  string
	start func(dir string) *server
}

var (
	baseline = contender{"Baseline", startBaseline}
	embedded = contender{"mcpd on SQLite", func(dir string) *server { return startMcpd(dir) }}
)

func measureIngest(scratch string) { compareIngest(scratch, baseline, embedded) }

func measureAllIngest(scratch string) {
	all := []contender{baseline, embedded}
	for _, d := range databases {
		all = append(all, contender{"mcpd on " + d.name, d.start})
	}
	drawPlot(compareIngest(scratch, append(all, contender{"Jaeger", startJaeger}, contender{"MLflow", startMLflow})...))
}

// compareIngest states each server against the first.
func compareIngest(scratch string, contenders ...contender) []speed {
	starts, speeds := make([]func() *server, len(contenders)), make([]speed, len(contenders))
	for i, c := range contenders {
		starts[i], speeds[i].Name = func() *server { return c.start(filepath.Join(scratch, "data")) }, c.name
	}
	disk := func(r loadReport) float64 { return r.Disk }
	for way, spread := range []string{"-spread=1", "-spread=4"} {
		reports := inTurn(*rounds, []string{"-settle", spread}, starts...)
		for i, runs := range reports {
			speeds[i].Rates[way] = medianOf(runs, perCPU)
			fmt.Printf("%s %-18s %6.0f spans per CPU-second (%.2f times), %6.0f a second, %4.0f bytes a span (%.3f), peak %.0f MiB\n", spread, speeds[i].Name,
				medianOf(runs, perCPU), medianOf(runs, perCPU)/medianOf(reports[0], perCPU), medianOf(runs, func(r loadReport) float64 { return r.PerSecond }),
				medianOf(runs, disk), medianOf(runs, disk)/medianOf(reports[0], disk), medianOf(runs, func(r loadReport) float64 { return r.PeakMiB }))
		}
	}
	return speeds
}
