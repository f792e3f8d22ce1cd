package demo

// grade is the range in which a judge scores a kind of answer.
type grade struct {
	name      string
	low, high float64
	reason    string
}

var (
	helpful        = grade{"helpfulness", 0.82, 1, "Answers the question, and invents nothing. | Correct, brief and complete. | The customer knows what happens next."}
	halfHelpful    = grade{"helpfulness", 0.45, 0.7, "Correct, but the customer's problem remains. | States the rule and offers little else."}
	slowButHelpful = grade{"helpfulness", 0.5, 0.7, "Correct, after a long wait for retries."}
	unhelpful      = grade{"helpfulness", 0.05, 0.3, "A tool failed, and the question went unanswered. | Apologizes, but gives no information."}
	grounded       = grade{"groundedness", 0.85, 1, "Each claim is in a cited passage. | The figures match the passages."}
	ungrounded     = grade{name: "groundedness", low: 0.2, high: 0.5}
	routedWell     = grade{"routing_accuracy", 1, 1, "The ticket stayed in its queue."}
	routedBadly    = grade{name: "routing_accuracy"}
	compliant      = grade{"policy_compliance", 0.88, 1, "The decision follows the passage that it cites."}
)

// notes has one sentence for each aspect.
type notes struct{ goal, sentiment, behavior, outcome string }

// Sentiments.
const (
	calm    = "The customer is calm and to the point. | The customer is neutral."
	pleased = "The customer is pleased. | The customer is friendly and grateful."
	worried = "The customer is worried. | The customer is anxious for an answer."
	annoyed = "The customer is annoyed. | The customer is losing patience."
	curious = "The customer is curious. | The customer is weighing a purchase."
)

// Behaviors.
const (
	usedNoTool        = "The agent answered from the chat so far, with no tool."
	retriedAndWon     = "The agent retried a tool that timed out until it answered."
	gaveUp            = "The agent could not get a tool to work, and apologized."
	citedSources      = "The agent searched the knowledge base and cited what it found."
	wentBeyondSources = "The agent stated something that no retrieved passage says."
)

// Outcomes.
const (
	handedOff  = "Unresolved: the chat was handed to a person."
	advised    = "The customer got an answer with sources."
	misadvised = "The customer got a confident answer that may be wrong."
)

// Comments on advice.
const (
	thanksForAdvice = "Just what I needed to decide. | Good to see where the numbers come from. | Clearer than the product page."
	doubt           = "I can't find that anywhere on the product page. | Are you sure? The manual says nothing of the kind."
)
