package e2e

import (
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// refusedStart runs a daemon that must not start, and returns what it said.
func refusedStart(t *testing.T, dir string, env []string, flags ...string) string {
	t.Helper()
	ended := run(t, dir, env, append([]string{"--listen=127.0.0.1:0", "--grpc-listen=off"}, flags...)...)
	if ended.status < 1 || strings.Count(ended.stderr, "\n") != 1 || strings.Contains(ended.stderr, privateText) {
		t.Errorf("want a failure in one line that quotes no secret, got status %d:\n%s", ended.status, ended.stderr)
	}
	return ended.stderr
}

func wantOnlyFiles(t *testing.T, dir string, names ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	must(t, err)
	if len(entries) != len(names) {
		t.Errorf("the folder holds %v, want %v", entries, names)
	}
}

// configuredAs is what `mcpd config` prints, with single spaces between its columns.
func configuredAs(t *testing.T, dir string, env []string, flags ...string) string {
	t.Helper()
	ended := run(t, dir, env, append([]string{"config"}, flags...)...).wantExit(t, 0)
	return regexp.MustCompile(` +`).ReplaceAllString(ended.stdout, " ")
}

func TestABadSettingStopsStartUpAndIsNamed(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ flag, variable, file, says string }{
		{flag: "--sampel-rate=1", says: "--sampel-rate"},
		{flag: "--redact-kye=" + privateText, says: "--redact-kye"},
		{flag: "sevre", says: "sevre"},
		{flag: "--sample-rate=2", says: "--sample-rate"},
		{flag: "--sample-rate=NaN", says: "--sample-rate"},
		{flag: "--ingest-limit=-1", says: "--ingest-limit"},
		{flag: "--max-body=lots", says: "--max-body"},
		{flag: "--listen=4318", says: "--listen"},
		{flag: "--grpc-listen=no", says: "--grpc-listen"},
		{flag: "--project=", says: "--project"},
		{flag: "--log-level=loud", says: "--log-level"},
		{flag: "--redact-values=emails", says: "emails"},
		{flag: "--redact-key=file:missing", says: "--redact-key"},
		{flag: "--prices=missing.json", says: "missing.json"},
		{flag: "--config=missing.json", says: "missing.json"},
		{variable: "MCPD_SAMPLE_RATE=half", says: "MCPD_SAMPLE_RATE"},
		{variable: "MCPD_NO_REDACT=maybe", says: "MCPD_NO_REDACT"},
		{variable: "MCPD_REDACT_KEY=", says: "MCPD_REDACT_KEY"},
		{file: `{"sample_rat": 1}`, says: `unknown key "sample_rat"; did you mean "sample_rate"?`},
		{file: `{"Sample-Rate": 1}`, says: `"sample_rate"`},
		{file: `{"projects": {"a": {"read_key": ["` + privateText + `"]}}}`, says: "projects.a.read_key"},
		{file: `{"redact_rules": [{"contain": ["a"]}]}`, says: "redact_rules[0].contain"},
		{file: `{"redact_rules": [{"contains": ["a"], "mode": "hide"}]}`, says: "mode"},
		{file: `{"project": "a", "project": "b"}`, says: "twice"},
		{file: `{"sample_rate": "half"}`, says: "sample_rate must be a number"},
		{file: `{"sample_rate": "half"}`, flag: "--sample-rate=1", says: "sample_rate must be a number"},
		{file: `{"projects": {"a": {"sample_rate": 2}}}`, says: "projects.a.sample_rate"},
		{file: `{"projects": {"a": {"sample_rate": "half"}}}`, says: "projects.a.sample_rate"},
		{file: `{"read_keys": "` + privateText + `"}`, says: "read_keys must be a list"},
		{file: `{"redact_values": ["email", 1]}`, says: "redact_values[1] must be a string"},
		{file: `{"redact_key": ""}`, says: "redact_key"},
		{file: `{"redact_key": null}`, says: "redact_key"},
		{file: `{"max_body": "lots"}`, says: "max_body"},
		{file: "{\r\n\"redact_key\": \"" + privateText + "\",\r\n}", says: "line "},
		{file: "{\n\n\"project\": ", says: "line 3"},
		{file: `[]`, says: "one JSON object"},
	} {
		t.Run(c.flag+c.variable+c.file, func(t *testing.T) {
			t.Parallel()
			dir, flags := t.TempDir(), strings.Fields(c.flag)
			if c.file != "" {
				flags = append(flags, "--config=mcpd.json")
			}
			writeFile(t, dir, "mcpd.json", c.file)
			wantText(t, refusedStart(t, dir, strings.Fields(c.variable), flags...), c.says)
			wantOnlyFiles(t, dir, "mcpd.json")
		})
	}
}

