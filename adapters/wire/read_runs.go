package wire

import (
	"cmp"
	"fmt"
	"time"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/run"
	"github.com/mcpd/mcpd/domain/value"
	"github.com/mcpd/mcpd/domain/workflow"
)

// readRunBody is readMembers for a body that may be left out.
func readRunBody(document value.Value, read func(*fields)) error {
	members, ok := document.(value.Object)
	if !ok && document != (value.Null{}) {
		return fault.New(fault.Invalid, "the body must be a JSON object")
	}
	return readMembers(members, read)
}

// ReadRunRequest reads a RunRequest.
func ReadRunRequest(document value.Value) (start run.Start, _ error) {
	err := readRunBody(document, func(f *fields) {
		if start.Definition = f.text("definition"); start.Definition == "" {
			f.mustBe("definition", "the name of a workflow")
		}
		start.Version, start.Input, start.IdempotencyKey = int(f.wholeWithin("version", 1, 1e9, 0)), f.any("input"), f.text("idempotency_key")
		given := f.nested("correlation")
		if len(given.members) > 64 {
			f.mustBe("correlation", "an object of correlation fields")
			return
		}
		for _, member := range given.members {
			if text := given.text(member.Key); text != "" {
				start.Correlation = orEmpty(start.Correlation)
				start.Correlation[member.Key] = text
			}
		}
	})
	return start, err
}

// ReadClaim reads a Claim, the project that it names if any, and how long it may wait. The caller sets its reach.
func ReadClaim(document value.Value) (claim run.Claim, project string, wait time.Duration, _ error) {
	const mostTasks = 1000
	err := readRunBody(document, func(f *fields) {
		project = f.text("project")
		if claim.Queue = cmp.Or(f.text("queue"), workflow.DefaultQueue); !workflow.IsName(claim.Queue) {
			f.mustBe("queue", workflow.NameRule)
		}
		for i, task := range f.array("tasks") {
			if i == mostTasks || !workflow.IsName(value.Text(task)) {
				f.mustBe("tasks", fmt.Sprintf("a list of up to %d names, each of %s", mostTasks, workflow.NameRule))
				return
			}
			claim.Tasks = append(claim.Tasks, value.Text(task))
		}
		claim.Max, claim.OmitOutputs = int(f.wholeWithin("max", 1, 100, 1)), f.truth("omit_steps", false)
		claim.Lease = time.Duration(f.wholeWithin("lease_ms", 100, 86_400_000, 30_000)) * time.Millisecond
		wait = time.Duration(f.wholeWithin("wait_ms", 0, 60_000, 0)) * time.Millisecond
	})
	return claim, project, wait, err
}

// ReadCompletion reads a Completion.
func ReadCompletion(leaseID string, document value.Value) (run.Command, error) {
	complete := run.Complete{LeaseID: leaseID}
	err := readRunBody(document, func(f *fields) { complete.Output = f.any("output") })
	return complete, err
}

// ReadAttemptFailure reads an AttemptFailure.
func ReadAttemptFailure(leaseID string, document value.Value) (run.Command, error) {
	fail := run.Fail{LeaseID: leaseID}
	err := readRunBody(document, func(f *fields) {
		if fail.Message, fail.Retryable = f.text("error"), f.truth("retryable", true); f.any("error") == nil {
			f.mustBe("error", "a text that says what went wrong")
		}
	})
	return fail, err
}
