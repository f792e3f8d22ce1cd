package payload

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"sync"

	"github.com/mcpd/mcpd/domain/search"
	"github.com/mcpd/mcpd/domain/signal"
	"github.com/mcpd/mcpd/domain/value"
)

const (
	// sharedFrom is the length from which a string is kept once for its trace.
	sharedFrom = 64
	marker     = '@'
)

// id names a shared value by its content. The hash is a cryptographic one, since
// with a collision a person could make the record show other words than they sent.
type id [12]byte

func (i id) append(dst []byte) []byte {
	return append(base64.RawURLEncoding.AppendEncode(append(dst, '"', marker), i[:]), '"')
}

type shared struct {
	id    id
	value value.Value
}

// isShared is also true of a short string that could be mistaken for a reference.
func isShared(text string) bool { return len(text) >= sharedFrom || text != "" && text[0] == marker }

// Packer packs the traces of one request. It is not safe for concurrent use.
type Packer struct {
	texts   map[string]*shared
	origins map[*signal.Origin]*shared

	// Buffers, reused from one trace to the next.
	scratch, short, hashed []byte
	members                value.Object
	found                  []string
}

// workspace is the larger buffers, which requests hand on to each other.
type workspace struct {
	text  []byte
	words search.WordSet
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func borrowWorkspace() *workspace {
	w, _ := workspaces.Get().(*workspace)
	return w
}

// release keeps no buffers that one huge request has swollen.
func (w *workspace) release() {
	const largest = 1 << 20
	if cap(w.text)+w.words.Room() <= largest {
		workspaces.Put(w)
	}
}

// NewPacker returns a Packer for one request of so many spans.
func NewPacker(spans int) *Packer {
	return &Packer{texts: make(map[string]*shared, 2*spans), origins: map[*signal.Origin]*shared{}}
}

// Draft is a chunk that does not yet know what its trace already holds.
type Draft struct {
	spans      []byte
	needs      map[*shared]use
	order      []*shared
	short      string // the searchable texts that are not shared, with a space after each
	heldBefore map[*shared]use
}

// use is what has been, or has to be, done with a shared value.
type use uint8

const (
	stored use = 1 << iota
	indexed
)

// Holdings is the shared values that a trace's chunks hold.
type Holdings map[id]use

// Draft encodes spans of one trace.
func (p *Packer) Draft(spans []*signal.Span) *Draft {
	d := &Draft{needs: make(map[*shared]use, 2*len(spans))}
	appendString := func(dst []byte, text string) []byte {
		if isShared(text) {
			return d.need(p.text(text), stored).append(dst)
		}
		return value.AppendString(dst, text)
	}
	lines, short := p.scratch[:0], p.short[:0]
	for _, span := range spans {
		p.members = spanMembers(append(p.members[:0], value.Member{Key: "span_id", Value: value.String(span.SpanID)}), &span.Payload)
		lines = value.AppendWith(lines, p.members, appendString)
		if span.Origin != nil {
			lines = append(d.need(p.origin(span.Origin), stored).append(append(lines[:len(lines)-1], `,"origin":`...)), '}')
		}
		lines = append(lines, '\n')

		p.found = search.SpanTexts(p.found[:0], span)
		for _, text := range p.found {
			if isShared(text) {
				d.need(p.text(text), indexed)
			} else {
				short = append(append(short, text...), ' ')
			}
		}
	}
	d.spans, p.scratch = slices.Clone(lines), lines
	d.short, p.short = string(short), short
	return d
}

func (p *Packer) text(text string) *shared {
	s := p.texts[text]
	if s == nil {
		p.hashed = append(append(p.hashed[:0], '"'), text...) // the quote keeps a string apart from an origin's JSON
		s = newShared(p.hashed, value.String(text))
		p.texts[text] = s
	}
	return s
}

func (p *Packer) origin(origin *signal.Origin) *shared {
	s := p.origins[origin]
	if s == nil {
		doc := originValue(origin)
		s = newShared(value.Append(nil, doc), doc)
		p.origins[origin] = s
	}
	return s
}

func newShared(content []byte, v value.Value) *shared {
	sum := sha256.Sum256(content)
	return &shared{id: id(sum[:len(id{})]), value: v}
}

func (d *Draft) need(s *shared, u use) id {
	if d.needs[s] == 0 {
		d.order = append(d.order, s)
	}
	d.needs[s] |= u
	return s.id
}

// Claim leaves out what the trace holds already, and adds the rest to its holdings.
// The chunk can then be stored only after every chunk that was claimed before it.
func (d *Draft) Claim(holdings Holdings) {
	d.heldBefore = nil
	for _, s := range d.order {
		if held := holdings[s.id]; held != 0 {
			if d.heldBefore == nil {
				d.heldBefore = map[*shared]use{}
			}
			d.heldBefore[s] = held
		}
		holdings[s.id] |= d.needs[s]
	}
}

// Chunk is what a store writes for a draft.
type Chunk struct {
	Frame []byte
	Words string // for the search index, with a space after each
}

// Seal compresses a draft and gathers its words.
func (d *Draft) Seal() Chunk {
	w := borrowWorkspace()
	buffer := w.text[:0]
	for _, s := range d.order {
		if d.needs[s]&^d.heldBefore[s]&stored != 0 {
			buffer = append(s.id.append(append(buffer, '[')), ',')
			buffer = append(value.Append(buffer, s.value), ']', '\n')
		}
	}
	w.text = append(buffer, d.spans...)

	for _, s := range d.order {
		if d.needs[s]&^d.heldBefore[s]&indexed != 0 {
			w.words.Add(value.Text(s.value))
		}
	}
	w.words.Add(d.short)
	chunk := Chunk{Frame: compress(w.text), Words: w.words.Take()}
	w.release()
	return chunk
}
