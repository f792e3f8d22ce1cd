package gatewayhttp

import (
	"bufio"
	"bytes"
	"net/http"

	"github.com/valyala/fasthttp"

	"github.com/mcpd/mcpd/domain/identity"
)

// localRole is the key of a caller's role where no certificate gives it. No request from the network can set it.
type localRole struct{}

type inMemory struct {
	serve fasthttp.RequestHandler
	role  identity.Role
}

// InMemory is the way to the port for a role in the same process. Its requests meet all the checks that others do.
func (s *Server) InMemory(role identity.Role) http.RoundTripper {
	return inMemory{s.app.Handler(), role}
}

func (m inMemory) RoundTrip(request *http.Request) (*http.Response, error) {
	var wire bytes.Buffer
	var call fasthttp.RequestCtx
	call.Init(&fasthttp.Request{}, nil, quiet{})
	if err := request.Write(&wire); err != nil {
		return nil, err
	}
	if err := call.Request.Read(bufio.NewReader(&wire)); err != nil {
		return nil, err
	}
	call.SetUserValue(localRole{}, m.role)
	m.serve(&call)
	if _, err := call.Response.WriteTo(&wire); err != nil {
		return nil, err
	}
	return http.ReadResponse(bufio.NewReader(&wire), request)
}
