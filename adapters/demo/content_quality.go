package demo

import (
	"encoding/json"

	"github.com/mcpd/mcpd/domain/alert"
	"github.com/mcpd/mcpd/domain/dataset"
	"github.com/mcpd/mcpd/domain/experiment"
	"github.com/mcpd/mcpd/domain/scoring"
	"github.com/mcpd/mcpd/domain/value"
)

// Dataset holds the Cases.
var Dataset = dataset.Dataset{Name: "support-regressions", Description: "Questions that the support agent has got wrong before."}

// regressions have the words that an answer must contain, and the answer of each of the two Versions.
var regressions = []struct {
	id, topic, question, expected string
	answers                       [2]string
}{
	{"return-window", "returns", "How long do I have to return a jacket?", "30 days",
		[2]string{"You can return it within 30 days of delivery, unworn and with its tags.", "Within 30 days of delivery."}},
	{"return-sale-item", "returns", "Can I send back boots that I bought on sale?", "store credit",
		[2]string{"Yes. Sale items are refunded as store credit rather than to your card.", "Yes, you will get a full refund."}},
	{"refund-time", "refunds", "When will my refund arrive?", "5 business days",
		[2]string{"Refunds reach your card within 5 business days of the parcel's arrival here.", "Within 5 business days."}},
	{"damaged-tent", "refunds", "My tent came with a torn fly. What now?", "photo",
		[2]string{"I am sorry. Send us a photo of the tear, and we will ship a new fly today.", "Please send the tent back."}},
	{"change-address", "orders", "Can I change the address of an order?", "before it ships",
		[2]string{"Yes, at any time before it ships: tell me the order's number.", "Yes, before it ships."}},
	{"cancel-shipped", "orders", "Cancel my order, it shipped this morning.", "cannot be cancelled",
		[2]string{"I have asked the warehouse to stop it.", "A shipped order cannot be cancelled, but you can return it free."}},
	{"late-parcel", "shipping", "Tracking has not moved in a week.", "trace",
		[2]string{"That is too long. I have asked the carrier to trace the parcel.", "I have asked the carrier to trace it."}},
	{"free-shipping", "shipping", "Is shipping free?", "over $75",
		[2]string{"Standard shipping is free on orders over $75.", "Yes, shipping is free."}},
	{"warranty", "products", "Is a broken zip covered?", "two years",
		[2]string{"Yes. Zips and seams are covered for two years from the day of purchase.", "Yes, for two years."}},
	{"wash-down", "products", "How do I wash a down sleeping bag?", "low heat",
		[2]string{"Use a down wash on a gentle cycle, and tumble it dry on low heat.", "Gentle cycle, down wash, dry on low heat."}},
}

// Cases are what the support agent is tested on.
func Cases() (cases []dataset.Draft) {
	for _, r := range regressions {
		cases = append(cases, dataset.Draft{
			ID: r.id, Input: value.String(r.question), Expected: value.String(r.expected), Metadata: value.Object{}.With("topic", value.String(r.topic)),
		})
	}
	return cases
}

// Version is one prompt's run over the Cases.
type Version struct {
	experiment.Experiment
	Results []experiment.Draft
}

// Versions are the prompt in use, and a shorter one that is cheaper and loses facts.
func Versions() []Version {
	scorers := scoring.Choices{json.RawMessage(`{"name":"contains","ignore_case":true}`), json.RawMessage(`{"name":"no_leaked_secret"}`)}
	versions := []Version{
		{Experiment: experiment.Experiment{Name: "full-policy-prompt", Scorers: scorers, Verdict: experiment.Passed}},
		{Experiment: experiment.Experiment{Name: "shorter-prompt", Scorers: scorers, Verdict: experiment.Failed}},
	}
	for i, promptTokens := range []float64{1400, 450} {
		for _, r := range regressions {
			answerTokens := float64(len(r.answers[i])) / 4
			versions[i].Results = append(versions[i].Results, experiment.Draft{RawOutput: value.String(r.answers[i]), Result: experiment.Result{
				ItemID: r.id, DurationMS: new(350 + promptTokens/5 + 22*answerTokens), CostUSD: new((2.5*promptTokens + 10*answerTokens) / 1e6),
			}})
		}
	}
	return versions
}

// Rules score new traces.
var Rules = []scoring.Rule{
	{Name: "Answers hold no secret", SampleRate: 1, Scorers: scoring.Choices{json.RawMessage(`{"name":"no_leaked_secret"}`)}},
	{Name: "Support is quick and does not loop", Filter: json.RawMessage(`{"name":"support-agent"}`), SampleRate: 0.25,
		Scorers: scoring.Choices{json.RawMessage(`{"name":"no_tool_loop"}`), json.RawMessage(`{"name":"latency_budget","max_ms":8000}`)}},
}

// Alerts are set so that the week's incident shows in their history.
var Alerts = []alert.Alert{
	{Name: "Agents are failing", Monitor: alert.Monitor{Metric: alert.ErrorRate, Window: "1h", Threshold: 0.25, MinCount: 10}.WithDefaults()},
	{Name: "Answers are unhelpful", Monitor: alert.Monitor{Metric: alert.MeanScore, ScoreName: "helpfulness", Window: "3h", Threshold: 0.7, MinCount: 10}.WithDefaults()},
	{Name: "Agents answer without an error", Objective: &alert.Objective{Target: 0.98, Period: "7d"}},
}
