package architecture

import (
	"fmt"
	"slices"
	"strings"
)

const module = "github.com/mcpd/mcpd"

var (
	topFolders = []string{"domain", "ports", "app", "adapters", "bootstrap", "migrations", "cmd", "test", "spec", "docs", "sdk", "deploy"}

	stores  = []string{"adapters/sqlstore", "adapters/clickhouse", "adapters/memory"}
	driving = []string{"adapters/httpapi", "adapters/cli", "adapters/otlp/grpcserver", "adapters/gatewayhttp", "adapters/portalhttp"}

	pureLibraries = []string{"github.com/go-json-experiment/json/jsontext", "golang.org/x/text", "cel.dev/cel-go", "github.com/santhosh-tekuri/jsonschema/v6"}

	standardIO = []string{
		"os", "net", "log", "database", "syscall", "plugin", "expvar",
		"io/fs", "io/ioutil", "path/filepath", "crypto/rand", "crypto/tls",
	}
	// standardParsers live under net, but only read and write text.
	standardParsers = []string{"net/netip", "net/url"}

	impureFunctions = []string{
		"time.Now", "time.Since", "time.Until", "time.Sleep", "time.After", "time.AfterFunc", "time.Tick",
		"time.NewTimer", "time.NewTicker", "time.LoadLocation", "fmt.Print", "fmt.Printf", "fmt.Println",
	}
)

// source is what the rules need to know about one non-test Go file.
type source struct {
	pkg     string   // its folder, from the module's root
	imports []string // import paths
	uses    []string // names from imported packages, as "time.Now"
}

// violations lists each rule that the file breaks.
func violations(file source) []string {
	var found []string
	for _, imported := range file.imports {
		if rule := brokenImportRule(file.pkg, imported); rule != "" {
			found = append(found, fmt.Sprintf("imports %s: %s", imported, rule))
		}
	}
	for _, name := range file.uses {
		if within(file.pkg, "domain") && slices.Contains(impureFunctions, name) {
			found = append(found, fmt.Sprintf("uses %s: domain has no clock or I/O; take it as an argument", name))
		}
	}
	return found
}

func brokenImportRule(pkg, imported string) string {
	if target, ok := strings.CutPrefix(imported, module+"/"); ok {
		return brokenLayerRule(pkg, target)
	}
	if host, _, _ := strings.Cut(imported, "/"); strings.Contains(host, ".") {
		return brokenLibraryRule(pkg, imported)
	}
	switch {
	case imported == "C":
		return "the module has no cgo"
	case within(pkg, "domain") && within(imported, standardIO...) && !within(imported, standardParsers...):
		return "domain does no I/O"
	}
	return ""
}

func brokenLayerRule(pkg, target string) string {
	switch layer := leading(pkg, 1); layer {
	case "domain":
		return unless(within(target, "domain"), "domain imports only domain")
	case "ports":
		return unless(within(target, "domain", "ports"), "ports import only domain")
	case "app":
		return unless(within(target, "domain", "ports", leading(pkg, 2)), "app imports only domain and ports, and reaches another module through a port")
	case "adapters":
		return brokenAdapterRule(pkg, target)
	case "bootstrap":
		return unless(!within(target, "test"), "the product does not import its tests")
	case "cmd":
		return unless(within(target, "bootstrap", "adapters/cli"), "cmd imports only bootstrap and adapters/cli")
	case "spec":
		return unless(within(target, "spec", "domain"), "spec imports only domain")
	case "test":
		return ""
	default:
		return unless(within(target, layer), layer+" imports no other part of the module")
	}
}

func brokenAdapterRule(pkg, target string) string {
	switch {
	case within(target, "app"):
		return unless(within(pkg, driving...), "only driving adapters import app")
	case within(target, stores...):
		return unless(leading(pkg, 2) == leading(target, 2), "only bootstrap chooses a store; use a port")
	default:
		return unless(within(target, "domain", "ports", "migrations", "spec", "adapters"), "adapters import only domain, ports, migrations, spec and other adapters")
	}
}

func brokenLibraryRule(pkg, library string) string {
	if within(library, "go.uber.org/fx", "go.uber.org/dig") {
		return unless(within(pkg, "bootstrap"), "only bootstrap imports fx")
	}
	switch layer := leading(pkg, 1); layer {
	case "domain":
		return unless(within(library, pureLibraries...), "domain imports only the listed pure libraries")
	case "app":
		return unless(within(library, "go.uber.org/zap"), "the only library of app is zap")
	case "ports", "cmd":
		return layer + " imports no library"
	default:
		return ""
	}
}

// within reports whether path is one of the roots or lies under one.
func within(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(path+"/", root+"/") })
}

func leading(path string, elements int) string {
	parts := strings.Split(path, "/")
	return strings.Join(parts[:min(elements, len(parts))], "/")
}

func unless(allowed bool, rule string) string {
	if allowed {
		return ""
	}
	return rule
}

// hasReplace reports whether a go.mod has a replace directive, which go install refuses.
func hasReplace(goMod string) bool {
	for line := range strings.Lines(goMod) {
		if words := strings.Fields(strings.ReplaceAll(line, "(", " ")); len(words) > 0 && words[0] == "replace" {
			return true
		}
	}
	return false
}
