package architecture

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

var repository = os.DirFS("../..")

func TestEveryFileKeepsTheRules(t *testing.T) {
	names, err := productFiles(repository)
	if err != nil || len(names) == 0 {
		t.Fatalf("found %d files, error %v", len(names), err)
	}
	for _, name := range names {
		file, err := parseSource(name, read(t, name))
		if err != nil {
			t.Error(err)
			continue
		}
		if !within(file.pkg, topFolders...) {
			t.Errorf("%s is outside the layout", name)
		}
		for _, violation := range violations(file) {
			t.Errorf("%s %s", name, violation)
		}
	}
}

func TestOnlyTheDesignedFoldersAreAtTheTop(t *testing.T) {
	buildOutput := []string{"bin", "node_modules"}
	entries, err := fs.ReadDir(repository, ".")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() && !strings.HasPrefix(name, ".") && !slices.Contains(topFolders, name) && !slices.Contains(buildOutput, name) {
			t.Errorf("%s/ is not one of %v", name, topFolders)
		}
	}
}

func TestGoModAllowsGoInstall(t *testing.T) {
	goMod := string(read(t, "go.mod"))
	if hasReplace(goMod) {
		t.Error("go.mod has a replace directive")
	}
	if !slices.Contains(strings.Fields(goMod), module) {
		t.Errorf("go.mod does not declare %s, so the rules would not know the module's own imports", module)
	}
}

func read(t *testing.T, name string) []byte {
	t.Helper()
	content, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}
