package mcpd

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"
	"time"
)

type base struct{ ID, Shadowed int }

type node struct {
	Shadowed string
	base
	Next   *node  `json:"next,omitempty"`
	Secret string `json:"-"`
	hidden int
}

type panicky struct{}

func (panicky) MarshalJSON() ([]byte, error) { panic("no") }

func TestAnyValueBecomesJSON(t *testing.T) {
	loop, shared, ring := &node{}, []int{1}, object{}
	loop.Next, ring["self"] = loop, ring
	for want, value := range map[string]any{
		`{"ID":1,"Shadowed":"outer"}`:                node{Shadowed: "outer", base: base{1, 2}, Secret: "s", hidden: 3},
		`{"ID":0,"Shadowed":"","next":"[circular]"}`: loop,
		`{"self":"[circular]"}`:                      ring,
		`[[1],[1],null]`:                             [][]int{shared, shared, nil},
		`["NaN","-Infinity",0.1]`:                    []any{math.NaN(), math.Inf(-1), float32(0.1)},
		`["[chan int]","[func()]","[mcpd.panicky]"]`: []any{make(chan int), func() {}, panicky{}},
		`["text","/w==","no"]`:                       []any{[]byte("text"), []byte{255}, errors.New("no")},
		`{"7":"1970-01-01T00:00:00Z"}`:               map[int]time.Time{7: time.Unix(0, 0).UTC()},
		`[9007199254740993,{"n":1e999},12]`:          []any{9007199254740993, json.RawMessage(`{"n": 1e999}`), json.Number("12")},
	} {
		equal(t, string(toJSON(value)), want)
	}
}

func TestHugeAndDeepValuesAreCutToValidJSON(t *testing.T) {
	var wide, deep any
	for range 50 {
		wide = []any{wide, wide}
	}
	for range 50_000 {
		deep = []any{deep}
	}
	long := strings.Repeat("é", 5<<20)
	for name, value := range (object{"long": long, "raw": json.RawMessage(marshal(object{"a": long})), "wide": wide, "deep": deep}) {
		if text := toJSON(value); !json.Valid(text) || !strings.Contains(string(text), cut) || len(text) > 5<<20 {
			t.Errorf("%s: %d bytes: %.50s", name, len(text), text)
		}
	}
}
