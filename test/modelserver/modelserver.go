// Package modelserver is a local server that speaks OpenAI's Chat Completions API.
package modelserver

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Key is the one that the server takes.
const Key = "model-server-key"

// Question is what a request asked.
type Question struct {
	Model, System, User string
	Temperature         *float64
}

// Server answers at URL + "/chat/completions".
type Server struct {
	URL   string
	mu    sync.Mutex
	asked []Question
}

// Start checks each request against the API, and leaves its answer to a function, which is told how many came before.
func Start(t *testing.T, answer func(q Question, earlier int) http.HandlerFunc) *Server {
	s, routes := &Server{}, http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Model       string
			Messages    []struct{ Role, Content string }
			Temperature *float64
		}
		decoder := json.NewDecoder(r.Body)
		decoder.DisallowUnknownFields()
		switch err := decoder.Decode(&body); {
		case r.Header.Get("Authorization") != "Bearer "+Key:
			Refusal(401, "invalid_api_key", "")(w, r)
		case err != nil || r.Header.Get("Content-Type") != "application/json" || body.Model == "" ||
			len(body.Messages) != 2 || body.Messages[0].Role != "system" || body.Messages[1].Role != "user":
			t.Errorf("not a chat request: %+v, error %v", body, err)
			Refusal(400, "invalid_value", "messages")(w, r)
		default:
			q := Question{body.Model, body.Messages[0].Content, body.Messages[1].Content, body.Temperature}
			s.mu.Lock()
			earlier := len(s.asked)
			s.asked = append(s.asked, q)
			s.mu.Unlock()
			answer(q, earlier)(w, r)
		}
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// Asked lists the questions so far.
func (s *Server) Asked() []Question {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.asked)
}

type object = map[string]any

// Completion answers with one choice.
func Completion(content, finishReason string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(object{
			"id": "chatcmpl-1", "object": "chat.completion", "created": 1772359200, "model": "local",
			"choices": []object{{"index": 0, "finish_reason": finishReason, "logprobs": nil, "message": object{"role": "assistant", "content": content, "refusal": nil}}},
			"usage":   object{"prompt_tokens": 9, "completion_tokens": 3, "total_tokens": 12},
		})
	}
}

// Reply is a Completion that ended by itself.
func Reply(content string) http.HandlerFunc { return Completion(content, "stop") }

// Refusal answers with an error whose message quotes the key, as real ones do, and asks for no wait.
func Refusal(status int, code, param string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(object{"error": object{"message": "Refused for " + Key, "type": "invalid_request_error", "param": param, "code": code}})
	}
}

// Silence never answers.
func Silence(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
