package bootstrap

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/mcpd/mcpd/adapters/netguard"
	"github.com/mcpd/mcpd/adapters/openai"
	"github.com/mcpd/mcpd/adapters/secrets"
	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/document"
	"github.com/mcpd/mcpd/domain/tenancy"
	"github.com/mcpd/mcpd/domain/value"
)

// QualityFlags are the settings of scoring, aspect notes and alerts.
type QualityFlags struct {
	JudgeURL         string            `json:"judge_url" name:"judge-url" placeholder:"URL" help:"An OpenAI-compatible API for the judge scorer, such as https://api.openai.com/v1."`
	JudgeModel       string            `json:"judge_model" placeholder:"NAME" help:"The model that judges."`
	JudgeKey         string            `json:"judge_key" placeholder:"KEY" help:"The key of that API, or file:PATH."`
	NotesURL         string            `json:"notes_url" name:"notes-url" placeholder:"URL" help:"Have a model at this API write aspect notes of every new trace."`
	NotesModel       string            `json:"notes_model" placeholder:"NAME" help:"The model that writes them."`
	NotesKey         string            `json:"notes_key" placeholder:"KEY" help:"The key of that API, or file:PATH."`
	ModelTimeout     interval          `json:"model_timeout" default:"1m" placeholder:"TIME" help:"How long either model may take to answer (default: ${default})."`
	QuietTime        interval          `json:"quiet_time" default:"1m" placeholder:"TIME" help:"How long a trace must get no span before rules score it and notes are written (default: ${default})."`
	CheckInterval    interval          `json:"check_interval" default:"15s" placeholder:"TIME" help:"How often to check alerts, send notices and look for quiet traces (default: ${default})."`
	WebhookAllowCIDR []string          `json:"webhook_allow_cidr" name:"webhook-allow-cidr" placeholder:"CIDR" help:"Loopback, link-local or private ranges that a webhook set through the API may point at."`
	Monitors         []json.RawMessage `json:"monitors" kong:"-"`
	Objectives       []json.RawMessage `json:"objectives" kong:"-"`
}

// qualitySettings are QualityFlags once they are checked.
type qualitySettings struct {
	judge, noteWriter *openai.Model // nil unless it is configured
	webhookRanges     []netip.Prefix
	alerts            map[string][]alert.Alert // by project
}

func (s *Settings) resolveQuality() (err error) {
	if s.judge, err = s.model("--judge", s.JudgeURL, s.JudgeModel, s.JudgeKey); err != nil {
		return err
	}
	if s.noteWriter, err = s.model("--notes", s.NotesURL, s.NotesModel, s.NotesKey); err != nil {
		return err
	}
	if s.webhookRanges, err = parseRanges("--webhook-allow-cidr", s.WebhookAllowCIDR); err != nil {
		return err
	}
	s.alerts = map[string][]alert.Alert{}
	for of, listed := range map[string][]json.RawMessage{alert.MonitorType: s.Monitors, alert.ObjectiveType: s.Objectives} {
		for i, text := range listed {
			if err := s.addAlert(of, text); err != nil {
				return fmt.Errorf("%ss[%d]: %w", of, i, err)
			}
		}
	}
	return nil
}

func (s *Settings) model(flags, address, name, key string) (*openai.Model, error) {
	if address+name+key == "" {
		return nil, nil
	}
	if address == "" || name == "" {
		return nil, fmt.Errorf("%[1]s-url and %[1]s-model go together, and %[1]s-key needs both", flags)
	}
	keys, err := secrets.Keys(key)
	if err != nil {
		return nil, fmt.Errorf("%s-key: %w", flags, err)
	}
	model, err := openai.New(openai.Config{URL: address, Model: name, Key: cmp.Or(keys...), Timeout: time.Duration(s.ModelTimeout)})
	if err != nil {
		return nil, fmt.Errorf("%s-url: %w", flags, err)
	}
	return model, nil
}

// addAlert derives the id from the name, so that the alert keeps its state across restarts and replicas.
func (s *Settings) addAlert(of string, text json.RawMessage) error {
	parsed, _ := value.Parse([]byte(text))
	draft, err := wire.ReadAlert(of, parsed)
	if err != nil {
		return err
	}
	a, project := draft.Over(alert.Webhook{}), cmp.Or(draft.Project, s.Project)
	a.ID, a.Configured = document.DerivedID("config", of, project, a.Name), true
	for _, secret := range []*string{&a.Webhook.URL, &a.Webhook.Secret} {
		if *secret, err = secrets.Resolve(*secret); err != nil {
			return err
		}
	}
	if _, err := netguard.ParseURL(a.Webhook.URL); err != nil && a.Webhook.URL != "" {
		return fmt.Errorf("webhook_url: %w", err)
	}
	if slices.ContainsFunc(s.alerts[project], func(other alert.Alert) bool { return other.ID == a.ID }) {
		return errors.New("an earlier one of its project has that name")
	}
	s.alerts[project] = append(s.alerts[project], a)
	return cmp.Or(tenancy.CheckName(project), a.Check())
}

// qualityOutbound lists the places that these settings have the daemon call.
func (s *Settings) qualityOutbound() (places []string) {
	for purpose, model := range map[string]*openai.Model{"judge": s.judge, "aspect notes": s.noteWriter} {
		if model != nil {
			places = append(places, model.Host()+" ("+purpose+")")
		}
	}
	for _, a := range slices.Concat(slices.Collect(maps.Values(s.alerts))...) {
		if a.Webhook.URL != "" {
			places = append(places, a.Webhook.Host()+" (webhook)")
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(places)))
}
