package run

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcpd/mcpd/domain/excerpt"
	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/value"
)

// maxGrantBytes is the size of payloads after which a claim takes no further task.
const maxGrantBytes = 8 << 20

// maxOutputsBytes is the most that the outputs in one grant, or those that one step's expressions read, come to.
const maxOutputsBytes = 16 << 20

// Grant is an attempt in a worker's hands.
type Grant struct {
	Ref
	Lane
	Attempt     int
	Input       value.Value
	Outputs     value.Object
	Omitted     []string // the ids of the steps whose outputs there was no room for
	Correlation map[string]string
	SpanID      string
	Until       time.Time
}

// LeaseID names the attempt.
func (g Grant) LeaseID() string { return g.RunID + "~" + g.Key + "~" + strconv.Itoa(g.Attempt) }

// IdempotencyKey is the same for each attempt of the step.
func (g Grant) IdempotencyKey() string { return g.RunID + ":" + g.Key }

// Traceparent is the W3C header under which the worker's spans join the run's trace.
func (g Grant) Traceparent() string { return "00-" + Root(g.RunID) + "-" + g.SpanID + "-01" }

// Hold is how a lease stands.
type Hold struct {
	Cancelled bool
	Until     time.Time
}

func (m *machine) enqueue(s *openStep) {
	if !m.overflows(s.run) {
		m.touch(s)
		s.Status, s.AttemptAt, s.Due = Queued, m.now, time.Time{}
	}
}

// Claim leases the tasks that have waited longest.
type Claim struct {
	Wanted
	Max         int
	Lease       time.Duration
	OmitOutputs bool
}

func (c Claim) apply(m *machine) {
	queued := must(m.stored.Queued(c.Wanted, c.Max))
	for _, ref := range slices.SortedFunc(slices.Values(queued), func(a, b Ref) int { return cmp.Compare(a.RunID, b.RunID) }) {
		m.run(ref.RunID)
	}
	size := 0
	for _, ref := range queued {
		r := m.runs[ref.RunID]
		if r == nil || size > maxGrantBytes {
			m.out.PassedOver = true
			continue
		}
		s := m.step(r, ref.Key)
		if s.Status != Queued { // another replica came first
			m.out.PassedOver = true
			continue
		}
		s.Attempt++
		s.Status, s.AttemptAt, s.Lease.Millis = Running, m.now, c.Lease.Milliseconds()
		m.extend(s)
		m.recordStep(s, Event{Type: AttemptClaimed, Attempt: s.Attempt})

		grant := Grant{Ref: ref, Lane: s.Lane, Attempt: s.Attempt, Input: m.read(r, s.Input), Correlation: r.Correlation, SpanID: s.SpanID(), Until: s.Due}
		if size += s.Input.Bytes(); !c.OmitOutputs {
			size += m.addOutputs(&grant, s)
		}
		m.out.Grants = append(m.out.Grants, grant)
	}
}

// addOutputs returns their size. The last steps have the first right to the room, since a task most often needs those.
func (m *machine) addOutputs(grant *Grant, s *openStep) (size int) {
	var fitting []*openStep
	for _, earlier := range slices.Backward(m.succeeded(s.run, s.at, s.run.workflow.Visible(s.def))) {
		if bytes := earlier.Output.Bytes(); size+bytes <= maxOutputsBytes {
			fitting, size = append(fitting, earlier), size+bytes
		} else {
			grant.Omitted = append(grant.Omitted, earlier.ID())
		}
	}
	slices.Reverse(fitting)
	slices.Reverse(grant.Omitted)
	grant.Outputs = m.outputs(fitting)
	return size
}

// extend renews a lease, but not past the attempt's timeout.
func (m *machine) extend(s *openStep) {
	m.touch(s)
	s.Lease.Until = m.now.Add(time.Duration(s.Lease.Millis) * time.Millisecond)
	s.Due = s.Lease.Until
	if deadline := s.AttemptAt.Add(s.def.Timeout); s.def.Timeout > 0 && deadline.Before(s.Due) {
		s.Due = deadline
	}
}

