package conventions

// openTelemetry is the general semantic conventions.
var openTelemetry = convention{keys: []key{
	{name: "service.name", slot: serviceName},
	{name: "service.version", slot: serviceVersion},
	{name: "deployment.environment.name", slot: environment},
	{name: "deployment.environment", slot: environment},
	{name: "user.id", slot: userID},
	{name: "enduser.id", slot: userID},
	{name: "session.id", slot: sessionID},
	{name: "gen_ai.conversation.id", slot: sessionID}, // here, to rank below session.id
	{name: "error.type", slot: errorType},
	{name: "exception.type", slot: errorType},
	{name: "error.message", slot: errorMessage},
	{name: "exception.message", slot: errorMessage},
	{name: "exception.stacktrace", slot: errorStack},
}}
