package fts5

import (
	"strconv"
)

const (
	// Rows of the table's _data.
	totalsRow    = 1
	structureRow = 10
	segmentShift = 37 // a leaf's row is its segment's id, shifted, plus its number

	// As the migration sets automerge and crisismerge.
	mergeAt  = 16
	crisisAt = 32

	fewestBytes = 32 << 10
	// mostBytes bounds the memory of a load. FTS5 bounds its own.
	mostBytes = 4 << 20
)

func worthLoading(rows []Row) bool {
	size := 0
	for _, row := range rows {
		size += len(row.Words)
	}
	return size >= fewestBytes && size <= mostBytes && rows[len(rows)-1].ID-rows[0].ID < widestSpread
}

// load writes rows as one segment. It leaves to FTS5, with false, whatever is out of the ordinary.
func (x Index) load(rows []Row) (bool, error) {
	// Even a merge of no pages makes FTS5 forget its copy of the structure, which is about to change.
	if err := x.command("merge", 0); err != nil {
		return false, err
	}
	stored, err := x.record(structureRow)
	if err != nil {
		return false, err
	}
	segments, ok := parseStructure(stored)
	if !ok || len(segments.levels) == 0 || len(segments.levels[0].segments) >= crisisAt-1 || len(segments.ids()) >= mostSegments/2 {
		return false, nil
	}
	if stored, err = x.record(totalsRow); err != nil {
		return false, err
	}
	totals, ok := parseNumbers(stored)
	if !ok || len(totals) != 2 {
		return false, nil
	}

	words := borrowInversion()
	defer words.release()
	if !words.invert(rows) {
		return false, nil
	}
	leaves := leavesOf(words.lists(rows))
	added := segments.add(len(leaves), len(rows))
	if err := x.writeLeaves(added[idField], leaves); err != nil {
		return false, err
	}
	insertSize := "INSERT INTO " + x.Table + "_docsize (id, sz, origin) VALUES (?, ?, ?)"
	for i, row := range rows {
		size := words.sizes[i]
		if err := x.Exec(insertSize, row.ID, appendNumbers(nil, size), added[firstOriginField]); err != nil {
			return false, err
		}
		totals[0], totals[1] = totals[0]+1, totals[1]+size
	}
	if err := x.putRecord(totalsRow, appendNumbers(nil, totals...)); err != nil {
		return false, err
	}
	if err := x.putRecord(structureRow, segments.encode()); err != nil {
		return false, err
	}
	return true, x.merge(len(leaves) * len(segments.levels))
}

func (x Index) writeLeaves(segment int64, leaves []leaf) error {
	insertKey := "INSERT INTO " + x.Table + "_idx (segid, term, pgno) VALUES (?, ?, ?)"
	for i, leaf := range leaves {
		number := int64(i + 1)
		if err := x.putRecord(segment<<segmentShift+number, leaf.page); err != nil {
			return err
		}
		if err := x.Exec(insertKey, segment, leaf.key, number<<1); err != nil { // the low bit would mark a list that spans leaves
			return err
		}
	}
	return nil
}

// merge does the work that FTS5 does after it has written a segment itself.
func (x Index) merge(pages int) error {
	setting, err := x.Bytes("SELECT CAST(v AS TEXT) FROM " + x.Table + "_config WHERE k = 'usermerge'")
	if err == nil && string(setting) != strconv.Itoa(mergeAt) {
		err = x.command("usermerge", mergeAt)
	}
	if err != nil {
		return err
	}
	return x.command("merge", pages)
}

func (x Index) command(name string, value int) error {
	return x.Exec("INSERT INTO "+x.Table+" ("+x.Table+", rank) VALUES (?, ?)", name, value)
}

func (x Index) record(id int64) ([]byte, error) {
	return x.Bytes("SELECT block FROM "+x.Table+"_data WHERE id = ?", id)
}

func (x Index) putRecord(id int64, block []byte) error {
	return x.Exec("REPLACE INTO "+x.Table+"_data (id, block) VALUES (?, ?)", id, block)
}