// lapse ends an attempt whose lease or timeout has run out. A claim that never reached its worker looks
// the same as a worker that died, so an expired lease is not held against the task's attempts.
func (m *machine) lapse(s *openStep) {
	if s.Due.Before(s.Lease.Until) {
		m.failAttempt(s, &Failure{Code: TimedOut, Message: fmt.Sprintf("the attempt took over %v", s.def.Timeout), Step: s.Key}, true)
		return
	}
	if s.Expiries++; s.Expiries == MaxExpiries {
		m.fail(s, &Failure{Code: LeaseExpired, Message: fmt.Sprintf("%d leases expired with no answer from their workers", MaxExpiries)})
		return
	}
	failure := &Failure{Code: LeaseExpired, Message: "the lease expired with no answer from its worker", Step: s.Key}
	m.closeAttempt(s, Failed, failure)
	m.recordStep(s, Event{Type: AttemptFailed, Attempt: s.Attempt, Error: failure})
	s.Error = failure
	m.enqueue(s)
}

func (m *machine) failAttempt(s *openStep, failure *Failure, retryable bool) {
	m.touch(s)
	if s.Failures++; !retryable || s.Failures >= s.def.Retry.Attempts {
		m.fail(s, failure)
		return
	}
	// The jitter comes from the attempt's name, so that the machine needs no source of randomness.
	jitter := float64(sha256.Sum256([]byte(s.SpanID()))[0]) / math.MaxUint8
	pause := s.def.Retry.Pause(s.Failures, jitter)
	m.closeAttempt(s, Failed, failure)
	m.recordStep(s, Event{Type: AttemptFailed, Attempt: s.Attempt, Detail: "again in " + pause.Round(time.Millisecond).String(), Error: failure})
	if s.Status, s.Error, s.Due = Retrying, failure, m.now.Add(pause); pause == 0 {
		m.enqueue(s)
	}
}

// leased finds the step of a lease that was once granted.
func (m *machine) leased(leaseID string) (s *openStep, attempt int) {
	runID, rest, _ := strings.Cut(leaseID, "~")
	key, number, _ := strings.Cut(rest, "~")
	attempt, _ = strconv.Atoi(number)
	if s = m.step(m.addressed(runID, "lease"), key); s == nil || s.Lane == (Lane{}) || attempt < 1 || attempt > s.Attempt {
		panic(abort{m.reach.Missing("lease")})
	}
	return s, attempt
}

// checkHeld goes by the clock, so that an answer does not depend on whether a Tick has come yet.
func (m *machine) checkHeld(s *openStep, attempt int) {
	switch {
	case attempt == s.Attempt && s.Status == Cancelled:
		refuse(fault.Conflict, "the step was cancelled, so its result is not wanted")
	case attempt != s.Attempt || !s.isLeased() || !m.now.Before(s.Due):
		refuse(fault.Conflict, "this lease has ended: it expired, timed out or was answered")
	}
}

// Heartbeat extends a lease. The first that says Starting also restarts the attempt's clock.
type Heartbeat struct {
	LeaseID  string
	Starting bool
}

func (c Heartbeat) apply(m *machine) {
	s, attempt := m.leased(c.LeaseID)
	if attempt == s.Attempt && s.Status == Cancelled {
		m.out.Hold = Hold{Cancelled: true, Until: s.EndedAt}
		return
	}
	if m.checkHeld(s, attempt); c.Starting && !s.Lease.Started {
		s.Lease.Started, s.AttemptAt = true, m.now
	}
	m.extend(s)
	m.out.Hold = Hold{Until: s.Due}
}

// Complete records a task's output. A repeat changes nothing.
type Complete struct {
	LeaseID string
	Output  value.Value
}

func (c Complete) apply(m *machine) {
	s, attempt := m.leased(c.LeaseID)
	if attempt == s.Attempt && s.Status == Succeeded && s.Phase == "" {
		return
	}
	m.checkHeld(s, attempt)
	s.Error = nil
	m.succeed(s, accept(m.keep(s.run, "the output", c.Output)))
}

// Fail records that an attempt failed. A repeat changes nothing.
type Fail struct {
	LeaseID   string
	Message   string
	Retryable bool
}

func (c Fail) apply(m *machine) {
	s, attempt := m.leased(c.LeaseID)
	if attempt == s.Refused {
		return
	}
	m.checkHeld(s, attempt)
	s.Refused = attempt
	m.failAttempt(s, &Failure{Code: TaskFailed, Message: excerpt.Of(c.Message, maxMessageBytes), Step: s.Key}, c.Retryable)
}
