package architecture

import (
	"strings"
	"testing"
)

func TestImportRules(t *testing.T) {
	// "./" stands for the module's path.
	for pkg, tc := range map[string]struct{ allowed, forbidden string }{
		"domain/signal": {
			"io bytes time net/netip ./domain/value golang.org/x/text/width github.com/go-json-experiment/json/jsontext",
			"os os/exec net net/http io/fs log log/slog database/sql crypto/rand C ./ports ./app/ingest ./adapters/otlp ./bootstrap " +
				"go.uber.org/zap github.com/go-json-experiment/json golang.org/x/textual",
		},
		"ports": {
			"context io ./domain/signal",
			"./app/query ./adapters/memory ./bootstrap ./spec go.uber.org/zap",
		},
		"app/ingest": {
			"context ./domain/signal ./ports ./app/ingest/queue go.uber.org/zap go.uber.org/zap/zapcore",
			"./app/query ./app/ingestion ./adapters/otlp ./bootstrap ./migrations go.uber.org/fx golang.org/x/sync/errgroup",
		},
		"adapters/httpapi": {
			"net/http ./domain/signal ./ports ./app/ingest ./spec ./adapters/otlp github.com/gofiber/fiber/v2",
			"./adapters/sqlstore ./adapters/sqlstore/sqlite ./adapters/clickhouse ./adapters/memory ./bootstrap ./cmd/mcpd ./test/contract go.uber.org/fx",
		},
		"adapters/cli":             {"./app/query", "./bootstrap ./adapters/sqlstore go.uber.org/fx/fxevent"},
		"adapters/otlp/grpcserver": {"./app/ingest ./adapters/otlp", "./adapters/memory"},
		"adapters/otlp":            {"./domain/signal", "./app/ingest"},
		"adapters/sqlstore":        {"./migrations ./adapters/sqlstore/codec", "./adapters/memory ./app/query C"},
		"adapters/sqlstore/sqlite": {"./adapters/sqlstore ./adapters/sqlstore/codec", "./adapters/clickhouse"},
		"adapters/clickhouse":      {"./ports", "./adapters/sqlstore"},
		"bootstrap":                {"./app/ingest ./adapters/sqlstore go.uber.org/fx", "./test/contract"},
		"cmd/mcpd":                 {"os ./bootstrap ./adapters/cli", "./domain/signal ./app/query ./adapters/httpapi go.uber.org/fx go.uber.org/zap"},
		"migrations":               {"embed", "./adapters/sqlstore"},
		"test/contract":            {"testing ./ports ./adapters/memory", "go.uber.org/fx"},
	} {
		t.Run(pkg, func(t *testing.T) {
			for want, imports := range []string{tc.allowed, tc.forbidden} {
				for imported := range strings.FieldsSeq(strings.ReplaceAll(imports, "./", module+"/")) {
					if got := violations(source{pkg: pkg, imports: []string{imported}}); len(got) != want {
						t.Errorf("%s gives %q, want %d violations", imported, got, want)
					}
				}
			}
		})
	}
}

func TestClockRule(t *testing.T) {
	for name, tc := range map[string]struct {
		pkg, code string
		want      int
	}{
		"called in domain":     {"domain/run", `import "time"; var t = time.Now()`, 1},
		"passed as a value":    {"domain/run", `import "time"; var now = time.Now`, 1},
		"under another name":   {"domain/run", `import clock "time"; var d = clock.Since(t)`, 1},
		"with a dot import":    {"domain/run", `import . "time"; var t = Now()`, 1},
		"a field called Now":   {"domain/run", `import "time"; var t time.Time = uc.Now()`, 0},
		"only in a comment":    {"domain/run", `import "time"; var t time.Time // time.Now()`, 0},
		"called in an adapter": {"adapters/cli", `import "time"; var t = time.Now()`, 0},
	} {
		t.Run(name, func(t *testing.T) {
			file, err := parseSource(tc.pkg+"/file.go", []byte("package p; "+tc.code))
			if err != nil {
				t.Fatal(err)
			}
			if got := violations(file); len(got) != tc.want {
				t.Errorf("got %q, want %d violations", got, tc.want)
			}
		})
	}
}

func TestReplaceRule(t *testing.T) {
	for goMod, want := range map[string]bool{
		"module m\nreplace a => ../a\n":                    true,
		"module m\nreplace(\n\ta => ../a\n)\n":             true,
		"module m\n// replace a => ../a\nrequire b v1.0.0": false,
	} {
		if got := hasReplace(goMod); got != want {
			t.Errorf("hasReplace(%q) = %v", goMod, got)
		}
	}
}
