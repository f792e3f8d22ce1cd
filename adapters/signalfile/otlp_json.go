package signalfile

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/adapters/otlp"
)

// jsonLists names the lists that lead from a request to its signals.
var jsonLists = [...][]string{
	otlp.Traces:  {"resourceSpans", "scopeSpans", "spans"},
	otlp.Logs:    {"resourceLogs", "scopeLogs", "logRecords"},
	otlp.Metrics: {"resourceMetrics", "scopeMetrics", "metrics"},
}

// findField takes a name in snake case too, as protobuf's JSON does.
func findField(members []part, name string) int {
	return slices.IndexFunc(members, func(m part) bool { return strings.EqualFold(strings.ReplaceAll(m.name, "_", ""), name) })
}

func jsonServices(members []part) (services []otlp.Service) {
	for service, lists := range jsonLists {
		if findField(members, lists[0]) >= 0 {
			services = append(services, otlp.Service(service))
		}
	}
	return services
}

// halveJSON divides the outermost of the lists that has several elements, and repeats all around it.
func halveJSON(request []byte, lists []string) [][]byte {
	object, offset := request, 0
	for _, name := range lists {
		members, _ := parts(object)
		i := findField(members, name)
		if i < 0 || members[i].value.Kind() != '[' {
			return nil
		}
		offset += members[i].start
		elements, _ := parts(members[i].value)
		switch len(elements) {
		case 0:
			return nil
		case 1:
			object, offset = elements[0].value, offset+elements[0].start
			continue
		}
		before, list, after := request[:offset+1], members[i].value, request[offset+len(members[i].value)-1:]
		middle := len(elements) / 2
		return [][]byte{
			slices.Concat(before, list[1:elements[middle-1].end()], after),
			slices.Concat(before, list[elements[middle].start:len(list)-1], after),
		}
	}
	return nil
}
