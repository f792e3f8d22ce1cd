// Package prices builds the price table from the embedded list and the operator's --prices file.
package prices

import (
	"fmt"
	"os"

	"github.com/mcpd/mcpd/domain/pricing"
)

// Load returns the built-in prices, with those of operatorFile before them. "" means no file.
func Load(operatorFile string) (*pricing.Table, error) {
	var overrides []pricing.Override
	if operatorFile != "" {
		content, err := os.ReadFile(operatorFile)
		if err != nil {
			return nil, fmt.Errorf("read prices file: %w", err)
		}
		if overrides, err = parseOverrides(content); err != nil {
			return nil, fmt.Errorf("prices file %s: %w", operatorFile, err)
		}
	}
	providers, err := builtIn()
	if err != nil {
		return nil, fmt.Errorf("built-in prices: %w", err)
	}
	return pricing.NewTable(providers, overrides), nil
}

// Source names the package that the built-in prices come from, its version, and the day
// (YYYY-MM-DD) on which that version was published.
func Source() (name, version, date string) { return sourceName, sourceVersion, sourceDate }
