package secrets_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/adapters/secrets"
)

func TestResolve(t *testing.T) {
	file := func(text string) string {
		path := filepath.Join(t.TempDir(), "secret")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return "file:" + path
	}
	for setting, want := range map[string]string{
		"": "", "plain": "plain", "profile:x": "profile:x", file("k\n"): "k", file("\uFEFF k\r\n"): "k", file("file:k"): "file:k",
	} {
		if got, err := secrets.Resolve(setting); got != want || err != nil {
			t.Errorf("%q gives %q and %v, want %q", setting, got, err, want)
		}
	}
	for _, setting := range []string{file(""), file(" \n"), file("k") + ".missing", "file:" + t.TempDir()} {
		if got, err := secrets.Resolve(setting); got != "" || err == nil || !strings.Contains(err.Error(), strings.TrimPrefix(setting, "file:")) {
			t.Errorf("%q gives %q and %v, want an error that names the file", setting, got, err)
		}
	}
}
