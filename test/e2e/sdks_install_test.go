package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// sdkProgram gives the command of one of an installed SDK's programs: an example, or the worker named "exercised".
type sdkProgram func(name string) []string

// sdkPackages builds each SDK's package once, and installs it outside the checkout.
var sdkPackages = map[string]struct {
	needs     string // under sdk/, from `sdk/check install`
	installed func() (sdkProgram, error)
}{
	"python":     {"../.tools/python", installOnce("python", installWheel)},
	"typescript": {"typescript/node_modules", installOnce("typescript", installTarball)},
	"go":         {"go", installOnce("go", installModule)},
}

// eachSDK runs a subtest for each language, and waits for them.
func eachSDK(t *testing.T, test func(t *testing.T, language string, program sdkProgram)) {
	var tests sync.WaitGroup
	for language, p := range sdkPackages {
		tests.Go(func() {
			t.Run(language, func(t *testing.T) {
				if _, err := os.Stat(filepath.Join("../../sdk", p.needs)); err != nil {
					t.Skip("its tools are missing; run sdk/check install")
				}
				program, err := p.installed()
				must(t, err)
				test(t, language, program)
			})
		})
	}
	tests.Wait()
}

// installation is a new project in dir that takes a package from source. After a step fails, the others do nothing.
type installation struct {
	source, dir string
	err         error
}

func installOnce(language string, install func(*installation) sdkProgram) func() (sdkProgram, error) {
	return sync.OnceValues(func() (sdkProgram, error) {
		i := &installation{dir: filepath.Join(filepath.Dir(binary), "sdk-"+language)}
		i.source, i.err = filepath.Abs("../../sdk/" + language)
		i.copy("examples", ".")
		program := install(i)
		return program, i.err
	})
}

func (i *installation) copy(from, to string) {
	if i.err == nil {
		i.err = os.CopyFS(filepath.Join(i.dir, to), os.DirFS(filepath.Join(i.source, from)))
	}
}

func (i *installation) run(name string, args ...string) {
	if i.err != nil {
		return
	}
	c := exec.Command(name, args...)
	c.Dir = i.dir
	if output, err := c.CombinedOutput(); err != nil {
		i.err = fmt.Errorf("%s: %w\n%s", c, err, output)
	}
}

func installWheel(i *installation) sdkProgram {
	python := filepath.Join(i.source, "../../.tools/python/bin/python")
	offline := []string{"--no-index", "--no-cache-dir", "--disable-pip-version-check"}
	i.run(python, append([]string{"-m", "pip", "wheel", "--no-deps", "--no-build-isolation", i.source}, offline...)...)
	i.run(python, "-m", "venv", "--system-site-packages", "--without-pip", "venv") // OpenTelemetry comes from the tools
	i.run("venv/bin/python", append([]string{"-m", "pip", "install", "--find-links=.", "mcpd-sdk"}, offline...)...)
	i.run("cp", i.source+"/tests/exercised_worker.py", "exercised.py")
	return func(name string) []string {
		return []string{i.dir + "/venv/bin/python", filepath.Join(i.dir, strings.ReplaceAll(name, "-", "_")+".py")}
	}
}

func installTarball(i *installation) sdkProgram {
	i.run("sh", "-c", `echo '{"type": "module"}' >package.json && npm install --prefer-offline --no-audit --no-fund "./$(npm pack --silent "$0")"`, i.source)
	i.run("cp", i.source+"/test/exercised-worker.ts", "exercised.ts")
	i.run("sh", "-c", `"$0/.bin/tsc" --strict --skipLibCheck --module nodenext --target es2022 --lib es2023 --typeRoots "$0/@types" --types node *.ts`, i.source+"/node_modules")
	return func(name string) []string { return []string{"node", filepath.Join(i.dir, name+".js")} }
}

func installModule(i *installation) sdkProgram {
	i.copy("internal/exercised", "exercised")
	i.copy(".", "_module")
	i.run("go", "mod", "init", "example.com/agent")
	i.run("go", "mod", "edit", "-replace", "github.com/mcpd/mcpd/sdk/go=./_module")
	i.run("go", "mod", "tidy")
	i.run("go", "build", "-o", "bin/", "./...")
	return func(name string) []string { return []string{filepath.Join(i.dir, "bin", name)} }
}

// command is a program that sends to the endpoint, with these variables and no others.
func (p sdkProgram) command(t *testing.T, name, endpoint string, env ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 3*patience)
	t.Cleanup(cancel)
	words := p(name)
	c := exec.CommandContext(ctx, words[0], words[1:]...)
	c.Dir, c.Env, c.WaitDelay = t.TempDir(), append(env, "MCPD_ENDPOINT="+endpoint), time.Second
	return c
}

// run returns what a program that must succeed has printed, warnings included.
func (p sdkProgram) run(t *testing.T, name, endpoint string, env ...string) string {
	t.Helper()
	output, err := p.command(t, name, endpoint, env...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", name, err, output)
	}
	return string(output)
}
