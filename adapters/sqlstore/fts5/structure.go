package fts5

import "slices"

const (
	cookieSize = 4
	// withOrigins follows the cookie in the one version of the record that is known here.
	withOrigins  = "\xff\x00\x00\x01"
	mostSegments = 2000
)

// structure is the record that lists an index's segments.
type structure struct {
	header        []byte
	leavesWritten int64
	levels        []level
}

type level struct {
	merging  int64     // how many of its segments are part of a merge that is under way
	segments []segment // oldest first
}

// segment is the fields below. A row's origin tells FTS5 which segment has its words, in order to remove them.
type segment [fieldCount]int64

const (
	idField = iota
	firstLeafField
	lastLeafField
	firstOriginField
	lastOriginField
	_ // pages of tombstones
	_ // tombstones
	rowsField
	fieldCount
)

func parseStructure(record []byte) (s structure, ok bool) {
	const numbersAt = cookieSize + len(withOrigins)
	if len(record) < numbersAt || string(record[cookieSize:numbersAt]) != withOrigins {
		return s, false
	}
	numbers, ok := parseNumbers(record[numbersAt:])
	if !ok || len(numbers) < 3 {
		return s, false
	}
	levels, segments, rest := numbers[0], numbers[1], numbers[3:]
	s.header, s.leavesWritten = record[:numbersAt:numbersAt], numbers[2]
	for len(rest) >= 2 && rest[1] <= int64(len(rest)-2)/fieldCount {
		next, end := level{merging: rest[0]}, 2+rest[1]*fieldCount
		for fields := range slices.Chunk(rest[2:end], fieldCount) {
			next.segments = append(next.segments, segment(fields))
		}
		s.levels, rest = append(s.levels, next), rest[end:]
	}
	return s, len(rest) == 0 && int64(len(s.levels)) == levels && int64(len(s.ids())) == segments
}

func (s *structure) encode() []byte {
	record := appendNumbers(s.header, int64(len(s.levels)), int64(len(s.ids())), s.leavesWritten)
	for _, level := range s.levels {
		record = appendNumbers(record, level.merging, int64(len(level.segments)))
		for _, segment := range level.segments {
			record = appendNumbers(record, segment[:]...)
		}
	}
	return record
}

func (s *structure) ids() (ids []int64) {
	for _, level := range s.levels {
		for _, segment := range level.segments {
			ids = append(ids, segment[idField])
		}
	}
	return ids
}

// add puts a segment on the first level, with the lowest free id and the next origin.
func (s *structure) add(leaves, rows int) segment {
	id, origin := int64(1), int64(1)
	for taken := s.ids(); slices.Contains(taken, id); {
		id++
	}
	for _, level := range s.levels {
		for _, segment := range level.segments {
			origin = max(origin, segment[lastOriginField]+1)
		}
	}
	added := segment{idField: id, firstLeafField: 1, lastLeafField: int64(leaves), firstOriginField: origin, lastOriginField: origin, rowsField: int64(rows)}
	s.levels[0].segments = append(s.levels[0].segments, added)
	s.leavesWritten += int64(leaves)
	return added
}
