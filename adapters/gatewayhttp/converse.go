package gatewayhttp

import (
	"bufio"
	"cmp"
	"context"
	"net"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/mcpd/mcpd/app/gateway"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/refusal"
)

const (
	// lookEvery is how soon a client that has hung up is noticed.
	lookEvery = 400 * time.Millisecond
	heartbeat = 15 * time.Second
)

type handler func(context.Context, gateway.Request) (gateway.Reply, error)

// conversation is a request that is served on a goroutine of its own, since a Fiber handler must return before it can stream.
type conversation struct {
	conn     net.Conn
	hangUp   context.CancelFunc
	messages chan mcp.Message
	over     chan struct{} // closed once reply and err are set
	reply    gateway.Reply
	err      error
}

// converse answers with JSON, unless something is sent ahead of the reply.
func (s *Server) converse(c *fiber.Ctx, serve handler, request gateway.Request) error {
	ctx, cancel := context.WithCancel(context.Background())
	talk := &conversation{conn: c.Context().Conn(), hangUp: cancel, messages: make(chan mcp.Message), over: make(chan struct{})}
	request.Send = func(m mcp.Message) {
		select {
		case talk.messages <- m:
		case <-ctx.Done():
		}
	}
	s.workers.start(func() {
		defer close(talk.over)
		defer s.survive(&talk.err)
		talk.reply, talk.err = serve(ctx, request)
	})
	looks := time.NewTicker(lookEvery)
	defer looks.Stop()
	for {
		select {
		case <-looks.C:
			if hasHungUp(talk.conn) {
				cancel()
			}
		case first := <-talk.messages:
			c.Set(fiber.HeaderContentType, "text/event-stream")
			c.Set("X-Accel-Buffering", "no")
			c.Context().SetBodyStreamWriter(func(w *bufio.Writer) { talk.stream(w, first) })
			return nil
		case <-talk.over:
			cancel()
			return talk.answer(c)
		}
	}
}

func (t *conversation) answer(c *fiber.Ctx) error {
	if t.err != nil {
		return t.err
	}
	if c.Status(cmp.Or(t.reply.Status, 200)); t.reply.Session != "" {
		c.Set("Mcp-Session-Id", t.reply.Session)
	}
	if t.reply.Status == 405 {
		c.Set(fiber.HeaderAllow, "POST")
	}
	if t.reply.Message.IsZero() {
		return nil
	}
	return sendJSON(c, t.reply.Message.Append(make([]byte, 0, 512)))
}

func (t *conversation) stream(w *bufio.Writer, first mcp.Message) {
	defer t.hangUp()
	var wroteAt time.Time
	write := func(m mcp.Message) bool {
		event := []byte(":\n\n")
		if !m.IsZero() {
			event = append(m.Append([]byte("event: message\ndata: ")), "\n\n"...)
		}
		wroteAt = time.Now()
		_ = t.conn.SetWriteDeadline(wroteAt.Add(writeTimeout))
		_, _ = w.Write(event) // Flush tells
		return w.Flush() == nil
	}
	looks := time.NewTicker(lookEvery)
	defer looks.Stop()
	for alive := write(first); alive; {
		select {
		case m := <-t.messages:
			alive = write(m)
		case <-looks.C:
			alive = !hasHungUp(t.conn) && (time.Since(wroteAt) < heartbeat-lookEvery || write(mcp.Message{}))
		case <-t.over:
			last := t.reply.Message
			if t.err != nil { // too late for a status
				last = (&mcp.Error{Code: mcp.CodeInternal, Message: string(refusal.From(t.err).Code)}).Response(last.ID)
			}
			write(last)
			return
		}
	}
}
