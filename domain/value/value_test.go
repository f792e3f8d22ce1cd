package value_test

import (
	"math"
	"slices"
	"testing"

	"github.com/mcpd/mcpd/domain/value"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestFloat(t *testing.T) {
	for want, f := range map[string]float64{
		`0`: 0, `1.5`: 1.5, `0.000001`: 1e-6, `1e-07`: 1e-7, `100000000000000000000`: 1e20, `1e+21`: 1e21,
		`"NaN"`: math.NaN(), `"Infinity"`: math.Inf(1), `"-Infinity"`: math.Inf(-1),
	} {
		fx.Equal(t, "JSON", string(value.Append(nil, value.Float(f))), want)
		if back, ok := value.AsFloat(value.Float(f)); !ok || back != f && !math.IsNaN(f) {
			t.Errorf("%s read back as %v, %v", want, back, ok)
		}
	}
}

func TestAsInt(t *testing.T) {
	for text, want := range map[string]int64{`12`: 12, `" 12 "`: 12, `12.0`: 12, `1e3`: 1000, `"-9223372036854775808"`: math.MinInt64, `9223372036854775807`: math.MaxInt64} {
		if got, ok := value.AsInt(fx.JSON(text)); !ok || got != want {
			t.Errorf("%s: %d, %v", text, got, ok)
		}
	}
	for _, text := range []string{`12.5`, `9223372036854775808`, `"NaN"`, `"Infinity"`, `""`, `true`, `null`, `[1]`} {
		if got, ok := value.AsInt(fx.JSON(text)); ok {
			t.Errorf("%s read as %d", text, got)
		}
	}
}

func TestAt(t *testing.T) {
	doc := fx.JSON(`{"a":{"b":1,"b":2},"n":null}`)
	fx.Equal(t, "the first of a repeated key", value.At(doc, "a", "b"), value.Value(value.Number("1")))
	fx.Equal(t, "null", value.At(doc, "n"), value.Value(value.Null{}))
	fx.Equal(t, "past a leaf", value.At(doc, "a", "b", "c"), nil)
}

func TestWithLeavesOutWhatIsEmpty(t *testing.T) {
	object := value.Object{}.With("absent", nil)
	for _, text := range []string{`""`, `[]`, `{}`, `0`, `false`, `null`} {
		object = object.With("k", fx.JSON(text))
	}
	fx.Equal(t, "object", object, fx.Object(`{"k":0,"k":false,"k":null}`))
}

func TestLeaves(t *testing.T) {
	leaves := value.Leaves(fx.JSON(`{"k":["a",{"j":2}],"t":true,"z":"b"}`))
	fx.Equal(t, "leaves", slices.Collect(leaves), []string{"a", "2", "b"})
	for first := range leaves {
		fx.Equal(t, "first", first, "a")
		break
	}
}
