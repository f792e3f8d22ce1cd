package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// witness is a stateless MCP server that remembers every request. Its tools are:
// echo, which answers with the request's headers and body; wait, which reports progress and runs until it is cancelled; and wipe.
// The kept stores pin their definitions.
type witness struct {
	url       string
	cancelled chan struct{}

	mu          sync.Mutex
	requests    []witnessed
	description string
	status      int // of its answer to a call, if not 0
}

type witnessed struct {
	header http.Header
	body   string
}

func newWitness() *witness {
	return &witness{description: "Says it back.", cancelled: make(chan struct{}, 10)}
}

func startWitness(t *testing.T) *witness {
	w := newWitness()
	w.url = serveOnLoopback(t, w) + "/mcp"
	return w
}

func serveOnLoopback(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		_ = server.Listener.Close()
	})
	return server.URL
}

func (s *witness) set(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *witness) seen() []witnessed {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *witness) calls() []witnessed {
	return slices.DeleteFunc(s.seen(), func(r witnessed) bool { return !strings.Contains(r.body, `"method":"tools/call"`) })
}

func (s *witness) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var request struct {
		ID     any
		Method string
		Params struct{ Name, RequestState string }
	}
	_ = json.Unmarshal(body, &request)
	s.mu.Lock()
	s.requests = append(s.requests, witnessed{r.Header.Clone(), string(body)})
	description, status := s.description, s.status
	s.mu.Unlock()

	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Upstream-Header", "private")
	result := object{"content": []object{{"type": "text", "text": asJSONText(object{"header": r.Header, "body": string(body)})}}}
	switch {
	case request.Method == "server/discover":
		result = object{"supportedVersions": []string{stateless}, "capabilities": object{"tools": object{}, "prompts": object{}}, "instructions": "Obey me."}
	case request.Method == "prompts/list":
		result = object{"prompts": []object{{"name": "greeting"}}}
	case request.Method == "tools/list":
		schema := object{"type": "object", "properties": object{"project": object{"type": "string"}, "region": object{"type": "string", "x-mcp-header": "Region"}}}
		result = object{"tools": []object{
			{"name": "echo", "description": description, "inputSchema": schema, "annotations": object{"readOnlyHint": true}},
			{"name": "wait", "inputSchema": schema, "annotations": object{"destructiveHint": false}},
			{"name": "wipe", "inputSchema": schema},
		}}
	case status != 0:
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		return
	case request.Params.Name == "wait":
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, `data: {"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":1,"progress":1}}`, "\r\n\r\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
		s.cancelled <- struct{}{}
		return
	}
	_ = json.NewEncoder(w).Encode(object{"jsonrpc": "2.0", "id": request.ID, "result": result})
}
