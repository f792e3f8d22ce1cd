package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// measureUI has Chromium open each page of a store that holds a month of traces.
func measureUI(scratch string) {
	s := startMcpd(filepath.Join(scratch, "data"))
	defer s.stop()
	s.load(fmt.Sprint("-spans=", *stored), "-window="+month.String(), "-settle")
	browser := exec.Command("npm", "run", "--silent", "--prefix", "../../adapters/web", "measure", s.url)
	browser.Stdout, browser.Stderr = os.Stdout, os.Stderr
	check(browser.Run())
}
