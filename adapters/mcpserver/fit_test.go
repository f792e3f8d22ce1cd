package mcpserver

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func randomRows(random *rand.Rand, count int) (rows []row) {
	for i := range count {
		r := row{"id": encode(fmt.Sprint(i))}
		for field := range random.IntN(35) {
			piece := []string{"a", "é", `"`, `\`, "\x01", "😀"}[random.IntN(6)]
			r[fmt.Sprint("field_", field)] = encode([]string{strings.Repeat(piece, random.IntN(1<<random.IntN(13)))})
		}
		rows = append(rows, r)
	}
	return rows
}

func TestAPageIsBoundedAndKeepsEveryItem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		served := response{Items: randomRows(random, 1+random.IntN(maxItems))}
		shown, _ := showPage(served, nil)
		text := encode(shown)
		var page response
		if err := json.Unmarshal(text, &page); err != nil || len(text) > maxAnswerBytes || !utf8.Valid(text) || len(page.Items) != len(served.Items) {
			t.Fatalf("%d of %d items in %d bytes, error %v", len(page.Items), len(served.Items), len(text), err)
		}
		for i, item := range page.Items {
			if item.text("id") != fmt.Sprint(i) {
				t.Fatalf("item %d has the id %s", i, item["id"])
			}
		}
		if cut := strings.Contains(string(encode(page.Items)), "cut"); cut != (shown["left_out"] != nil) {
			t.Fatalf("cut: %v, and it says %v", cut, shown["left_out"])
		}
	}
}

func TestOnlyLongValuesAreCut(t *testing.T) {
	r := row{"name": encode("short"), "none": encode(nil), "zero": encode(0), "input": encode(strings.Repeat("x", 1000))}
	text, cut := r.fit(200)
	want := `{"input":"` + strings.Repeat("x", 132) + `… [cut: 869 more bytes]","name":"short","zero":0}`
	if !cut || string(text) != want {
		t.Errorf("got %s", text)
	}
}
