package bootstrap

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"strconv"
	"strings"
	"time"
)

// givenKey is a key, or file:PATH. In the config file it may be {name, key}.
type givenKey struct {
	Name string `json:"name"`
	Key  string `json:"key"`
}

func (k *givenKey) UnmarshalText(text []byte) error {
	k.Key = strings.TrimSpace(string(text))
	return nil
}

func (k *givenKey) UnmarshalJSON(text []byte) error {
	type named givenKey // without this method
	if json.Unmarshal(text, &k.Key) == nil || json.Unmarshal(text, (*named)(k)) == nil {
		return nil
	}
	return errors.New(`a key is a string, or {"name": …, "key": …}`)
}

// byteSize is a number of bytes, which may be written with KiB, MiB or GiB.
type byteSize int64

var sizeUnits = map[string]float64{"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30}

func (s *byteSize) UnmarshalText(text []byte) error {
	size := strings.ToLower(strings.TrimSpace(string(text)))
	digits := strings.TrimRight(size, "kmgib")
	n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	if n *= sizeUnits[size[len(digits):]]; err != nil || math.IsNaN(n) || n < 1 || n > 1<<30 {
		return errors.New("want a size from 1 byte to 1GiB, such as 32MiB")
	}
	*s = byteSize(n)
	return nil
}

func (s *byteSize) UnmarshalJSON(text []byte) error {
	return s.UnmarshalText([]byte(strings.Trim(string(text), `"`)))
}

func (s *byteSize) String() string {
	if *s%(1<<20) == 0 {
		return strconv.Itoa(int(*s>>20)) + " MiB"
	}
	return strconv.Itoa(int(*s)) + " bytes"
}

// interval is a duration such as 90m.
type interval time.Duration

func (i *interval) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(string(text))
	if err != nil || d <= 0 {
		return errors.New("want a duration such as 30m or 1h")
	}
	*i = interval(d)
	return nil
}

func parseRanges(flag string, texts []string) (ranges []netip.Prefix, _ error) {
	for _, text := range texts {
		prefix, err := netip.ParsePrefix(strings.TrimSpace(text))
		if err != nil {
			return nil, fmt.Errorf("%s must be a range such as 10.1.0.0/16 or 10.1.2.3/32, not %q", flag, text)
		}
		ranges = append(ranges, prefix)
	}
	return ranges, nil
}
