package e2e

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/credentials/insecure"
)

// describedAccess runs `mcpd config`, which opens no port whatever the flags say.
func describedAccess(t *testing.T, flags ...string) string {
	t.Helper()
	return run(t, t.TempDir(), nil, append([]string{"config"}, flags...)...).wantExit(t, 0).stdout
}

func TestConfigSaysWhoHoldsEachScope(t *testing.T) {
	t.Parallel()
	authLine := regexp.MustCompile(`(?m)^( *\w+ auth  .*|project \S+)$`)
	projects := configFile(t, object{"read_keys": []string{"r"}, "projects": object{
		"acme": object{"admin_keys": []string{"a"}, "ingest_keys": []string{"i"}}, "same": object{"read_keys": []string{"s"}},
	}})
	for flags, want := range map[string][]string{
		"": {"ingest auth  open", "read auth  open", "write auth  open", "admin auth  open", "execute auth  open", "worker auth  open"},
		"--read-key=r": {
			"ingest auth  open", "read auth  key required", "write auth  open", "admin auth  key required (read keys)",
			"execute auth  key required (read keys)", "worker auth  key required (read keys)",
		},
		"--ingest-key=i --worker-key=w": {
			"ingest auth  key required", "read auth  open", "write auth  key required (ingest keys)", "admin auth  open",
			"execute auth  key required (ingest keys)", "worker auth  key required",
		},
		"--config=" + projects: {
			"ingest auth  key required (no key here holds it)", "read auth  key required", "write auth  key required (no key here holds it)",
			"admin auth  key required (read keys)", "execute auth  key required (read keys)", "worker auth  key required (read keys)",
			"project acme", "  ingest auth  key required", "  write auth  key required (ingest keys)", "  admin auth  key required",
			"  execute auth  key required (ingest keys, admin keys)", "  worker auth  key required (ingest keys, admin keys)",
			"project same",
		},
	} {
		if got := authLine.FindAllString(describedAccess(t, strings.Fields(flags)...), -1); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", flags, got, want)
		}
	}
}

func TestEachOpenSurfaceBeyondLoopbackIsWarnedOf(t *testing.T) {
	t.Parallel()
	warning := regexp.MustCompile(`(?m)^warning: (\w+) is open: .* close it with (.*)$`)
	warned := func(flags ...string) (scopes, remedies []string) {
		for _, found := range warning.FindAllStringSubmatch(describedAccess(t, flags...), -1) {
			scopes, remedies = append(scopes, found[1]), append(remedies, found[2])
		}
		return scopes, remedies
	}
	const all = "ingest read write admin execute worker"
	for flags, want := range map[string]string{
		"":                                        "",
		"--listen=localhost:1":                    "",
		"--listen=[::1]:1":                        "",
		"--listen=:1":                             all,
		"--listen=[::]:1 --grpc-listen=off":       all,
		"--grpc-listen=0.0.0.0:1":                 "ingest",
		"--listen=0.0.0.0:1 --read-key=r":         "ingest write",
		"--listen=0.0.0.0:1 --ingest-key=i":       "read admin",
		"--listen=:1 --read-key=r --ingest-key=i": "",
	} {
		if got, _ := warned(strings.Fields(flags)...); strings.Join(got, " ") != want {
			t.Errorf("%q warns of %q, want %q", flags, got, want)
		}
	}

	// A warning names exactly the flags that make it go away.
	scopes, remedies := warned("--listen=:1")
	for given := range scopeActivities {
		flag := "--" + given + "-key"
		left, _ := warned("--listen=:1", flag+"=k")
		for i, scope := range scopes {
			if strings.Contains(remedies[i], flag) == slices.Contains(left, scope) {
				t.Errorf("%s is to be closed with %s, and %s leaves open %q", scope, remedies[i], flag, left)
			}
		}
	}
}

func TestDoubtfulProxySettingsAreWarnedOf(t *testing.T) {
	t.Parallel()
	for flag, want := range map[string]string{
		"--trusted-identity-header=X-Person": "warning: --trusted-identity-header does nothing without --trusted-proxy-cidr",
		"--trusted-proxy-cidr=0.0.0.0/0":     "warning: --trusted-proxy-cidr 0.0.0.0/0 trusts every address",
	} {
		if got := describedAccess(t, flag); !strings.Contains(got, want) {
			t.Errorf("%s:\n%s", flag, got)
		}
	}
}

