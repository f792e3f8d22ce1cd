package demo

import (
	"time"

	"github.com/mcpd/mcpd/domain/signal"
)

// Values for redaction to remove. Neither opens anything.
const (
	testKey  = "demo-key-0000-not-a-real-key"
	testCard = "4242424242424242"
)

type product struct{ sku, name, price string }

var products = []product{
	{"TENT-2P", "Ridgeline 2 tent", "289.00"}, {"BAG-M7", "Ember down sleeping bag", "219.00"},
	{"PACK-38", "Switchback 38 backpack", "149.00"}, {"JKT-RAIN", "Drizzle rain jacket", "129.00"},
	{"STOVE-1", "Pocket Flame stove", "54.00"}, {"LAMP-400", "Firefly 400 headlamp", "39.00"},
	{"MAT-R4", "Cloudbank sleeping mat", "99.00"}, {"FILTER-1", "Clearbrook water filter", "44.00"},
}

var depots = []string{"North depot", "Harbor depot", "Airport depot", "Valley depot"}

type model struct {
	name, provider       string
	firstToken, perToken time.Duration
	thinking             float64 // reasoning tokens in a typical call
	chargesForCaching    bool
	mishap               mishap
}

const ms = time.Millisecond

var (
	sonnet    = model{name: "claude-sonnet-4-5", provider: "anthropic", firstToken: 750 * ms, perToken: 15 * ms, chargesForCaching: true, mishap: overloaded}
	haiku     = model{name: "claude-haiku-4-5", provider: "anthropic", firstToken: 400 * ms, perToken: 8 * ms, chargesForCaching: true, mishap: overloaded}
	gpt       = model{name: "gpt-5", provider: "openai", firstToken: 900 * ms, perToken: 12 * ms, thinking: 520, mishap: rateLimited}
	gptMini   = model{name: "gpt-5-mini", provider: "openai", firstToken: 500 * ms, perToken: 8 * ms, thinking: 190, mishap: rateLimited}
	flash     = model{name: "gemini-2.5-flash", provider: "gcp.gemini", firstToken: 330 * ms, perToken: 4 * ms, thinking: 60}
	mistral   = model{name: "mistral-small-latest", provider: "mistral_ai", firstToken: 280 * ms, perToken: 7 * ms}
	homegrown = model{name: "outfitters-guard-1b", provider: "ollama", firstToken: 60 * ms, perToken: 3 * ms} // in no price table
	embedder  = model{name: "text-embedding-3-small", provider: "openai", firstToken: 110 * ms}
)

type agent struct {
	name, service, channel string
	kind                   signal.SpanType
	model                  model
	preamble               int64 // tokens of tool definitions and schemas, which no message shows
	prompt                 string
}

var (
	supportAgent = &agent{
		name: "support-agent", service: "helpdesk", channel: "web chat", kind: signal.AgentRun, model: sonnet, preamble: 1850,
		prompt: "You are the support agent of Example Outfitters, a fictional shop for outdoor gear.\n" +
			"Look facts up with your tools, and never guess a date, a price or a stock level.\n" +
			"Answer in the customer's language, in three sentences at most.\n" +
			"If a tool times out, try it twice more. If it still fails, apologize and hand the chat to a person.",
	}
	productAdvisor = &agent{
		name: "product-advisor", service: "storefront", channel: "product page", kind: signal.AgentRun, model: gptMini, preamble: 1100,
		prompt: "You advise the customers of Example Outfitters on gear. Use only the passages given, and cite each by its id. If they do not hold the answer, say so.",
	}
	inboxTriage = &agent{
		name: "inbox-triage", service: "mailroom", channel: "email", kind: signal.AgentRun, model: flash, preamble: 240,
		prompt: "Route this mail. Answer in JSON with a queue (shipping, returns, billing, safety, wholesale or other), a priority (low, normal or urgent) and a one-line summary in English.",
	}
	mailGuard = &agent{
		name: "screen-mail", model: homegrown,
		prompt: "Say whether this mail is safe to give to an agent. Answer 'safe', or 'unsafe:' and the hazard.",
	}
	refundReview  = &agent{name: "refund-review", service: "back-office", channel: "web form", kind: signal.WorkflowRun}
	policyChecker = &agent{
		name: "policy-checker", model: gpt, preamble: 1200,
		prompt: "Decide this refund claim by the policy passages alone. Answer approved, declined or escalated, and cite the passage.",
	}
	fraudScreener = &agent{
		name: "fraud-screener", model: flash, preamble: 380,
		prompt: "Rate the risk that this claim is fraud. Check the account's history first.",
	}
	replyWriter = &agent{
		name: "reply-writer", model: haiku,
		prompt: "Tell the customer this decision in a short, warm mail. Promise nothing that the decision does not.",
	}
	catalogTranslator = &agent{
		name: "catalog-translator", service: "back-office", channel: "nightly job", kind: signal.WorkflowRun, model: mistral,
		prompt: "Translate this product listing. Keep its numbers and units.",
	}
)

