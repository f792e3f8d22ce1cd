package demo

import (
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

// dialogue is the history that an agent gives its model.
type dialogue struct {
	*agent
	messages value.Array
	cached   int64 // tokens of it that the provider holds
}

func (a *agent) begin() *dialogue {
	d := &dialogue{agent: a}
	d.add("system", signal.TextPart(a.prompt))
	return d
}

func (d *dialogue) add(role string, parts ...value.Value) {
	d.messages = append(slices.Clip(d.messages), signal.Message(role, parts...))
}

func tokensIn(v value.Value) int64 { return int64(len(value.Append(nil, v)))/4 + 1 }

// generate has the model say parts. Now and then its provider fails it once first.
func (r *run) generate(d *dialogue, parts ...value.Value) {
	m := d.model
	call := func(body func(*signal.Span)) {
		r.span(signal.ModelGeneration, "chat "+m.name, d.messages, func(s *signal.Span) {
			s.Model, s.Provider = m.name, m.provider
			s.Attributes = value.Object{}.With("gen_ai.request.max_tokens", value.Int(2048))
			body(s)
		})
	}
	if m.mishap.kind != "" && r.chance(0.007) {
		call(func(*signal.Span) {
			r.wait(r.around(180 * time.Millisecond))
			r.fail(m.mishap)
			r.log("warn", "model call failed, retrying", fields("model", m.name, "error", m.mishap.kind))
		})
		r.wait(r.around(time.Second))
	}
	call(func(s *signal.Span) {
		finish := "stop"
		if value.Text(value.At(parts[len(parts)-1], "type")) == "tool_call" {
			finish = "tool_call"
		}
		s.Output = value.Array{signal.Message("assistant", parts...).With("finish_reason", value.String(finish))}
		s.ResponseID, s.Usage = "resp_demo_"+r.hex(12), r.usage(d, tokensIn(value.Array(parts)))
		s.TimeToFirstToken = r.around(m.firstToken) + time.Duration(s.Usage.Reasoning)*m.perToken
		r.wait(s.TimeToFirstToken + r.around(time.Duration(s.Usage.Output-s.Usage.Reasoning)*m.perToken))
	})
	d.add("assistant", parts...)
}

func (r *run) usage(d *dialogue, said int64) signal.Usage {
	const smallestCached, cacheBlock = 1024, 128
	u := signal.Usage{Input: d.preamble + tokensIn(d.messages), Reasoning: int64(r.count(d.model.thinking))}
	u.Output = said + u.Reasoning
	if d.cached == 0 && r.chance(0.7) { // another chat has kept the preamble warm
		d.cached = d.preamble
	}
	switch {
	case u.Input < smallestCached:
	case d.model.chargesForCaching:
		u.CachedInput, u.CacheWrite = d.cached, max(0, u.Input-d.cached-3)
	default:
		u.CachedInput = d.cached / cacheBlock * cacheBlock
	}
	d.cached = u.Input
	return u
}

// answer gives the model a user's message, and has it reply.
func (r *run) answer(d *dialogue, question, reply string) value.String {
	d.add("user", signal.TextPart(question))
	r.generate(d, signal.TextPart(reply))
	return value.String(reply)
}

// use runs a tool, and returns its span.
func (r *run) use(u toolUse) *signal.Span {
	input := r.data(u.arguments).(value.Object)
	if u.tool.needsKey {
		input = input.With("api_key", value.String(testKey))
	}
	return r.span(signal.ToolCall, u.tool.name, input, func(s *signal.Span) {
		s.Attributes = fields("server.address", u.tool.host)
		switch {
		case u.tool == trackParcel && r.inIncident(r.clock) && s.Correlation[signal.Release] == firstRelease && r.chance(0.88):
			r.wait(carrierTimeout)
			r.fail(carrierTimedOut)
			r.log("error", "carrier API timed out", fields("tool", u.tool.name, "endpoint", carrierEndpoint, "timeout", carrierTimeout.String()))
		case u.tool.mishap.kind != "" && r.chance(0.02):
			r.wait(r.around(u.tool.latency))
			r.fail(u.tool.mishap)
			r.log("error", "tool call failed", fields("tool", u.tool.name, "error", u.tool.mishap.kind))
		default:
			r.wait(r.around(u.tool.latency))
			s.Output = r.data(u.result)
		}
	})
}

// retrieve embeds a query and finds the passages, best first.
func (r *run) retrieve(query string, passages []passage) {
	r.span(signal.Retrieval, "search knowledge-base", value.String(query), func(s *signal.Span) {
		r.span(signal.Embedding, "embeddings "+embedder.name, s.Input, func(call *signal.Span) {
			call.Model, call.Provider, call.Usage.Input = embedder.name, embedder.provider, tokensIn(s.Input)
			call.Attributes = value.Object{}.With("gen_ai.embeddings.dimension.count", value.Int(1536))
			r.wait(r.around(embedder.firstToken))
		})
		r.wait(r.around(45 * time.Millisecond))
		var found value.Array
		similarity := r.between(0.8, 0.93)
		for _, p := range passages {
			found = append(found, fields("id", p.id, "content", p.text).With("score", value.Float(rounded(similarity))))
			similarity -= r.between(0.03, 0.12)
		}
		s.Output, s.Attributes = found, fields("gen_ai.data_source.id", "knowledge-base")
	})
}

// given adds retrieved passages, in a message of their own so that the question stays as it was asked.
func (d *dialogue) given(passages []passage) *dialogue {
	lines := []string{"Passages:"}
	for _, p := range passages {
		lines = append(lines, "["+p.id+"] "+p.text)
	}
	d.add("system", signal.TextPart(strings.Join(lines, "\n")))
	return d
}
