package demo

import "time"

// mishap is an exception, with the frames of its stack.
type mishap struct{ kind, message, frames string }

const (
	toolFrame = `  File "/app/outfitters/agent/loop.py", line 88, in run_tool
    result = await tool(**call.arguments)
`
	modelFrames = `  File "/app/outfitters/agent/loop.py", line 52, in step
    reply = await self.model.generate(self.messages)
  File "/app/outfitters/agent/models.py", line 117, in generate
    response = await self.client.create(**request)`
)

var (
	overloaded  = mishap{"OverloadedError", "529: the provider is overloaded", modelFrames}
	rateLimited = mishap{"RateLimitError", "429: too many tokens this minute", modelFrames}

	poolExhausted = mishap{"PoolExhausted", "all 20 connections to the orders database are in use", toolFrame +
		`  File "/app/outfitters/tools/orders.py", line 34, in connect
    return await pool.acquire(wait=False)`}
	staleStock = mishap{"KeyError", "'available'", toolFrame +
		`  File "/app/outfitters/tools/stock.py", line 21, in check_stock
    return {"sku": sku, "in_stock": row["available"]}`}
	badGateway = mishap{"HTTPStatusError", "502 Bad Gateway from pay.example.com", toolFrame +
		`  File "/app/outfitters/tools/payments.py", line 63, in call
    response.raise_for_status()`}
	indexUnavailable = mishap{"IndexUnavailable", "shard 2 of knowledge-base is being rebuilt",
		`  File "/app/outfitters/advisor/answer.py", line 29, in answer
    passages = await index.search(query, limit=3)
  File "/app/outfitters/advisor/index.py", line 74, in search
    shard = self.open_shard(number)`}
	carrierTimedOut = mishap{"ReadTimeout", "carrier.example.com did not answer within 10 s", toolFrame +
		`  File "/app/outfitters/tools/carrier.py", line 41, in track_parcel
    response = await client.get(f"/v1/track/{parcel}", timeout=10)`}
)

// The incident: the carrier throttles an old endpoint, and a release moves to the new one.
const (
	carrierEndpoint = "https://carrier.example.com/v1/track"
	carrierTimeout  = 10 * time.Second
)

var announcements = []struct {
	sinceIncident               time.Duration
	environment, level, message string
	fields                      []string
}{
	{-3 * day, production, "warn", "the carrier API says that /v1/track is deprecated", []string{"endpoint", carrierEndpoint, "successor", "/v2/track"}},
	{6 * time.Minute, production, "error", "alert: most track_parcel calls time out", []string{"tool", trackParcel.name, "window", "5m"}},
	{25 * time.Minute, production, "warn", "model spend is far above normal: each retry of track_parcel is another model call", []string{"agent", supportAgent.name}},
	{70 * time.Minute, production, "warn", "the carrier's status page says that /v1/track is throttled and /v2/track is healthy", []string{"endpoint", carrierEndpoint}},
	{incidentLength - stagingLead, staging, "info", "release " + mendingRelease + " deployed", []string{"change", "track_parcel calls /v2/track"}},
	{incidentLength, production, "info", "release " + mendingRelease + " deployed", []string{"change", "track_parcel calls /v2/track"}},
	{incidentLength + 10*time.Minute, production, "info", "alert resolved: track_parcel answers again", []string{"tool", trackParcel.name}},
}
