package shelf_test

import (
	"testing"

	"github.com/mcpd/mcpd/adapters/memory"
	"github.com/mcpd/mcpd/adapters/shelf"
	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/fault"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestACallerIsToldOfADamagedDocument(t *testing.T) {
	store, acme := &memory.Store{}, fx.Project("acme")
	_, err := store.PutDocuments(t.Context(), acme, []document.Document{{Key: dataset.Dataset{ID: "d"}.Key(), Body: []byte(`{"name": "cut o`)}})
	fx.NoError(t, err)
	_, err = shelf.Of[dataset.Dataset]{Store: store}.Get(t.Context(), acme, "d")
	fx.Equal(t, "what is shown", fault.From(err).Message, "the store is damaged; restore it from a backup")
}
