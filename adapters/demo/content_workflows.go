package demo

import "time"

// workflows are registered in this order, so the refund has two versions.
var workflows = []string{
	`{"name": "refund", "steps": [
		{"id": "check", "kind": "task", "queue": "demo", "task": "check_order", "input": "{'order': input.order}"},
		{"id": "pay", "kind": "task", "queue": "demo", "task": "send_refund"}]}`,
	`{"name": "refund", "description": "Reviews a claim, and asks a person before it pays a large one.", "steps": [
		{"id": "review", "kind": "parallel", "branches": {
			"order": [{"id": "check", "kind": "task", "queue": "demo", "task": "check_order", "input": "{'order': input.order}", "timeout": "30s"}],
			"claim": [{"id": "assess", "kind": "task", "queue": "demo", "task": "assess_claim", "input": "input.reason"}]}},
		{"id": "size", "kind": "branch",
			"cases": [{"when": "input.amount > 100", "steps": [
				{"id": "approval", "kind": "wait", "signal": "approved", "timeout": "72h"},
				{"id": "decided", "kind": "set", "values": {"pay": "steps.approval != {'ok': false}"}}]}],
			"else": [{"id": "small", "kind": "set", "values": {"pay": "true"}}]},
		{"id": "settle", "kind": "branch", "cases": [{"when": "state.pay", "steps": [
			{"id": "pay", "kind": "task", "queue": "demo", "task": "send_refund", "retry": {"attempts": 3, "backoff": "2s"}}]}]},
		{"id": "tell", "kind": "child", "definition": "notify-customer", "input": "{'email': input.email, 'order': input.order, 'paid': state.pay}"}],
	"output": "{'order': input.order, 'paid': state.pay}"}`,
	`{"name": "notify-customer", "description": "Writes to a customer, and sends the mail.", "steps": [
		{"id": "draft", "kind": "task", "queue": "demo", "task": "draft_mail"},
		{"id": "send", "kind": "task", "queue": "demo", "task": "send_mail", "input": "{'email': input.email, 'text': steps.draft}"}]}`,
	`{"name": "describe-products", "description": "Writes a line for each product, three at a time.", "steps": [
		{"id": "each", "kind": "map", "items": "input.products", "concurrency": 3, "steps": [
			{"id": "write", "kind": "task", "queue": "demo", "task": "describe_product", "input": "item"}]},
		{"id": "publish", "kind": "task", "queue": "demo", "task": "publish", "input": "{'lines': steps.each}"}]}`,
	`{"name": "chase-parcel", "description": "Asks the carrier about a late parcel each day, three times at most.", "steps": [
		{"id": "daily", "kind": "loop", "max": 3, "while": "index == 0 || !steps.ask.delivered", "steps": [
			{"id": "pause", "kind": "sleep", "duration": "1d"},
			{"id": "ask", "kind": "task", "queue": "demo", "task": "track_parcel", "input": "{'parcel': input.parcel, 'day': index + 1}"}]}]}`,
}

// job is one run. What follows its start happens that long after it.
type job struct {
	workflow, input string
	ago             time.Duration
	approvedAfter   time.Duration
	cancelledAfter  time.Duration
}

const (
	smallClaim = `{"order": "{order}", "email": "{email}", "card_number": "{card}", "amount": 39.0, "reason": "The headlamp arrived with a cracked lens."}`
	largeClaim = `{"order": "{order}", "email": "{email}", "card_number": "{card}", "amount": 289.0, "reason": "A pole of the tent snapped on the first night."}`
	// The bank refuses this amount until somebody retries the run.
	unluckyAmount = "54.0"
	unluckyClaim  = `{"order": "{order}", "email": "{email}", "card_number": "{card}", "amount": 54.0, "reason": "The stove's valve leaks."}`
	lateParcel    = `{"parcel": "{parcel}"}`
	newProducts   = `{"products": ["Ridgeline 2 tent", "Ember down sleeping bag", "Switchback 38 backpack", "Drizzle rain jacket",
		"Pocket Flame stove", "Firefly 400 headlamp", "Cloudbank sleeping mat", "Clearbrook water filter"]}`
)

var jobs = []job{
	{workflow: "refund", input: largeClaim, ago: 130 * time.Hour}, // nobody answers
	{workflow: "describe-products", input: newProducts, ago: 101 * time.Hour},
	{workflow: "chase-parcel", input: lateParcel, ago: 80 * time.Hour},
	{workflow: "refund", input: smallClaim, ago: 75 * time.Hour},
	{workflow: "refund", input: largeClaim, ago: 52 * time.Hour, approvedAfter: 5 * time.Hour},
	{workflow: "refund", input: largeClaim, ago: 44 * time.Hour, cancelledAfter: 3 * time.Hour},
	{workflow: "chase-parcel", input: lateParcel, ago: 30 * time.Hour},
	{workflow: "refund", input: smallClaim, ago: 21 * time.Hour},
	{workflow: "refund", input: largeClaim, ago: 9 * time.Hour},
	{workflow: "refund", input: unluckyClaim, ago: 6 * time.Hour},
	{workflow: "refund", input: largeClaim, ago: 4 * time.Hour, approvedAfter: 25 * time.Minute},
	{workflow: "describe-products", input: newProducts, ago: 2 * time.Hour},
	{workflow: "refund", input: largeClaim, ago: 40 * time.Minute},
}

// modelTasks are the tasks that ask a model: what it is told, and what it says.
var modelTasks = map[string]struct {
	model          model
	prompt, answer string
}{
	"assess_claim":     {gptMini, "Say in a sentence whether the warranty covers this claim.", "It is a fault of manufacture, so the warranty covers it."},
	"draft_mail":       {haiku, "Write the customer two sentences on how their claim was settled.", "We have finished reviewing your claim, and your order page shows the outcome. We are sorry for the trouble."},
	"describe_product": {flash, "Write one line for this product's page.", "Light enough to forget in your pack, and sturdy enough for the tenth season."},
}
