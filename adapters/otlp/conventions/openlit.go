package conventions

// openLIT is what OpenLIT adds to GenAI.
var openLIT = convention{keys: []key{
	{name: "gen_ai.usage.cost", slot: cost},
	{name: "gen_ai.user.id", slot: userID},
	{name: "gen_ai.environment", slot: environment},
	{name: "gen_ai.server.time_to_first_token", slot: firstTokenSeconds},
}}
