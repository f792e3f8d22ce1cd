package contract

import (
	"strings"
	"testing"

	"github.com/mcpd/mcpd/domain/erasure"
	"github.com/mcpd/mcpd/domain/redaction"
	"github.com/mcpd/mcpd/domain/signal"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

var someDigest = "sha256:" + strings.Repeat("0f", 12)

var censusCases = cases{
	"a project is attributed once any row names anyone": func(t *testing.T, c client) {
		for name, s := range map[string]signal.Signal{
			"span": fx.Of("ann", fx.Span(1, 1)), "log": fx.Of("ann", fx.Log("l", 0, 0, 0, "")), "author": fx.Feedback("f", 1, "ann"),
		} {
			c := c.in(name)
			c.write(t, fx.Span(2, 1))
			fx.Equal(t, "before a "+name, c.census(t, false), erasure.Census{})
			c.write(t, s)
			fx.Equal(t, "after a "+name, c.census(t, false), erasure.Census{Attributed: true, Forms: []string{redaction.ClearForm}})
			c.erase(t, refusedUntil, "ann")
			fx.Equal(t, "after erasing a "+name, c.census(t, true), erasure.Census{Forms: []string{redaction.ClearForm}})
		}
	},

	"each row in the other form counts once": func(t *testing.T, c client) {
		c.write(t, fx.Of("ann", fx.Span(1, 1)), fx.Of("bob", fx.Span(1, 2)), fx.Span(1, 3), fx.Of("ann", fx.Feedback("both", 0, "bob")),
			fx.Of(someDigest, fx.Span(2, 1)), fx.Of(someDigest, fx.Feedback("mixed", 0, "ann")))
		forms := []string{redaction.ClearForm, redaction.PrehashedForm}
		fx.Equal(t, "for digests", c.census(t, true), erasure.Census{Attributed: true, OtherForm: 5, Forms: forms})
		fx.Equal(t, "for clear ids", c.census(t, false), erasure.Census{Attributed: true, OtherForm: 3, Forms: forms})
	},

	"an id that only begins like a digest is clear": func(t *testing.T, c client) {
		c.write(t, fx.Of("sha256:ann", fx.Log("l", 0, 0, 0, "")), fx.Feedback("f", 0, someDigest+"0"))
		fx.Equal(t, "rows in the other form", c.census(t, true).OtherForm, 2)
	},

	"an id that only a link still holds counts too": func(t *testing.T, c client) {
		c.write(t, fx.Of("ann", fx.Span(1, 1)), newerScore("s", 1, 0))
		c.sweep(t, fx.Received.Add(hour))
		fx.Equal(t, "of an expired trace", c.census(t, true), erasure.Census{Attributed: true, OtherForm: 1, Forms: []string{redaction.ClearForm}})
		c.write(t, fx.Of("bob", fx.Span(2, 1)), fx.Span(2, 1))
		fx.Equal(t, "and of a replaced span", c.census(t, true).OtherForm, 2)
	},
}
