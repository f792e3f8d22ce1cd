package e2e

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"testing"
)

// This file holds the keys and the refusals that the tests of access share.

const (
	refusalNoKey      = "this endpoint needs an API key; send it as `Authorization: Bearer <key>`"
	refusalUnknownKey = "that key is not one this daemon knows"
)

var scopeActivities = map[string]string{
	"ingest": "ingesting", "read": "reading", "write": "writing", "admin": "administration", "execute": "executing runs", "worker": "working on steps",
}

func refusalOfScope(scope string) string {
	return "that key is not valid for " + scopeActivities[scope]
}
func refusalOfProject(name string) string {
	return fmt.Sprintf("that key does not reach the project %q", name)
}

// tenantKey is the key of one scope under a project of tenantConfig, or at its "top".
func tenantKey(place, scope string) string { return "plantedkey0" + place + "0" + scope }

// tenantConfig gives each scope a key of its own at the top level, under acme and under beta.
func tenantConfig() object {
	keys := func(place string) object {
		lists := object{}
		for scope := range scopeActivities {
			lists[scope+"_keys"] = []object{{"name": place + " " + scope, "key": tenantKey(place, scope)}}
		}
		return lists
	}
	config := keys("top")
	config["projects"] = object{"acme": keys("acme"), "beta": keys("beta")}
	return config
}

func startTenants(t *testing.T, flags ...string) *daemon {
	t.Helper()
	return start(t, append(flags, "--config", configFile(t, tenantConfig()))...)
}

func keyHeader(key string) []string { return []string{"X-Mcpd-Key", key} }

func tenantHeader(place, scope string) []string { return keyHeader(tenantKey(place, scope)) }

// keyCarriers are the three ways to send a key.
func keyCarriers(key string) [][]string {
	return [][]string{
		keyHeader(key),
		{"Authorization", "Bearer " + key},
		{"Authorization", "Basic " + base64.StdEncoding.EncodeToString([]byte("anyone:"+key))},
	}
}

func keyPrincipal(key string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(key)))[:16] }

// storeSample stores a sample in a project of tenantConfig, where no one key may send all six signals.
func (d *daemon) storeSample(project string, n accessSample) {
	d.t.Helper()
	batch := n.batch()
	d.ingest(object{"spans": batch["spans"], "logs": batch["logs"], "metrics": batch["metrics"]}, tenantHeader(project, "ingest")...)
	for kind, path := range map[string]string{"scores": "scores", "feedback": "feedback", "aspect_notes": "traces/" + n.trace() + "/aspect-notes"} {
		records, _ := batch[kind].([]object)
		d.call("POST", "/v1/api/"+path, records[0], tenantHeader(project, "write")...).want(201)
	}
}

func (a answer) wantDenial(status int, message string) {
	a.t.Helper()
	if got := a.want(status).json()["error"]; got != message {
		a.t.Fatalf("refused with %q, want %q", got, message)
	}
}
