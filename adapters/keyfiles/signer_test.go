package keyfiles_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/mcpd/mcpd/adapters/keyfiles"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func initialised(t *testing.T) keyfiles.Dir {
	dir := keyfiles.Dir(t.TempDir() + "/gw")
	_, err := dir.Init(nil, false, time.Now())
	fx.NoError(t, err)
	return dir
}

func publishedIDs(t *testing.T, dir keyfiles.Dir, at time.Time) []string {
	signer, err := dir.Signer("https://gateway.test", false, func() time.Time { return at })
	fx.NoError(t, err)
	text, err := signer.PublicKeys()
	fx.NoError(t, err)
	var set jose.JSONWebKeySet
	fx.NoError(t, json.Unmarshal(text, &set))
	return fx.Map(set.Keys, func(key jose.JSONWebKey) string { return key.KeyID })
}

func TestInitReplacesNothingButThePairsOnRenewal(t *testing.T) {
	dir := initialised(t)
	for name, mode := range map[string]fs.FileMode{".": 0o700, "ca.key": 0o600, "master.key": 0o600, "signing.jwks": 0o600} {
		info, err := os.Stat(dir.Path(name))
		fx.NoError(t, err)
		fx.Equal(t, name, info.Mode().Perm(), mode)
	}
	written, err := dir.Init(nil, false, time.Now())
	fx.Equal(t, "a second time", []any{len(written), err}, []any{0, nil})
	written, err = dir.Init([]string{"gateway.internal"}, true, time.Now())
	fx.Equal(t, "renewed", []any{len(written), strings.Count(strings.Join(written, " "), "mcp-"), err}, []any{8, 8, nil})
	config, err := dir.TLS("mcp-gateway")
	fx.NoError(t, err)
	fx.NoError(t, config.Certificates[0].Leaf.VerifyHostname("gateway.internal"))
}

func TestARetiredKeyStaysPublishedForAnHour(t *testing.T) {
	dir, now := initialised(t), time.Now()
	before := publishedIDs(t, dir, now)
	signing, err := dir.RotateKey(now)
	fx.NoError(t, err)
	during := publishedIDs(t, dir, now.Add(time.Hour))
	fx.Equal(t, "the next key signs, and the old one comes last", []string{signing, during[0], during[2]}, []string{before[1], before[1], before[0]})
	fx.Equal(t, "afterwards", publishedIDs(t, dir, now.Add(time.Hour+time.Second)), during[:2])
}

func TestATestKeySignsOnlyInTheDevelopmentProfile(t *testing.T) {
	dir := initialised(t)
	text, err := os.ReadFile(dir.Path("signing.jwks"))
	fx.NoError(t, err)
	fx.NoError(t, os.WriteFile(dir.Path("signing.jwks"), bytes.Replace(text, []byte(`"kid":"`), []byte(`"kid":"test-`), 1), 0o600))
	for _, admitted := range []bool{true, false} {
		_, err := dir.Signer("https://gateway.test", admitted, time.Now)
		fx.Equal(t, "it starts", err == nil, admitted)
	}
}
