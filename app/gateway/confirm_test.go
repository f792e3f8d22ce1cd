package gateway_test

import (
	"sync"
	"testing"
	"time"

	"github.com/mcpd/mcpd/adapters/totp"
	"github.com/mcpd/mcpd/domain/mcp"
	"github.com/mcpd/mcpd/domain/tool"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

const required, invalid, locked = "confirmation_required", "confirmation_invalid", "authenticator_locked"

// enrolled is a world in which ada has an Authenticator and a destructive tool.
type enrolled struct {
	*world
	seed string
}

func newEnrolled(t *testing.T) (e enrolled) {
	e.world = newWorld(t)
	e.admit("jira", permitAll, map[string]tool.Risk{"wipe": tool.Destructive})
	var err error
	e.seed, _, err = e.broker.Enrol(t.Context(), ada)
	fx.NoError(t, err)
	fx.NoError(t, e.broker.ConfirmEnrolment(t.Context(), "ada", e.code()))
	e.wait(time.Minute)
	return e
}

func (e enrolled) code() string {
	code, err := totp.Codes{}.CodeAt(e.seed, e.now)
	fx.NoError(e.t, err)
	return code
}

func (e enrolled) wipe(project, code, want string) outcome {
	e.t.Helper()
	o := e.call("jira__wipe", object{"project": project, "confirmation_code": code})
	fx.Equal(e.t, "wiping "+project, o.code, want)
	return o
}

func TestOneCodeRunsOneOfManyRacingCalls(t *testing.T) {
	e := newEnrolled(t)
	e.wipe("A", "", required)
	var racing sync.WaitGroup
	for range 16 {
		racing.Go(func() { e.call("jira__wipe", object{"project": "A", "confirmation_code": e.code()}) })
	}
	racing.Wait()
	fx.Equal(t, "calls", len(e.calls), 1)
}

func TestThreeWrongCodesEndAConfirmationAndTenLockTheAuthenticator(t *testing.T) {
	e := newEnrolled(t)
	for range 3 {
		e.wipe("A", "wrong", required)
		for range 3 {
			e.wipe("A", "wrong", invalid)
		}
	}
	e.wipe("B", "", required)
	e.wipe("B", "wrong", locked)
	e.wait(15*time.Minute - time.Second)
	e.wipe("B", e.code(), locked)
	e.wait(time.Second)
	e.wipe("B", e.code(), required)
	e.wipe("B", e.code(), "ok")
	fx.Equal(t, "calls", len(e.calls), 1)
}

func TestACodeForAPreviewedCallConfirmsNoOther(t *testing.T) {
	for name, end := range map[string]func(e enrolled, id string){
		"cancelled": func(e enrolled, id string) { fx.NoError(e.t, e.CancelConfirmation(e.t.Context(), "ada", id)) },
		"expired":   func(e enrolled, _ string) { e.wait(time.Second) },
		"given up": func(e enrolled, _ string) {
			for range 3 {
				e.wipe("scratch", "wrong", invalid)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEnrolled(t)
			id := e.wipe("scratch", "", required).refusal["confirmation_id"].(string)
			_, _, err := e.PreviewConfirmation(t.Context(), "ada", id)
			fx.NoError(t, err)
			e.wait(119 * time.Second)
			given := e.code()
			e.wipe("production", given, "confirmation_pending")
			end(e, id)
			e.wipe("production", given, required)
			e.wipe("production", given, invalid)
			e.wait(time.Minute)
			e.wipe("production", e.code(), "ok")
		})
	}
}

func TestAConfirmedCallGoesOnOnceAfterTheServerAsksForInput(t *testing.T) {
	e := newEnrolled(t)
	e.result = object{"resultType": "input_required", "requestState": "the server's"}
	goOn := func(project string, state any) outcome {
		return e.post(client{user: ada}, mcp.CallTool, object{"name": "jira__wipe", "arguments": object{"project": project}, "requestState": state})
	}
	fx.Equal(t, "with the server's own state", goOn("A", "the server's").code, required)
	first := e.wipe("A", e.code(), "ok").result["requestState"]
	second := goOn("A", first).result["requestState"]
	fx.Equal(t, "the state that the server got back", e.calls[1].Params["requestState"], any("the server's"))
	fx.Equal(t, "other arguments, and a second use", []string{goOn("B", second).code, goOn("B", first).code}, []string{required, required})
	fx.Equal(t, "calls", len(e.calls), 2)
}
