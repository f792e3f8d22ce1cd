package demo

import (
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// translateCatalog plays the nightly job, which has no user: one trace a listing.
func (w *week) translateCatalog(at time.Time) {
	v := w.newVisit(at)
	v.environment, v.user, v.session = production, "", ""
	for _, l := range listings {
		v.trace(catalogTranslator, fields("sku", l.sku, "text", l.english), func(r *run) {
			r.tag("catalog")
			var translated value.Object
			into := func(language, text string) func() {
				return func() {
					r.span(signal.WorkflowStep, "into "+language, value.String(l.english), func(s *signal.Span) {
						s.Output = r.answer(catalogTranslator.begin(), "Into "+language+": "+l.english, text)
						translated = translated.With(language, s.Output)
					})
				}
			}
			r.together(into("German", l.german), into("French", l.french), into("Japanese", l.japanese))
			r.root.Output = translated
		})
	}
}
