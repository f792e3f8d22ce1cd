package sqlstore_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/adapters/sqlstore"
	"github.com/mcpd/mcpd/domain/audit"
	"github.com/mcpd/mcpd/domain/fault"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestFilesAreReadableByTheirOwnerAlone(t *testing.T) {
	path := newPath(t)
	fx.Write(t, openStore(t, path), shop, fx.Span(1, 1))
	_, err := openAuditLog(t, sqlstore.AuditPath(path)).AppendAudit(t.Context(), shop, audit.Entry{At: fx.At(0)})
	fx.NoError(t, err)
	for _, name := range []string{"mcpd.db", "mcpd.db-wal", "mcpd.db-shm", "mcpd.audit.db", "mcpd.audit.db-wal", "mcpd.audit.db-shm"} {
		info, err := os.Stat(filepath.Join(filepath.Dir(path), name))
		fx.NoError(t, err)
		fx.Equal(t, "mode of "+name, info.Mode().Perm(), 0o600)
	}
}

func TestAReopenedStoreGoesOnWhereItStopped(t *testing.T) {
	for _, name := range []string{"mcpd.db", "my data.db", "what?mode=memory", "a#b.db", "100%25.db", "東京"} {
		t.Run(name, func(t *testing.T) {
			folder, long := t.TempDir(), strings.Repeat("kept ", 40)
			store := openStore(t, filepath.Join(folder, name))
			fx.Write(t, store, shop, fx.Span(1, 1, fx.Saying(long)))
			fx.NoError(t, store.Close())
			files, err := os.ReadDir(folder)
			fx.NoError(t, err)
			fx.Equal(t, "files once closed", fx.Map(files, os.DirEntry.Name), []string{name})

			store = openStore(t, filepath.Join(folder, name))
			fx.Write(t, store, shop, fx.Span(1, 2, fx.Saying(long)))
			fx.Equal(t, "inputs", inputs(t, store), []string{long, long})
		})
	}
}

func TestAFileThatIsNotOursIsRefusedAndLeftAsItIs(t *testing.T) {
	database := func(script string) func(*testing.T, string) {
		return func(t *testing.T, path string) { execute(t, path, script) }
	}
	for name, tc := range map[string]struct {
		create  func(t *testing.T, path string)
		message string
	}{
		"a newer format": {func(t *testing.T, path string) {
			fx.NoError(t, openStore(t, path).Close())
			execute(t, path, "INSERT INTO migrations VALUES ('signals', 999)")
		}, "upgrade mcpd"},
		"the audit log":                 {func(t *testing.T, path string) { fx.NoError(t, openAuditLog(t, path).Close()) }, "other data"},
		"another program's":             {database("CREATE TABLE notes (text); INSERT INTO notes VALUES ('mine')"), "other data"},
		"another's with its own log":    {database("PRAGMA journal_mode = WAL; CREATE TABLE notes (text)"), "other data"},
		"another's that has migrations": {database("CREATE TABLE migrations (version); INSERT INTO migrations VALUES (1)"), "other data"},
		"not a database": {func(t *testing.T, path string) {
			fx.NoError(t, os.WriteFile(path, []byte("a shopping list\n"), 0o600))
		}, "not a SQLite database"},
	} {
		t.Run(name, func(t *testing.T) {
			path := newPath(t)
			tc.create(t, path)
			before, err := os.ReadFile(path)
			fx.NoError(t, err)
			if _, err := sqlstore.Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), tc.message) || !strings.Contains(err.Error(), path) {
				t.Errorf("error %v, want the path and %q", err, tc.message)
			}
			if after, err := os.ReadFile(path); err != nil || !bytes.Equal(before, after) {
				t.Errorf("the file changed (error %v)", err)
			}
			files, err := os.ReadDir(filepath.Dir(path))
			fx.NoError(t, err)
			fx.Equal(t, "files", fx.Map(files, os.DirEntry.Name), []string{"mcpd.db"})
		})
	}
}

func TestAMissingFolderIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "mcpd.db")
	if _, err := sqlstore.Open(t.Context(), path); !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), path) {
		t.Errorf("error %v", err)
	}
}

func TestAClosedStoreIsUnavailable(t *testing.T) {
	store := openStore(t, newPath(t))
	fx.NoError(t, store.Close())
	if err := fx.TryWrite(t.Context(), store, shop, fx.Span(1, 1)); !fault.Is(err, fault.Unavailable) {
		t.Errorf("Write: error %v, want unavailable", err)
	}
	if store.Ping(t.Context()) == nil {
		t.Error("Ping succeeded")
	}
}
