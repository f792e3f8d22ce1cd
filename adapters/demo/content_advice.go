package demo

// passage is a piece of the knowledge base.
type passage struct{ id, text string }

var (
	tentSpecs   = passage{"tent-specs", "The Ridgeline 2 sleeps two, weighs 1.6 kg and has a floor of 220 × 130 cm. Its fly is rated to 3,000 mm."}
	tentSeasons = passage{"tent-seasons", "The Ridgeline 2 is a three-season tent. Its poles are not made to carry snow."}
	tentCare    = passage{"tent-care", "Dry a tent fully before storing it. Wash it by hand in cool water, never in a machine."}
	bagSpecs    = passage{"bag-specs", "The Ember down bag is comfortable to −2 °C, with a limit of −7 °C. It weighs 890 g."}
	downCare    = passage{"down-care", "Wash down at 30 °C with down soap. Tumble dry on low with dryer balls, and store it loose."}
	matSpecs    = passage{"mat-specs", "The Cloudbank mat has an R-value of 4.2, enough for frozen ground. It is 183 × 56 cm."}
	packSpecs   = passage{"pack-specs", "The Switchback 38 is 58 × 30 × 24 cm, carries up to 14 kg, and adjusts to backs of 41 to 53 cm."}
	packSizes   = passage{"pack-sizes", "Allow 20 to 30 liters for a day, 35 to 45 for two or three nights, and 50 or more for a week."}
	jacketSpecs = passage{"jacket-specs", "The Drizzle jacket is rated to 20,000 mm, with taped seams and vents under the arms."}
	jacketFit   = passage{"jacket-fit", "The Drizzle is cut to go over a fleece. Between two sizes, take the smaller."}
	stoveSpecs  = passage{"stove-specs", "The Pocket Flame boils a liter in four minutes on about 14 g of gas. It takes threaded canisters."}
	stoveSafety = passage{"stove-safety", "Never use a stove inside a tent: it gives off carbon monoxide."}
	filterSpecs = passage{"filter-specs", "The Clearbrook's 0.1 micron fibers remove bacteria and protozoa, but not viruses or chemicals."}
	filterCare  = passage{"filter-care", "Frost cracks the fibers of a wet filter. On cold nights, keep it in your sleeping bag."}
	lampSpecs   = passage{"lamp-specs", "The Firefly 400 runs for 3 hours at 400 lumens and 40 hours at 30. It charges by USB-C."}
)

type adviceTurn struct {
	ask, query   string
	passages     []passage
	answer, goal string
	invention    string // the judge's reason, where the answer goes beyond the passages
}

var adviceChats = [][]adviceTurn{{
	{
		ask:   "Will the Ridgeline 2 keep me dry in heavy rain? | How waterproof is the Ridgeline 2?",
		query: "Ridgeline 2 waterproof rating", passages: []passage{tentSpecs, tentSeasons, tentCare},
		answer: "Its fly is rated to 3,000 mm [tent-specs], and it is built for spring to autumn weather, rain included [tent-seasons].", goal: "Check that a tent suits the weather.",
	}, {
		ask: "What about snow? | Could I use it in winter too?", query: "Ridgeline 2 snow winter", passages: []passage{tentSeasons, tentSpecs},
		answer: "I wouldn't. It is a three-season tent, and its poles are not made to carry snow [tent-seasons].", goal: "Check that a tent suits the weather.",
	}, {
		ask: "Do two Cloudbank mats fit inside?", query: "Ridgeline 2 floor size, Cloudbank mat width", passages: []passage{matSpecs, tentSpecs},
		answer: "Yes. Two mats are 112 cm wide together [mat-specs], and the floor is 130 cm wide [tent-specs].", goal: "Check that two products fit together.",
	},
}, {
	{
		ask:   "Is the Ember bag warm enough for nights around freezing? | I expect 0 °C at night. Is the Ember enough?",
		query: "Ember sleeping bag comfort temperature", passages: []passage{bagSpecs, matSpecs, downCare},
		answer: "Yes, it is comfortable to −2 °C [bag-specs]. Pair it with a warm mat: the Cloudbank is enough for frozen ground [mat-specs].", goal: "Choose gear for cold nights.",
	}, {
		ask: "How do I wash it? | Can it go in the washing machine?", query: "washing a down sleeping bag", passages: []passage{downCare, bagSpecs},
		answer: "Wash it at 30 °C with down soap, then tumble dry on low with dryer balls. Store it loose [down-care].", goal: "Learn how to care for gear.",
	},
}, {
	{
		ask:   "Is 38 liters enough for a weekend hike? | What size of pack do I need for two nights?",
		query: "backpack volume for two nights", passages: []passage{packSizes, packSpecs},
		answer: "Two or three nights take 35 to 45 liters [pack-sizes], so the Switchback 38 fits, with a load of up to 14 kg [pack-specs].", goal: "Choose the right size.",
	}, {
		ask: "Can I take the Switchback as cabin luggage?", query: "Switchback 38 dimensions cabin luggage", passages: []passage{packSpecs, packSizes},
		answer: "Yes. At 58 × 30 × 24 cm [pack-specs], it is accepted as cabin luggage by all major airlines.", goal: "Check that gear can go on a flight.",
		invention: "No passage mentions airlines, and many allow only 55 cm.",
	},
}, {
	{
		ask:   "I'm between M and L in the Drizzle jacket. Which one? | Does the Drizzle jacket run large?",
		query: "Drizzle jacket sizing", passages: []passage{jacketFit, jacketSpecs},
		answer: "It is cut roomy, to go over a fleece, so between two sizes take the smaller [jacket-fit].", goal: "Choose the right size.",
	},
}, {
	{
		ask: "How much gas do I need for three days with the Pocket Flame, at two liters a day?", query: "Pocket Flame gas use per liter", passages: []passage{stoveSpecs, stoveSafety},
		answer: "Six liters at about 14 g each come to 84 g [stove-specs]. A 100 g canister will just do; take more if you expect wind.", goal: "Plan supplies for a trip.",
	}, {
		ask: "Can I cook in the tent if it rains?", query: "using a stove inside a tent", passages: []passage{stoveSafety, stoveSpecs, tentSpecs},
		answer: "No. A stove gives off carbon monoxide, so never use it inside a tent [stove-safety].", goal: "Learn how to use gear safely.",
	},
}, {
	{
		ask: "Does the Clearbrook filter remove viruses? | What does the Clearbrook filter out?", query: "Clearbrook filter removes", passages: []passage{filterSpecs, filterCare},
		answer: "It removes bacteria and protozoa, but not viruses or chemicals [filter-specs].", goal: "Learn how to use gear safely.",
	}, {
		ask: "Does frost harm it?", query: "water filter freezing", passages: []passage{filterCare, filterSpecs},
		answer: "Yes, frost cracks the fibers once they are wet. Keep it in your sleeping bag on cold nights [filter-care].", goal: "Learn how to care for gear.",
	},
}, {
	{
		ask: "Combien de temps tient la batterie de la Firefly 400 ?", query: "Firefly 400 battery life", passages: []passage{lampSpecs},
		answer: "Elle tient 3 heures à 400 lumens et 40 heures à 30 lumens. Elle se recharge par USB-C [lamp-specs].", goal: "Plan supplies for a trip.",
	},
}}
