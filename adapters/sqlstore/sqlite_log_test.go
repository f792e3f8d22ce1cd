package sqlstore_test

import (
	"crypto/rand"
	"encoding/hex"
	"os"
	"testing"
	"time"

	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestALongLogIsEmptiedOnceWritesStop(t *testing.T) {
	t.Parallel()
	path, noise := newPath(t), make([]byte, 5<<20)
	_, _ = rand.Read(noise)
	store, text := openStore(t, path), hex.EncodeToString(noise)
	fx.Write(t, store, shop, fx.Span(1, 1, fx.Input(value.String(text))))

	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		log, err := os.Stat(path + "-wal")
		if fx.NoError(t, err); log.Size() == 0 {
			break
		}
		if time.Now().After(deadline) {
			t.Fatalf("the log still has %d bytes", log.Size())
		}
	}
	fx.Write(t, store, shop, fx.Span(1, 2, fx.Input(value.String("later"))))
	fx.Equal(t, "sizes", fx.Map(inputs(t, store), func(input string) int { return len(input) }), []int{len(text), len("later")})
}
