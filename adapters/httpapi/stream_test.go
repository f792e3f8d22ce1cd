package httpapi

import (
	"errors"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/mcpd/mcpd/adapters/wire"
	"github.com/mcpd/mcpd/domain/scope"
	"github.com/mcpd/mcpd/spec"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// patientConn is a connection that takes any deadline.
type patientConn struct{ net.Conn }

func (patientConn) SetWriteDeadline(time.Time) error { return nil }

func TestUnreadExportsHoldUpOnlyTheirOwnProjectsHeavyOnes(t *testing.T) {
	app, s, part := fiber.New(), &Server{}, wire.Line{Text: make([]byte, slightExportBytes)}
	synctest.Test(t, func(t *testing.T) {
		export := func(project string, parts int) (*fasthttp.Response, error) {
			call := &fasthttp.RequestCtx{}
			call.Init2(patientConn{}, nil, false)
			r := &request{ctx: t.Context(), http: app.AcquireCtx(call), op: &spec.Operation{Scope: "read"}, projectName: project, caller: scope.NewKeyring(nil, nil).Identify("")}
			defer r.release()
			t.Cleanup(call.Response.ResetBody)
			return &call.Response, s.stream(r, func(yield func(wire.Line, error) bool) {
				for i := 0; i < parts && yield(part, nil); i++ {
				}
			})
		}
		served := func(project string, parts int) *fasthttp.Response {
			t.Helper()
			response, err := export(project, parts)
			fx.NoError(t, err)
			return response
		}
		const heavy, streamed = 3, 20
		long := served("acme", streamed)
		var short *fasthttp.Response
		for range heavyExports - 1 {
			short = served("acme", heavy)
		}
		_, err := export("acme", heavy)
		fx.Equal(t, "one more is told to return", errors.Is(err, errExportsBusy), true)
		served("acme", 1)
		served("beta", heavy)

		short.ResetBody() // its client has gone
		served("acme", heavy)
		read, err := io.Copy(io.Discard, long.BodyStream())
		fx.NoError(t, err)
		fx.Equal(t, "bytes", read, streamed*slightExportBytes)
		served("acme", heavy)
	})
}
