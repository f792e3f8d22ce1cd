package demo

const (
	approved  = "approved"
	declined  = "declined"
	escalated = "escalated"

	lowRisk = "Low risk: the account has several orders and no earlier refund."
)

var (
	damagePolicy   = passage{"policy-damage", "Goods that arrive damaged are refunded in full if reported within 14 days. They need not be sent back."}
	returnPolicy   = passage{"policy-returns", "Unused goods can be returned within 30 days of delivery."}
	warrantyPolicy = passage{"policy-warranty", "Faults in manufacture are refunded for two years. Wear and accidents are not covered."}
	missingPolicy  = passage{"policy-missing", "If a parcel is marked as delivered but is missing, a person must open a claim with the carrier."}

	pastRefunds  = toolUse{refundHistory, `{"user_id": "{user}"}`, `{"orders": 6, "refunds": 0, "chargebacks": 0}`}
	payOut       = toolUse{issueRefund, `{"order": "{order}", "amount_usd": {price}, "card_number": "{card}"}`, `{"refund": "RF-{case}", "status": "succeeded"}`}
	mailDecision = toolUse{sendMail, `{"to_email": "{email}", "subject": "Your claim for order {order}"}`, `{"status": "queued"}`}
)

type refundCase struct {
	claim            string
	order            toolUse
	query            string
	passages         []passage
	decision, ruling string
	letter           string
	stars            int64 // the customer gives this many, or one more
	review           string
}

var damagedInTransit = refundCase{
	claim: "The {product} arrived damaged.", order: deliveredOrder,
	query: "refund for goods damaged in transit", passages: []passage{damagePolicy, returnPolicy},
	decision: approved, ruling: "The damage was reported 7 days after delivery, within the 14 allowed [policy-damage].",
	letter: "We're sorry that your {product} arrived damaged. We have refunded ${price} to your card, and you don't need to send it back.",
	stars:  4, review: "Refunded within minutes. | No forms and no arguing.",
}

var refundCases = []refundCase{damagedInTransit, {
	claim: "The {product} came apart in normal use. It looks like a factory fault.", order: oldOrder,
	query: "warranty for a fault in manufacture", passages: []passage{warrantyPolicy, damagePolicy},
	decision: approved, ruling: "A fault in manufacture after 14 months is within the two-year warranty [policy-warranty].",
	letter: "Your {product} should have lasted far longer. It is under warranty, so we have refunded ${price} to your card.",
	stars:  4, review: "A warranty that means something.",
}, {
	claim: "I never got round to using the {product} and would like my money back.", order: oldOrder,
	query: "time limit for returning unused goods", passages: []passage{returnPolicy, warrantyPolicy},
	decision: declined, ruling: "It was delivered 14 months ago, and returns close after 30 days [policy-returns].",
	letter: "We can take unused gear back for 30 days, and order {order} is well past that, so we can't refund it. Its warranty still applies.",
	stars:  1, review: "It's still in the box! | Store credit would have been fair.",
}, {
	claim: "Tracking says that the parcel was delivered, but I never got it.", order: deliveredOrder,
	query: "parcel marked delivered but missing", passages: []passage{missingPolicy, damagePolicy},
	decision: escalated, ruling: "A missing parcel needs a claim with the carrier, which a person must open [policy-missing].",
	letter: "We're sorry that your {product} hasn't turned up. A colleague will take it up with the carrier and write to you.",
	stars:  2, review: "Polite, but I'm still waiting.",
}}
