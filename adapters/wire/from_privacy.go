package wire

import (
	"time"

	"github.com/mcpd/mcpd/domain/redaction"
)

// FromPrivacy describes what a project's data is held under. A retention of 0 keeps everything.
func FromPrivacy(project string, r *redaction.Redactor, retention time.Duration) Privacy {
	return Privacy{
		Project: project, Redaction: r.Enabled(), PublicKey: r.HasPublicKey(), RetentionDays: Optional(retention.Hours() / 24),
		Detectors: Each(r.Detectors(), func(d redaction.Detector) string { return string(d) }),
		Rules: Each(r.Rules(), func(rule redaction.Rule) RedactionRule {
			return RedactionRule{Mode: string(rule.Mode), Contains: list(rule.Contains), EndsWith: list(rule.EndsWith), Except: list(rule.Except)}
		}),
	}
}
