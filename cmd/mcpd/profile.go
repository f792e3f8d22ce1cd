//go:build profile

package main

import (
	"bytes"
	"crypto/rand"
	"log"
	"os"
	"path/filepath"
	"runtime/pprof"
	"time"
)

// This build, which test/bench/profile makes, writes CPU profiles to a folder. Each is short, so that an exit loses little.
func init() {
	go func() {
		for {
			var profile bytes.Buffer
			if err := pprof.StartCPUProfile(&profile); err != nil {
				log.Fatal(err)
			}
			time.Sleep(2 * time.Second)
			pprof.StopCPUProfile()
			if err := os.WriteFile(filepath.Join(os.Getenv("CPU_PROFILES"), rand.Text()), profile.Bytes(), 0o600); err != nil {
				log.Fatal(err)
			}
		}
	}()
}
