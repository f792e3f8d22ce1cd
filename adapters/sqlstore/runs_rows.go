package sqlstore

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/domain/run"
)

// bodyOptions keep a payload's text as it is, repeated keys included.
var bodyOptions = json.JoinOptions(json.OmitZeroStructFields(true), jsontext.AllowDuplicateNames(true),
	jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true))

// errBadBody stands for the library's errors, which can quote a payload.
var errBadBody = errors.New("a row of the run store cannot be converted to or from JSON")

// body is a row of one column, which holds a T as JSON.
type body[T any] struct{ value T }

func (b *body[T]) fields() []any { return []any{b} }

func (b *body[T]) Scan(src any) error {
	if text, _ := src.([]byte); json.Unmarshal(text, &b.value, bodyOptions) != nil {
		return errBadBody
	}
	return nil
}

func bodies[T any](s *session, query string, args ...any) ([]*T, error) {
	rows, err := all[body[T]](s, query, args...)
	return valuesIn(rows), err
}

func valuesIn[T any](rows []*body[T]) []*T {
	values := make([]*T, len(rows))
	for i, row := range rows {
		values[i] = &row.value
	}
	return values
}

// firstBody returns nil when there is no row.
func firstBody[T any](s *session, query string, args ...any) (*T, error) {
	row, err := first[body[T]](s, query, args...)
	if row == nil || err != nil {
		return nil, err
	}
	return &row.value, nil
}

// runListing is the columns of a run that change, but for its body.
type runListing struct {
	status     string
	waitingFor any
	finishedAt any
}

func listingOf(r *run.Run) runListing {
	listing := runListing{status: string(r.Status)}
	if len(r.WaitingFor) > 0 {
		listing.waitingFor = jsonText(slices.Sorted(maps.Keys(r.WaitingFor)))
	}
	if r.Parent.RunID == "" {
		listing.finishedAt = nanosOrNull(r.EndedAt)
	}
	return listing
}

// stepColumns are those from queue to awaited.
func stepColumns(s *run.Step) []any {
	if s.Status == run.Queued {
		return []any{s.Lane.Queue, s.Lane.Project, s.Lane.Task, s.AttemptAt.UnixNano(), nil, nil}
	}
	return []any{nil, nil, nil, nil, nanosOrNull(s.Due), textOrNull(s.Awaited())}
}

func nanosOrNull(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UnixNano()
}

func textOrNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func jsonText[T []string | []int64 | map[string]string](v T) string {
	text, _ := json.Marshal(v, bodyOptions) // these types cannot fail
	return string(text)
}
