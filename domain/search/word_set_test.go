package search_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/search"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func distinct(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }

// One set serves all texts, so that what it remembers of one must not hide a word of another.
func TestAWordSetHoldsJustTheWordsOfItsText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "Z", "09", "az", "AZ", "abcdefg", " ", " ", "é", "東", "\xff", "—"}
	var set search.WordSet
	for range 5000 {
		var text strings.Builder
		for range random.IntN(30) {
			if c := byte(random.IntN(1024) / 4); random.IntN(4) == 0 && c != '\\' {
				text.WriteByte(c)
			} else {
				text.WriteString(pieces[random.IntN(len(pieces))])
			}
		}
		set.Add(text.String())
		fx.Equal(t, text.String(), distinct(strings.Fields(set.Take())), distinct(search.Words(text.String())))
	}
}

func TestAWordSetDropsRepeatsOnlyUntilItIsTaken(t *testing.T) {
	var set search.WordSet
	for gap := range 600 {
		set.Add("again Again, AGAIN")
		fx.Equal(t, "words", set.Take(), "again ")
		for range gap {
			set.Take()
		}
	}
}
