// Toolserver is a stateless MCP server that does next to nothing, so that what stands in front of it shows.
// The path /N/mcp has N tools. With -proxy it is a bare reverse proxy to such a server instead.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"sync"
)

type object = map[string]any

func main() {
	listen, behind := flag.String("listen", "127.0.0.1:0", "its address"), flag.String("proxy", "", "the URL of the server to stand in front of")
	flag.Parse()
	target, err := url.Parse(*behind)
	if err != nil {
		log.Fatal(err)
	}
	if *behind == "" {
		http.HandleFunc("POST /{tools}/mcp", serve)
	} else {
		http.Handle("/", &httputil.ReverseProxy{
			Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, Transport: &http.Transport{MaxIdleConnsPerHost: 256}, BufferPool: &buffers{},
		})
	}
	log.Fatal(http.ListenAndServe(*listen, nil))
}

// buffers spares the proxy 32 KiB of garbage a call.
type buffers struct{ pool sync.Pool }

func (b *buffers) Put(buffer []byte) { b.pool.Put(&buffer) }

func (b *buffers) Get() []byte {
	if buffer, ok := b.pool.Get().(*[]byte); ok {
		return *buffer
	}
	return make([]byte, 32<<10)
}

func serve(w http.ResponseWriter, r *http.Request) {
	var request struct {
		ID     any
		Method string
		Params struct{ Arguments struct{ Query string } }
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), 400)
		return
	}
	result := object{"content": []object{{"type": "text", "text": "Found 3 issues for: " + request.Params.Arguments.Query}}}
	switch request.Method {
	case "server/discover":
		result = object{"supportedVersions": []string{"2026-07-28"}, "capabilities": object{"tools": object{}}}
	case "tools/list":
		count, _ := strconv.Atoi(r.PathValue("tools"))
		tools, text := make([]object, count), object{"type": "string"}
		for i := range tools {
			tools[i] = object{"name": fmt.Sprint("tool", i), "description": "Searches issues.", "inputSchema": object{"type": "object", "properties": object{"project": text, "query": text}}}
		}
		result = object{"tools": tools}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{"jsonrpc": "2.0", "id": request.ID, "result": result})
}
