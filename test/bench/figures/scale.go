package main

import (
	"fmt"
	"path/filepath"
)

func measureScale(scratch string) {
	startMcpd(filepath.Join(scratch, "data")).measureAtSizes("SQLite", *stored, 10**stored)
}

func measureServerScale(scratch string) {
	for _, d := range databases {
		d.start(filepath.Join(scratch, "data")).measureAtSizes(d.name, *stored, 3**stored)
	}
}

// measureAtSizes grows the store of one daemon, which runs throughout, so that its peak would show a leak.
func (s *server) measureAtSizes(name string, sizes ...int) {
	defer s.stopAndRemove()
	const probe = 100_000
	held, seeds := 0, 0
	seed := func() string {
		seeds++
		return fmt.Sprint("-seed=", seeds)
	}
	var first loadReport
	for i, size := range sizes {
		filled := s.load(seed(), fmt.Sprint("-spans=", max(size-held, probe)), "-window="+month.String(), "-settle", "-timeout=2h")
		if i == 0 {
			first = filled // its words, user and trace are asked for at every size
		}
		fmt.Printf("\n%s with %d spans: filled at %.0f spans per CPU-second, %.0f bytes a span\n", name, held+int(filled.Acked), filled.PerCPU, filled.Disk)
		fmt.Printf("the daemon's own memory: %d MiB, and its peak so far %d MiB\n", s.memoryMiB("RssAnon"), s.memoryMiB("VmHWM"))
		s.measureQueries(first)
		further := make([]loadReport, *rounds)
		for round := range further {
			further[round] = s.load(seed(), fmt.Sprint("-spans=", probe), "-settle")
		}
		fmt.Printf("further ingest: %.0f spans per CPU-second, %.0f a second\n", medianOf(further, perCPU), medianOf(further, func(r loadReport) float64 { return r.PerSecond }))
		s.measureBusyReads(first, seed())
		s.measureErasure()
		fmt.Printf("its peak after these: %d MiB\n", s.memoryMiB("VmHWM"))
		held += int(filled.Acked) + *rounds*probe + busySpans
	}
}
