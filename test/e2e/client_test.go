package e2e

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	rpcstatus "google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"
)

type object = map[string]any

// answer is an HTTP response, read whole.
type answer struct {
	t      *testing.T
	status int
	header http.Header
	body   []byte
}

// call sends a request. A string, []byte or io.Reader (chunked) is sent as it is, and
// anything else as JSON. headers are names and values in turn.
func (d *daemon) call(method, path string, body any, headers ...string) answer {
	d.t.Helper()
	a, err := d.try(method, path, body, headers...)
	must(d.t, err)
	return a
}

// try is call for other goroutines, and for a daemon that may be gone.
func (d *daemon) try(method, path string, body any, headers ...string) (answer, error) {
	var content io.Reader
	switch body := body.(type) {
	case nil:
	case string:
		content = strings.NewReader(body)
	case []byte:
		content = bytes.NewReader(body)
	case io.Reader:
		content = io.MultiReader(body)
	default:
		text, err := json.Marshal(body)
		if err != nil {
			return answer{}, err
		}
		content = bytes.NewReader(text)
	}
	request, err := http.NewRequestWithContext(d.t.Context(), method, d.url+path, content)
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	for pair := range slices.Chunk(headers, 2) {
		if request.Header.Set(pair[0], pair[1]); pair[0] == "Host" {
			request.Host = pair[1]
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return answer{d.t, response.StatusCode, response.Header, text}, err
}

// get reads a route under /v1/api that must succeed.
func (d *daemon) get(path string, headers ...string) object {
	d.t.Helper()
	return d.call("GET", "/v1/api"+path, nil, headers...).want(200).json()
}

// list is get for a list's items.
func (d *daemon) list(path string, headers ...string) []object {
	d.t.Helper()
	return objects(d.get(path, headers...)["items"])
}

// ingest sends a native batch, all of which must be accepted.
func (d *daemon) ingest(batch object, headers ...string) {
	d.t.Helper()
	if result := d.call("POST", "/v1/ingest", batch, headers...).want(200).json(); result["rejected_count"] != 0.0 {
		d.t.Fatalf("rejected: %v", result["rejected"])
	}
}

func (a answer) want(status int) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("status %d, want %d: %.500s", a.status, status, a.body)
	}
	return a
}

func (a answer) json() (decoded object) {
	a.t.Helper()
	if err := json.Unmarshal(a.body, &decoded); err != nil {
		a.t.Fatalf("%v: %.500s", err, a.body)
	}
	return decoded
}

func objects(list any) (items []object) {
	values, _ := list.([]any)
	for _, item := range values {
		members, _ := item.(object)
		items = append(items, members)
	}
	return items
}

func traceID(n int) string { return fmt.Sprintf("%032x", n) }
func spanID(n int) string  { return fmt.Sprintf("%016x", n) }

// span is a native span with the fields that it needs, and any others.
func span(trace, id int, fields object) object {
	s := object{"trace_id": traceID(trace), "span_id": spanID(id), "name": "step", "started_at": "2026-03-01T10:00:00Z", "duration_ms": 100}
	maps.Copy(s, fields)
	return s
}

// digest restates how a user id is stored.
func digest(key, id string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(id))
	return fmt.Sprintf("sha256:%x", mac.Sum(nil)[:12])
}

// wantRefusal reads an error in the API's shape or in OTLP's.
func (a answer) wantRefusal(status int, parts ...string) answer {
	a.t.Helper()
	var decoded rpcstatus.Status
	if a.want(status).header.Get("Content-Type") == protobufMedia {
		must(a.t, proto.Unmarshal(a.body, &decoded))
	} else {
		decoded.Message, _ = a.json()["error"].(string)
	}
	if decoded.GetMessage() == "" || bytes.Contains(a.body, []byte(privateText)) {
		a.t.Errorf("the error is empty, or quotes the payload: %.500s", a.body)
	}
	wantText(a.t, decoded.GetMessage(), parts...)
	return a
}