func TestAMisspeltVariableIsWarnedOfWithoutItsValue(t *testing.T) {
	t.Parallel()
	env := []string{"MCPD_REDACT_KYE=" + privateText, "MCPD_SERVICE_HOST=set-by-kubernetes"}
	for _, said := range []string{configuredAs(t, t.TempDir(), env), startIn(t, t.TempDir(), env).log()} {
		wantText(t, said, "MCPD_REDACT_KYE is not a setting")
		if strings.Contains(said, privateText) || strings.Contains(said, "MCPD_SERVICE_HOST") {
			t.Errorf("too much is said:\n%s", said)
		}
	}
}

func TestAFlagBeatsAVariableWhichBeatsTheFile(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	// As an editor on Windows saves it.
	writeFile(t, dir, "mcpd.json", "\uFEFF{\r\n\"project\": \"file\",\r\n\"sample_rate\": 0.25, \"max_body\": \"1MiB\",\r\n\"redact_values\": [\"iban\"]\r\n}\r\n")
	env := []string{"MCPD_CONFIG=mcpd.json", "MCPD_PROJECT=variable", "MCPD_SAMPLE_RATE=0.5", "MCPD_REDACT_VALUES=card,iban"}
	flags := []string{"--project=flag", "--sample-rate=1", "--redact-values=email", "--redact-values=secrets"}

	wantText(t, configuredAs(t, dir, nil, "--config=mcpd.json"), "project file\n", "sample rate 0.25\n", "detectors iban\n", "max body 1 MiB\n")
	wantText(t, configuredAs(t, dir, env), "project variable\n", "sample rate 0.5\n", "detectors card, iban\n", "max body 1 MiB\n")
	wantText(t, configuredAs(t, dir, env, flags...), "project flag\n", "sample rate 1\n", "detectors email, secrets\n", "max body 1 MiB\n")

	d := startIn(t, dir, env, flags...)
	d.ingest(object{"spans": []any{span(1, 1, nil)}})
	wantValues(t, d.get("/traces"), object{"items.0.project": "flag"})
}

func TestConfigShowsTheDefaultsAndNoSecretAndOpensNoStore(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	wantText(t, configuredAs(t, dir, nil), "listen 127.0.0.1:4318\n", "grpc listen 127.0.0.1:4317\n", "./mcpd.db", "32 MiB", "set --redact-key")
	said := configuredAs(t, dir, nil, "--redact-key="+privateText, "--redact-key-previous=old-"+privateText, "--read-key=read-"+privateText)
	if strings.Contains(said, privateText) || strings.Contains(said, "set --redact-key") {
		t.Errorf("a secret is shown, or the key was not taken:\n%s", said)
	}
	wantOnlyFiles(t, dir)
}

func TestDataThatIsNotADatabaseIsLeftAsItIs(t *testing.T) {
	t.Parallel()
	for _, text := range []string{privateText, strings.Repeat(privateText, 1000)} {
		dir := t.TempDir()
		path := writeFile(t, dir, "notes.txt", text)
		wantText(t, refusedStart(t, dir, nil, "--data=notes.txt"), "--data", "notes.txt is not a SQLite database")
		if after, err := os.ReadFile(path); err != nil || string(after) != text {
			t.Errorf("the file was changed, error %v", err)
		}
		wantOnlyFiles(t, dir, "notes.txt")
	}
}

func TestDataThatCannotBeWrittenIsNamed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "locked"), 0o500))
	writeFile(t, dir, "plain", "")
	paths := []string{"locked", "missing/mcpd.db", "plain/mcpd.db"}
	if os.Geteuid() != 0 { // root writes anywhere
		paths = append(paths, "locked/mcpd.db")
	}
	for _, path := range paths {
		wantText(t, refusedStart(t, dir, nil, "--data", path), "--data", "cannot write", path)
	}
	wantOnlyFiles(t, dir, "locked", "plain")
}

func TestAPortInUseIsNamedAndLeavesNoFile(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer taken.Close()
	for _, flag := range []string{"--listen", "--grpc-listen"} {
		dir := t.TempDir()
		wantText(t, refusedStart(t, dir, nil, flag, taken.Addr().String()), flag, taken.Addr().String(), "in use")
		wantOnlyFiles(t, dir)
	}
}