type tool struct {
	name, host string
	latency    time.Duration
	needsKey   bool
	mishap     mishap // what goes wrong with it on an ordinary day, if anything
}

var (
	lookupOrder   = &tool{"lookup_order", "orders.example.com", 70 * ms, false, poolExhausted}
	changeOrder   = &tool{"change_order", "orders.example.com", 160 * ms, false, poolExhausted}
	checkStock    = &tool{"check_stock", "stock.example.com", 55 * ms, false, staleStock}
	watchStock    = &tool{"watch_stock", "stock.example.com", 60 * ms, false, mishap{}}
	trackParcel   = &tool{"track_parcel", "carrier.example.com", 420 * ms, true, mishap{}}
	textUpdates   = &tool{"subscribe_to_texts", "carrier.example.com", 240 * ms, true, mishap{}}
	startReturn   = &tool{"start_return", "orders.example.com", 310 * ms, false, poolExhausted}
	requestRefund = &tool{"request_refund", "back-office.example.com", 90 * ms, false, mishap{}}
	listCharges   = &tool{"list_charges", "pay.example.com", 380 * ms, true, badGateway}
	issueRefund   = &tool{"issue_refund", "pay.example.com", 850 * ms, true, badGateway}
	refundHistory = &tool{"refund_history", "back-office.example.com", 80 * ms, false, mishap{}}
	sendMail      = &tool{"send_mail", "mail.example.com", 210 * ms, true, mishap{}}
	createTicket  = &tool{"create_ticket", "tickets.example.com", 130 * ms, true, mishap{}}
)

// toolUse is a call and its result, as JSON with blanks.
type toolUse struct {
	tool              *tool
	arguments, result string
}

func orderThatIs(status string) toolUse {
	return toolUse{lookupOrder, `{"order": "{order}"}`, `{"order": "{order}", ` + status + `,
		"items": [{"sku": "{sku}", "name": "{product}", "price_usd": {price}}],
		"customer": {"user_id": "{user}", "email": "{email}", "phone": "{phone}"}}`}
}

var (
	packingOrder   = orderThatIs(`"status": "packing", "ships_on": "{due}"`)
	shippedOrder   = orderThatIs(`"status": "shipped", "parcel": "{parcel}"`)
	deliveredOrder = orderThatIs(`"status": "delivered", "delivered_on": "{last_week}"`)
	oldOrder       = orderThatIs(`"status": "delivered", "delivered_on": "{last_year}"`)
)

type listing struct{ sku, english, german, french, japanese string }

var listings = []listing{
	{"TENT-2P", "A two-person tent that weighs 1.6 kg and goes up in five minutes.", "Ein Zweipersonenzelt, das 1,6 kg wiegt und in fünf Minuten steht.",
		"Une tente deux places de 1,6 kg qui se monte en cinq minutes.", "重さ1.6 kg、5分で設営できる2人用テントです。"},
	{"BAG-M7", "A down sleeping bag, comfortable to −2 °C.", "Ein Daunenschlafsack mit einer Komforttemperatur von −2 °C.",
		"Un sac de couchage en duvet, pour des nuits jusqu'à −2 °C.", "快適温度−2 °Cのダウン寝袋です。"},
	{"PACK-38", "A 38-liter backpack with an adjustable back and a rain cover.", "Ein 38-Liter-Rucksack mit verstellbarem Rücken und Regenhülle.",
		"Un sac à dos de 38 litres avec dos réglable et housse de pluie.", "背面長を調節できる、レインカバー付きの38リットルのバックパックです。"},
	{"STOVE-1", "An 85 g gas stove that boils a liter in four minutes.", "Ein 85 g leichter Gaskocher, der einen Liter in vier Minuten zum Kochen bringt.",
		"Un réchaud à gaz de 85 g qui fait bouillir un litre en quatre minutes.", "1リットルを4分で沸かせる、85 gのガスバーナーです。"},
	{"LAMP-400", "A rechargeable headlamp with 400 lumens and a red light.", "Eine aufladbare Stirnlampe mit 400 Lumen und Rotlicht.",
		"Une lampe frontale rechargeable de 400 lumens, avec lumière rouge.", "赤色灯を備えた、400ルーメンの充電式ヘッドランプです。"},
}
