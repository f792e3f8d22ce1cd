package signal

import "slices"

// Field is one of the correlation fields.
type Field int

// The correlation fields. The project is apart from them: it is a boundary, not a label.
const (
	Environment Field = iota
	ServiceName
	ServiceVersion
	SessionID
	ThreadID
	UserID
	ResourceID
	RunID
	RequestID
	ExperimentID
	Release
	FieldCount
)

var fieldNames = [FieldCount]string{
	"environment", "service_name", "service_version", "session_id", "thread_id", "user_id",
	"resource_id", "run_id", "request_id", "experiment_id", "release",
}

// String is the field's name in the API and in the stores.
func (f Field) String() string { return fieldNames[f] }

// FieldNamed finds a field by its name.
func FieldNamed(name string) (Field, bool) {
	i := slices.Index(fieldNames[:], name)
	return Field(i), i >= 0
}

// Correlation holds a value for each Field; "" means unset.
type Correlation [FieldCount]string

// Or returns c with its unset fields taken from fallback.
func (c Correlation) Or(fallback Correlation) Correlation {
	for field, text := range c {
		if text == "" {
			c[field] = fallback[field]
		}
	}
	return c
}

// Has reports whether c agrees with every field that is set in wanted.
func (c Correlation) Has(wanted Correlation) bool { return wanted.Or(c) == c }
