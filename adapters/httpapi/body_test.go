package httpapi

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/mcpd/mcpd/app/ingest"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/spec"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

func TestTheTimeToSendABodyIsNotTakenFromTheTimeToWorkOnIt(t *testing.T) {
	const text = "{}"
	call := fiber.New().AcquireCtx(&fasthttp.RequestCtx{})
	call.Request().SetBodyStream(strings.NewReader(text), len(text))
	synctest.Test(t, func(t *testing.T) {
		s := &Server{API: API{Budget: &ingest.Budget{MaxBody: 100}}}
		r := &request{ctx: t.Context(), http: call, op: &spec.Operation{Scope: "ingest"}, caller: scope.NewKeyring(nil, nil).Identify("")}
		defer r.release()
		r.startClock()
		time.Sleep(readTimeout + time.Second)
		fx.Equal(t, "the time is up", r.ctx.Err() != nil, true)

		body, err := s.admit(r)
		fx.NoError(t, err)
		fx.Equal(t, "the body", string(body), text)
		deadline, _ := r.ctx.Deadline()
		fx.Equal(t, "the time left", time.Until(deadline), readTimeout)
	})
}