func TestBadAccessSettingsAreNamedAndShowNoKey(t *testing.T) {
	t.Parallel()
	const key = "plantedkey"
	file := func(text string) string { return writeFile(t, t.TempDir(), "file", text) }
	for flag, want := range map[string]string{
		"--read-key=":                                                                "--read-key",
		"--read-key=" + key + ", ":                                                   "--read-key: a key cannot be empty",
		"--admin-key=file:" + file(" \n"):                                            "--admin-key",
		"--admin-key=file:" + file(key) + ".missing":                                 "--admin-key",
		"--read-key=file:" + file("# production\n"+key):                              "--read-key: line 1 looks like a comment",
		"--config=" + file(`{"read_keys": "`+key+`"}`):                               "read_keys",
		"--config=" + file(`{"read_keys": [`+key+`]}`):                               "line 1",
		"--config=" + file(`{"read_keys": ["`+key+`" 1]}`):                           "line 1",
		"--config=" + file(`{"read_key": ["`+key+`"]}`):                              `did you mean "read_keys"`,
		"--config=" + file(`{"read_keys": [{"name": "ops"}]}`):                       "a key cannot be empty",
		"--config=" + file(`{"read_keys": [{"name": "ops", "token": "`+key+`"}]}`):   `unknown key "read_keys[0].token"`,
		"--config=" + file(`{"read_keys": [{"name": "`+key+`", "key": "`+key+`"}]}`): "name cannot be the key",
		"--config=" + file(`{"projects": {"acme": {"read_keys": [""]}}}`):            "projects.acme.read_keys",
		"--read-key=file:" + file("\xff\xfek\x00\r\x00\n\x00"):                       "not UTF-16",
		"--trusted-proxy-cidr=10.0.0.1":                                              "--trusted-proxy-cidr",
		"--trusted-identity-header=Authorization":                                    "--trusted-identity-header",
		"--trusted-identity-header=proxy-authorization":                              "--trusted-identity-header",
		"--trusted-identity-header=X-Person:":                                        "--trusted-identity-header",
		"--allow-origin=tools.example":                                               "--allow-origin",
		"--allow-origin=https://tools.example/page":                                  "--allow-origin",
		"--allow-origin=https://*.example":                                           "--allow-origin",
	} {
		if got := run(t, t.TempDir(), nil, "config", flag); got.status == 0 || !strings.Contains(got.stderr, want) || strings.Contains(got.stdout+got.stderr, key) {
			t.Errorf("%s: status %d, %q, want an error with %q", flag, got.status, got.stderr, want)
		}
	}
}

func TestKeysComeFromFilesAndVariablesAndMayHaveNames(t *testing.T) {
	t.Parallel()
	file := func(text string) string { return "file:" + writeFile(t, t.TempDir(), "keys", text) }
	readers := file("old\r\n\r\nnew\r\n")
	config := configFile(t, object{"read_keys": []any{"bare", object{"name": "support", "key": readers}}, "ingest_keys": []string{"overridden"}})
	d := startIn(t, t.TempDir(), []string{"MCPD_INGEST_KEY=" + file("sender\n")}, "--config", config, "--admin-key", file("#admin"))

	d.ingest(accessSample(1).batch(), keyHeader("sender")...)
	d.call("POST", "/v1/ingest", object{}, keyHeader("overridden")...).wantDenial(401, refusalUnknownKey)
	d.call("GET", "/v1/api/spans", nil, keyHeader(readers)...).wantDenial(401, refusalUnknownKey)
	for key, name := range map[string]string{"bare": "", "old": "support", "new": "support"} {
		d.get("/spans", keyHeader(key)...)
		if row := d.list("/audit", keyHeader("#admin")...)[0]; row["key_name"] != name || row["principal"] != keyPrincipal(key) {
			t.Errorf("the key %s is recorded as %v", key, row)
		}
	}
	if got := run(t, t.TempDir(), nil, "audit", "verify", "--endpoint", d.url, "--api-key", file("#admin\n")); got.status != 0 {
		t.Errorf("--api-key from a file: %+v", got)
	}
}

