package keyfiles_test

import (
	"os"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/keyfiles"
	"github.com/mcpd/mcpd/domain/identity"
)

func BenchmarkSign(b *testing.B) {
	dir, earlier := keyfiles.Dir(b.TempDir()), time.Now().Add(-time.Minute)
	_, err := dir.Init(nil, false, earlier)
	if err == nil {
		err = os.Chtimes(dir.Path("signing.jwks"), earlier, earlier) // or it is read for each token
	}
	signer, signerErr := dir.Signer("https://gateway.test", false, time.Now)
	for err == nil && signerErr == nil && b.Loop() {
		_, err = signer.Sign(identity.Grant{System: "jira", Use: identity.UseCall, User: identity.User{Sub: "ada", Client: "agent"}, Tool: "search"})
	}
	if err != nil || signerErr != nil {
		b.Fatal(err, signerErr)
	}
}
