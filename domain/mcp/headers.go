package mcp

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/domain/value"
)

// Headers are the protocol's own headers on a client's request.
type Headers struct {
	Revision, Session, Method, Name string
	Params                          map[string]string // Mcp-Param-*, by the rest of the name in lower case
}

// Header is one that goes to a server.
type Header struct{ Name, Value string }

// ParamHeader is an argument that a tool's schema marks with x-mcp-header.
type ParamHeader struct {
	name string
	path []string
}

var headerName = regexp.MustCompile("^[!#$%&'*+.^_`|~0-9A-Za-z-]+$")

// IsHeaderName reports whether HTTP allows the name.
func IsHeaderName(name string) bool { return headerName.MatchString(name) }

// ParamHeaders finds the marks in a schema. It returns false if a name is not allowed, or stands twice.
func ParamHeaders(schema value.Object) (found []ParamHeader, ok bool) {
	seen := map[string]bool{}
	var walk func(schema value.Object, path []string) bool
	walk = func(schema value.Object, path []string) bool {
		for _, property := range Object(schema.Get("properties")) {
			inner, path := Object(property.Value), append(path, property.Key)
			if mark := inner.Get("x-mcp-header"); mark != nil {
				name := Text(mark)
				if !IsHeaderName(name) || seen[strings.ToLower(name)] {
					return false
				}
				seen[strings.ToLower(name)], found = true, append(found, ParamHeader{name, slices.Clone(path)})
			}
			if !walk(inner, path) {
				return false
			}
		}
		return true
	}
	ok = walk(schema, nil)
	return found, ok
}

// text is the argument as a header says it, if it is of a type that one can.
func (p ParamHeader) text(arguments value.Object) (string, bool) {
	switch argument := value.At(arguments, p.path...).(type) {
	case value.String, value.Bool:
		return value.Text(argument), true
	case value.Number:
		n, whole := value.AsInt(argument)
		return strconv.FormatInt(n, 10), whole
	}
	return "", false
}

// CheckParams refuses headers that say something else than the arguments.
func (h Headers) CheckParams(marked []ParamHeader, arguments value.Object) error {
	for _, p := range marked {
		sent, given := h.Params[strings.ToLower(p.name)]
		if _, isNumber := value.At(arguments, p.path...).(value.Number); isNumber {
			if n, whole := value.AsInt(value.String(sent)); whole {
				sent = strconv.FormatInt(n, 10)
			}
		}
		if text, wanted := p.text(arguments); given && !wanted || wanted && !headerIs(sent, text) {
			return BadRequest(CodeHeaderMismatch, "the Mcp-Param-%s header must be the argument %s", p.name, strings.Join(p.path, "."))
		}
	}
	return nil
}

// StatelessHeaders derives the headers that repeat a stateless message.
func StatelessHeaders(m Message, marked []ParamHeader) []Header {
	headers := append(make([]Header, 0, 2+len(marked)), Header{"Mcp-Method", m.Method})
	if name, named := m.Name(); named {
		headers = append(headers, Header{"Mcp-Name", encodeHeader(name)})
	}
	for _, p := range marked {
		if text, ok := p.text(Object(m.Params.Get("arguments"))); ok {
			headers = append(headers, Header{"Mcp-Param-" + p.name, encodeHeader(text)})
		}
	}
	return headers
}

const base64Open, base64Close = "=?base64?", "?="

func cutBase64(text string) (string, bool) {
	inner, opened := strings.CutPrefix(text, base64Open)
	inner, closed := strings.CutSuffix(inner, base64Close)
	return inner, opened && closed
}

func encodeHeader(text string) string {
	_, looksEncoded := cutBase64(text)
	if looksEncoded || text != strings.TrimSpace(text) || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return base64Open + base64.StdEncoding.EncodeToString([]byte(text)) + base64Close
	}
	return text
}

func headerIs(header, text string) bool {
	if inner, encoded := cutBase64(header); encoded {
		decoded, err := base64.StdEncoding.DecodeString(inner)
		return err == nil && string(decoded) == text
	}
	return header == text
}

// ParseTraceparent returns the trace and span of a valid W3C traceparent.
func ParseTraceparent(text string) (traceID, spanID string, ok bool) {
	const length = 55
	isHex := func(part string) bool { return strings.TrimLeft(part, "0123456789abcdef") == "" }
	if len(text) < length || len(text) > length && (text[:2] == "00" || text[length] != '-') || text[2] != '-' || text[35] != '-' || text[52] != '-' {
		return "", "", false
	}
	version, traceID, spanID, flags := text[:2], text[3:35], text[36:52], text[53:length]
	if !isHex(version+traceID+spanID+flags) || version == "ff" || strings.Trim(traceID, "0") == "" || strings.Trim(spanID, "0") == "" {
		return "", "", false
	}
	return traceID, spanID, true
}
