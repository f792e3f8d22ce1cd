package otlp

import (
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/domain/fault"
	"github.com/mcpd/mcpd/domain/signal"
)

// maxSharedBytes bounds what a request's signals repeat: each is stored with its resource and scope.
const maxSharedBytes = 512 << 20

// export is a request in protobuf that has been checked and counted.
type export struct {
	protobuf   []byte
	signals    int
	values     int
	unreadable []unreadable // by rising offset
}

// unreadable marks the isolated message whose content begins at offset.
type unreadable struct {
	offset int
	reason string
}

// count takes n elements of a repeated field from the request's limits.
func (e *export) count(f *fieldSchema, n int) error {
	if f.message != nil && f.message.isSignal {
		e.signals += n
	} else {
		e.values += n
	}
	switch {
	case e.signals > signal.MaxSignals:
		return fault.New(fault.TooLarge, "the request holds over %d signals; send smaller batches", signal.MaxSignals)
	case e.values > signal.MaxValues:
		return fault.New(fault.TooLarge, "the request holds over %d values; send smaller batches", signal.MaxValues)
	}
	return nil
}

// isolate records an Invalid fault against the message at offset, in place of any within it.
// It returns any other error, which costs the whole request.
func (e *export) isolate(schema *messageSchema, offset int, err error) error {
	if !schema.isolated || !fault.Is(err, fault.Invalid) {
		return err
	}
	within, _ := e.findUnreadable(offset)
	e.unreadable = append(e.unreadable[:within], unreadable{offset, err.Error()})
	if schema.isSignal {
		return nil
	}
	return e.count(&fieldSchema{message: numberPointSchema}, 1) // a broken metric is rejected as one point
}

func (e *export) findUnreadable(offset int) (int, bool) {
	return slices.BinarySearchFunc(e.unreadable, offset, func(u unreadable, offset int) int { return cmp.Compare(u.offset, offset) })
}

type resourceGroup struct {
	resource []byte
	scopes   []scopeGroup
}

type scopeGroup struct {
	scope []byte
	items []item
}

// item is a span, a log record or a data point, not yet decoded.
type item struct {
	message    []byte
	metric     *metric // for a data point
	unreadable string
}

func (e *export) item(message []byte) item {
	if i, found := e.findUnreadable(offset(e.protobuf, message)); found {
		return item{unreadable: e.unreadable[i].reason}
	}
	return item{message: message}
}

// split groups the items by resource and scope, and leaves out groups that have none.
func (e *export) split(service Service) ([]resourceGroup, error) {
	var resources []resourceGroup
	var shared int64
	for f := range fields(e.protobuf) {
		if f.number != 1 {
			continue
		}
		if resource := e.splitResource(service, f.bytes); len(resource.scopes) > 0 {
			resources = append(resources, resource)
			shared += resource.sharedBytes()
		}
	}
	if shared > maxSharedBytes {
		return nil, fault.New(fault.TooLarge, "the request's signals repeat over %d MiB of resource and scope; send smaller batches", maxSharedBytes>>20)
	}
	return resources, nil
}

func (e *export) splitResource(service Service, message []byte) resourceGroup {
	var group resourceGroup
	var libraries []scopeGroup
	for f := range fields(message) {
		switch f.number {
		case 1:
			group.resource = f.bytes
		case 2:
			group.scopes = e.appendScope(group.scopes, service, f.bytes)
		case libraryField:
			libraries = e.appendScope(libraries, service, f.bytes)
		}
	}
	if len(group.scopes) == 0 { // a sender that fills both lists puts the same in each
		group.scopes = libraries
	}
	return group
}

func (e *export) appendScope(scopes []scopeGroup, service Service, message []byte) []scopeGroup {
	var group scopeGroup
	for f := range fields(message) {
		switch f.number {
		case 1:
			group.scope = f.bytes
		case 2:
			if item := e.item(f.bytes); service == Metrics && item.unreadable == "" {
				group.items = e.appendPoints(group.items, f.bytes)
			} else {
				group.items = append(group.items, item)
			}
		}
	}
	if len(group.items) == 0 {
		return scopes
	}
	return append(scopes, group)
}

func (r resourceGroup) sharedBytes() (total int64) {
	for _, scope := range r.scopes {
		for _, item := range scope.items {
			total += int64(len(r.resource) + len(scope.scope))
			if item.metric != nil {
				total += int64(len(item.metric.name) + len(item.metric.unit))
			}
		}
	}
	return total
}