func TestNoKeyIsWrittenOrShownAnywhere(t *testing.T) {
	t.Parallel()
	config := configFile(t, tenantConfig())
	flags := []string{"--config", config, "--log-level=debug", "--redact-key", tenantKey("redaction", "secret")}
	d := start(t, flags...)
	d.storeSample("acme", 1)
	shown := []byte(describedAccess(t, flags...))
	exports := d.sampleExports(insecure.NewCredentials())
	forbidden := []string{"plantedkey"}
	for _, op := range accessOperations(t) {
		body, mediaType := accessSample(1).body(t, op)
		for _, key := range []string{tenantKey("acme", op.Scope), tenantKey("beta", op.Scope), tenantKey("no", "such")} {
			for _, carrier := range keyCarriers(key) {
				forbidden = append(forbidden, strings.TrimPrefix(carrier[1], "Basic "))
				got := d.call(op.Method, accessSample(1).address(op, map[string]string{"project": "acme"}), body, append(carrier, "Content-Type", mediaType)...)
				shown = append(shown, got.body...)
				if op.Scope != "ingest" {
					continue
				}
				if err := exports["/spans"](append(carrier, "x-mcpd-project", "acme")...); err != nil {
					shown = append(shown, err.Error()...)
				}
			}
		}
	}
	for _, path := range []string{"/v1/api/spans?api_key=", "/v1/api/spans?limit=", "/nowhere?key="} {
		shown = append(shown, d.call("GET", path+tenantKey("acme", "read"), nil, tenantHeader("acme", "read")...).body...)
	}
	shown = append(shown, d.call("GET", "/v1/api/spans", nil, append(tenantHeader("acme", "read"), "X-Long", strings.Repeat("x", 40<<10))...).want(413).body...)
	refused := run(t, t.TempDir(), nil, "audit", "verify", "--endpoint", d.url, "--api-key", tenantKey("acme", "read"))
	shown = append(shown, refused.stdout+refused.stderr...)

	alterFile(t, d.dir, "mcpd.audit.db", "CREATE TRIGGER broken BEFORE INSERT ON audit BEGIN SELECT RAISE(ABORT, 'failing'); END")
	d.get("/spans", tenantHeader("acme", "read")...)
	d.reloadWith(config, `{"read_keys": ["`+tenantKey("top", "read")+`"`, reloadRefused)

	var probes []byte
	for _, path := range []string{"/metrics", "/healthz", "/readyz"} {
		probes = append(probes, d.call("GET", path, nil).want(200).body...)
	}
	if bytes.Contains(probes, []byte("acme")) {
		t.Error("a route that needs no key names a project")
	}
	written := d.written()
	if !bytes.Contains(written, []byte(keyPrincipal(tenantKey("acme", "read")))) {
		t.Fatal("the search does not reach the audit log")
	}
	for where, content := range map[string][]byte{"the daemon's files": written, "an answer": shown, "a probe": probes} {
		for _, secret := range slices.Compact(slices.Sorted(slices.Values(forbidden))) {
			if at := bytes.Index(content, []byte(secret)); at >= 0 {
				t.Errorf("a key is in %s: %.100q", where, content[max(0, at-40):])
			}
		}
	}
}

func TestAStrayArgumentAfterASecretIsNotShown(t *testing.T) {
	t.Parallel()
	for _, args := range []string{
		"config --read-key a plantedkey", "config --redact-key-previous=a, plantedkey", "config --forward-header X-Key: plantedkey",
		"config --postgres-url postgres://ann:two plantedkey@db/mcpd", "config --runs-postgres-url=postgres://ann:two plantedkey@db/mcpd",
	} {
		if got := run(t, t.TempDir(), nil, strings.Fields(args)...).wantExit(t, 2, "unexpected argument after --"); strings.Contains(got.stderr, "plantedkey") {
			t.Errorf("%s: %s", args, got.stderr)
		}
	}
	run(t, t.TempDir(), nil, "config", "--read-key=a", "--project", "b", "stray").wantExit(t, 2, "unexpected argument stray")
}
