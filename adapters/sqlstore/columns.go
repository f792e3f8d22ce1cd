package sqlstore

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"time"

	"github.com/mcpd/mcpd/domain/analytics"
)

// The types here view a domain field as a column, both to bind it and to scan into it.

// nanos is a time as nanoseconds since 1970.
type nanos time.Time

func (n *nanos) Value() (driver.Value, error) { return time.Time(*n).UnixNano(), nil }

func (n *nanos) Scan(src any) error {
	count, ok := src.(int64)
	if !ok {
		return unexpected(src)
	}
	*n = nanos(time.Unix(0, count).UTC())
	return nil
}

// optional is text that is NULL when empty, which keeps it out of partial indexes.
type optional string

func (o *optional) Value() (driver.Value, error) {
	if *o == "" {
		return nil, nil
	}
	return string(*o), nil
}

func (o *optional) Scan(src any) error {
	text, ok := src.(string)
	if *o = optional(text); !ok && src != nil {
		return unexpected(src)
	}
	return nil
}

// asJSON is a list or a map as JSON text, NULL when empty.
type asJSON[T []string | map[string]int64] struct{ field *T }

func (j asJSON[T]) Value() (driver.Value, error) {
	if len(*j.field) == 0 {
		return nil, nil
	}
	text, err := json.Marshal(*j.field)
	return string(text), err
}

func (j asJSON[T]) Scan(src any) error {
	switch text := src.(type) {
	case string:
		return json.Unmarshal([]byte(text), j.field)
	case []byte:
		return json.Unmarshal(text, j.field)
	}
	return nil
}

type latency analytics.Latency

func (l *latency) Value() (driver.Value, error) { return analytics.Latency(*l).Encode(), nil }

func (l *latency) Scan(src any) error {
	encoded, _ := src.([]byte)
	decoded, err := analytics.DecodeLatency(encoded)
	*l = latency(decoded)
	return err
}

func unexpected(src any) error { return fmt.Errorf("unexpected column of type %T", src) }

// driverValue takes the common fields by a short way, since a driver would reflect on each.
func driverValue(field any) (any, error) {
	switch field := field.(type) {
	case *int64:
		return *field, nil
	case *bool:
		return *field, nil
	case *string:
		return *field, nil
	case driver.Valuer:
		return field.Value()
	}
	return driver.DefaultParameterConverter.ConvertValue(field)
}
