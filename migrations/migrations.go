// Package migrations embeds the numbered SQL that builds each schema, one
// folder for each schema and dialect. A released migration is never edited.
package migrations

import (
	"embed"
	"fmt"
	"io/fs"
)

//go:embed */*/*.sql
var files embed.FS

// Scripts returns a schema's migrations in order: the first brings an empty store to version 1.
func Scripts(schema, dialect string) ([]string, error) {
	names, err := fs.Glob(files, schema+"/"+dialect+"/*.sql")
	if err != nil || len(names) == 0 {
		return nil, fmt.Errorf("no migrations for %s on %s", schema, dialect)
	}
	scripts := make([]string, len(names))
	for i, name := range names {
		script, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		scripts[i] = string(script)
	}
	return scripts, nil
}

// TooNew is the error for a store whose format is later than the last one known.
func TooNew(stored, known int) error {
	return fmt.Errorf("a newer mcpd wrote it (format %d; this one reads up to %d); upgrade mcpd", stored, known)
}
