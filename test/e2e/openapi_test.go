package e2e

import (
	"bytes"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// specChecker validates answers against the schemas that the API spec declares for them.
type specChecker struct {
	t        *testing.T
	paths    object
	compiler *jsonschema.Compiler
}

func newSpecChecker(t *testing.T, text []byte) specChecker {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	must(t, err)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	must(t, compiler.AddResource("urn:spec", document))
	return specChecker{t, valueAt(document, "paths").(object), compiler}
}

// check takes a status or "default".
func (c specChecker) check(method, path, response string, a answer) {
	c.t.Helper()
	at := fmt.Sprintf("urn:spec#/paths/%s/%s/responses/%s/content/application~1json/schema", url.PathEscape(strings.ReplaceAll(path, "/", "~1")), method, response)
	if schema, err := c.compiler.Compile(at); err != nil {
		c.t.Fatalf("%s %s declares no schema for %s: %v", method, path, response, err)
	} else if body, err := jsonschema.UnmarshalJSON(bytes.NewReader(a.body)); err != nil {
		c.t.Errorf("%s %s: %v", method, path, err)
	} else if err := schema.Validate(body); err != nil {
		c.t.Errorf("%s %s: %v", method, path, err)
	}
	wantText(c.t, a.header.Get("Content-Type"), "application/json")
}

func TestEveryJSONAnswerFitsItsDeclaredSchema(t *testing.T) {
	t.Parallel()
	d := startShop(t)
	text, err := os.ReadFile("../../spec/mcpd.spec.json")
	must(t, err)
	if !bytes.Equal(d.call("GET", "/v1/openapi.json", nil).want(200).body, text) {
		t.Error("/v1/openapi.json is not spec/mcpd.spec.json")
	}
	spec := newSpecChecker(t, text)
	// An operation that is not named here needs neither a body nor a parameter.
	bodies := object{
		"ingest": object{"spans": []any{span(7, 1, nil), "bad"}}, "createScore": object{"name": "q", "value": 1}, "createFeedback": object{"comment": "ok"},
		"createAspectNote": object{"aspect": "goal", "text": "a refund"}, "previewRedaction": []any{1},
	}
	queries := map[any][]string{
		"listTraces": {"previews=true", "limit=1"}, "getMetricSeries": {"name=orders&group_by=shop", "name=wait", "name=load"},
		"getAnalytics": {"", "group_by=model", "group_by=user_id"}, "exportSubject": {"counts_only=true"},
	}
	fill := strings.NewReplacer("{trace_id}", traceID(1), "{user_id}", "bob")

	sampled := map[any]bool{}
	for _, op := range sampledOperations(t) {
		sampled[op.ID] = true
	}
	for _, method := range []string{"post", "get", "delete"} { // deletions last, so that the reads find something
		for path, item := range spec.paths {
			op, _ := valueAt(item, method).(object)
			success := "200"
			if valueAt(op, "responses.201") != nil {
				success = "201"
			}
			if !sampled[op["operationId"]] || valueAt(op, "responses."+success+".content.application/json.schema") == nil {
				continue
			}
			send := func(project, query string) answer {
				return d.call(strings.ToUpper(method), fill.Replace(path)+"?"+query, bodies[fmt.Sprint(op["operationId"])], "X-Mcpd-Project", project)
			}
			variants, special := queries[op["operationId"]]
			if !special {
				variants = []string{""}
			}
			for _, query := range variants {
				for _, project := range []string{"default", "decoy", "empty"} {
					switch a := send(project, query); {
					case fmt.Sprint(a.status) == success:
						spec.check(method, path, success, a)
					case a.status == 404 && project == "empty":
						spec.check(method, path, "default", a)
					default:
						t.Errorf("%s %s?%s gave %d: %s", method, path, query, a.status, a.body)
					}
				}
			}
			if op["x-scope"] != "none" {
				spec.check(method, path, "default", send("default", "oops=1").want(400))
			}
		}
	}
}
