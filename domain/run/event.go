package run

import "time"

// EventType says what happened.
type EventType string

// The types.
const (
	RunStarted     EventType = "run_started"
	RunSucceeded   EventType = "run_succeeded"
	RunFailed      EventType = "run_failed"
	RunCancelled   EventType = "run_cancelled"
	RunRetried     EventType = "run_retried"
	SignalReceived EventType = "signal_received"
	StepStarted    EventType = "step_started"
	StepSucceeded  EventType = "step_succeeded"
	StepFailed     EventType = "step_failed"
	StepCancelled  EventType = "step_cancelled"
	StepCaught     EventType = "step_caught"
	AttemptClaimed EventType = "attempt_claimed"
	AttemptFailed  EventType = "attempt_failed"
)

// Event is one line of a run's history.
type Event struct {
	Seq     int
	At      time.Time
	Type    EventType
	Step    string
	Attempt int
	Detail  string
	By      Actor
	Payload Payload
	Error   *Failure
}

// Actor is who sent a command, in the audit log's terms.
type Actor struct{ Principal, KeyName, Subject string }

// Message is a signal that a run has received. Its Seq is that of its event.
type Message struct {
	RunID, Name    string
	Seq            int
	IdempotencyKey string
	Payload        Payload
}

func (m *machine) record(r *openRun, e Event) {
	r.Events++
	e.Seq, e.At = r.Events, m.now
	r.history = append(r.history, e)
	r.changed = true
}

func (m *machine) recordStep(s *openStep, e Event) {
	e.Step = s.Key
	m.record(s.run, e)
}
