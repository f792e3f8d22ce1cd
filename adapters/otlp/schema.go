package otlp

import (
	"strings"
	"unicode"

	"google.golang.org/protobuf/encoding/protowire"
)

// fieldType says how a field is written in each encoding.
type fieldType int

const (
	messageType fieldType = iota
	stringType
	traceIDType
	spanIDType
	boolType
	enumType
	severityType
	varintType
	zigzagType
	fixedType
	timeType
	doubleType
	bytesType
)

func (t fieldType) wire() protowire.Type {
	switch t {
	case boolType, enumType, severityType, varintType, zigzagType:
		return protowire.VarintType
	case fixedType, timeType, doubleType:
		return protowire.Fixed64Type
	default:
		return protowire.BytesType
	}
}

// fieldSchema describes a field that mcpd reads. Any other field is skipped.
type fieldSchema struct {
	number   protowire.Number
	name     string
	is       fieldType
	message  *messageSchema
	repeated bool
}

type messageSchema struct {
	fields   []fieldSchema
	byName   map[string]*fieldSchema
	isSignal bool
	isolated bool // a fault inside costs only this message
}

func schemaOf(fields ...fieldSchema) *messageSchema { return new(messageSchema).define(fields...) }

func signalSchema(fields ...fieldSchema) *messageSchema {
	return (&messageSchema{isSignal: true, isolated: true}).define(fields...)
}

func (m *messageSchema) define(fields ...fieldSchema) *messageSchema {
	m.fields, m.byName = fields, make(map[string]*fieldSchema)
	for i, f := range fields {
		m.byName[f.name], m.byName[snakeCase(f.name)] = &fields[i], &fields[i]
	}
	return m
}

func (m *messageSchema) byNumber(number protowire.Number) *fieldSchema {
	for i := range m.fields {
		if m.fields[i].number == number {
			return &m.fields[i]
		}
	}
	return nil
}

func snakeCase(name string) string {
	var snake strings.Builder
	for _, letter := range name {
		if unicode.IsUpper(letter) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(letter))
	}
	return snake.String()
}

func scalar(number protowire.Number, name string, is fieldType) fieldSchema {
	return fieldSchema{number: number, name: name, is: is}
}

func scalars(number protowire.Number, name string, is fieldType) fieldSchema {
	return fieldSchema{number: number, name: name, is: is, repeated: true}
}

func one(number protowire.Number, name string, message *messageSchema) fieldSchema {
	return fieldSchema{number: number, name: name, message: message}
}

func many(number protowire.Number, name string, message *messageSchema) fieldSchema {
	return fieldSchema{number: number, name: name, message: message, repeated: true}
}

// The fields of an AnyValue.
const (
	anyString protowire.Number = iota + 1
	anyBool
	anyInt
	anyDouble
	anyArray
	anyObject
	anyBytes
)

var anyValueSchema, keyValueSchema = func() (anyValue, keyValue *messageSchema) {
	anyValue = new(messageSchema)
	keyValue = schemaOf(scalar(1, "key", stringType), one(2, "value", anyValue))
	anyValue.define(
		scalar(anyString, "stringValue", stringType), scalar(anyBool, "boolValue", boolType),
		scalar(anyInt, "intValue", varintType), scalar(anyDouble, "doubleValue", doubleType),
		one(anyArray, "arrayValue", schemaOf(many(1, "values", anyValue))),
		one(anyObject, "kvlistValue", schemaOf(many(1, "values", keyValue))),
		scalar(anyBytes, "bytesValue", bytesType),
	)
	return anyValue, keyValue
}()

func attributesAt(number protowire.Number) fieldSchema {
	return many(number, "attributes", keyValueSchema)
}

// libraryField is where OTLP before 0.19 kept what it now keeps by scope.
const libraryField = 1000

var requestSchemas = [...]*messageSchema{
	Traces:  requestSchema("Spans", many(2, "spans", spanSchema)),
	Logs:    requestSchema("Logs", many(2, "logRecords", logSchema), many(2, "logs", logSchema)),
	Metrics: requestSchema("Metrics", many(2, "metrics", metricSchema)),
}

func requestSchema(noun string, items ...fieldSchema) *messageSchema {
	scope := schemaOf(scalar(1, "name", stringType), scalar(2, "version", stringType), attributesAt(3))
	group := schemaOf(append(items, one(1, "scope", scope), one(1, "instrumentationLibrary", scope))...)
	return schemaOf(many(1, "resource"+noun, schemaOf(
		one(1, "resource", schemaOf(attributesAt(1))),
		many(2, "scope"+noun, group), many(libraryField, "instrumentationLibrary"+noun, group),
	)))
}
