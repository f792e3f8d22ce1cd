package signalfile_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/mcpd/mcpd/adapters/otlp"
	"github.com/mcpd/mcpd/adapters/signalfile"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

func forSeeds(t *testing.T, check func(t *testing.T, random *rand.Rand)) {
	for seed := range uint64(300) {
		if check(t, rand.New(rand.NewPCG(seed, 0))); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

func TestEverySoundRecordIsFoundOnItsLineWhateverLiesBetween(t *testing.T) {
	forSeeds(t, func(t *testing.T, random *rand.Rand) {
		file, ending := pick(random, "", "\uFEFF"), pick(random, "\n", "\r\n")
		var want []string
		for n := range 1 + random.IntN(12) {
			payload := strings.Repeat(pick(random, "x", `\"}`, `\n{`, "é", `\\`), pick(random, 0, 3, 2000))
			record := fmt.Sprintf(`{"signal":"s%d","input":[{"text":"%s"},{}],"n":18446744073709551616}`, n, payload)
			var pretty bytes.Buffer
			if indent := pick(random, "", "", "  ", "\t"); indent != "" && json.Indent(&pretty, []byte(record), "", indent) == nil {
				record = strings.ReplaceAll(pretty.String(), "\n", ending)
			}
			file += strings.Repeat(ending, random.IntN(3))
			outcome := fmt.Sprint("s", n)
			if random.IntN(3) == 0 {
				record, outcome = record[:1+random.IntN(len(record)-1)], "!"
			}
			want = append(want, fmt.Sprintf("f:%d %s", 1+strings.Count(file, "\n"), outcome))
			file += record + ending
		}
		packed := pick(random, strings.Clone, gzipped, zstded)(file)
		if got := outline(iotest.HalfReader(strings.NewReader(packed))); !slices.EqualFunc(got, want, strings.HasPrefix) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestDamageIsReportedWithoutQuotingTheFile(t *testing.T) {
	line := `{"signal":"log","secretsecret":["secretsecret"]}` + "\n"
	protobuf := request(t, otlp.Traces, true, []int{2})
	forSeeds(t, func(t *testing.T, random *rand.Rand) {
		file := []byte(pick(random, line+line, gzipped(line), zstded(line), protobuf, prefixed(protobuf, zstded(line), line)))
		for range 1 + random.IntN(3) {
			file[random.IntN(len(file))] = byte(random.Uint32())
		}
		for record, err := range signalfile.NewReader(limit).Records(bytes.NewReader(file)) {
			if err != nil && strings.Contains(err.Error(), "secret") {
				t.Errorf("the error quotes the file: %v", err)
			}
			if err == nil && !record.Protobuf && !json.Valid(record.Body) {
				t.Errorf("a record is not JSON: %q", record.Body)
			}
		}
	})
}

func TestHalvingKeepsEachSignalWithItsResourceAndScope(t *testing.T) {
	forSeeds(t, func(t *testing.T, random *rand.Rand) {
		shape := make([][]int, 1+random.IntN(3))
		for i := range shape {
			for range 1 + random.IntN(3) {
				shape[i] = append(shape[i], 1+random.IntN(4))
			}
		}
		service := pick(random, otlp.Traces, otlp.Logs, otlp.Metrics)
		var whole, pieces []string
		for record, err := range signalfile.NewReader(limit).Records(strings.NewReader(request(t, service, pick(random, true, false), shape...))) {
			if err != nil || record.Service != service {
				t.Fatalf("service %d, error %v; want %d", record.Service, err, service)
			}
			whole = signalsOf(t, record)
			for _, piece := range smallestPieces(record) {
				pieces = append(pieces, strings.Join(signalsOf(t, piece), " and "))
			}
		}
		if len(whole) == 0 || !slices.Equal(pieces, whole) {
			t.Errorf("the pieces hold %q, want %q", pieces, whole)
		}
	})
}

func smallestPieces(record signalfile.Record) []signalfile.Record {
	halves := record.Halves()
	if halves == nil {
		return []signalfile.Record{record}
	}
	return append(smallestPieces(halves[0]), smallestPieces(halves[1])...)
}

func signalsOf(t *testing.T, record signalfile.Record) (described []string) {
	signals, err := otlp.Decode(record.Service, map[bool]otlp.Encoding{true: otlp.Protobuf, false: otlp.JSON}[record.Protobuf], record.Body)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range signals {
		var name string
		switch s := s.(type) {
		case *signal.Span:
			name = s.Name
		case *signal.Log:
			name = s.Message
		case *signal.Metric:
			name = s.Name
		}
		described = append(described, name+s.Base().Correlation[signal.ServiceName]+string(value.Append(nil, s.Base().Origin.Scope)))
	}
	return described
}
