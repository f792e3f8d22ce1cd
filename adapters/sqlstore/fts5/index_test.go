package fts5

import (
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/mcpd/mcpd/migrations"
	fx "github.com/mcpd/mcpd/test/contract/fixture"
)

// twins has one index that this package changes, and one that FTS5 alone does.
type twins struct {
	*testing.T
	db, reader *sql.DB
	tx         *sql.Tx
	loads      int
	failIn     int // the statement that fails, counting from 1
}

const ours, theirs = "chunk_words", "log_words"

var errDiskFull = errors.New("the disk is full")

func newTwins(t *testing.T) *twins {
	path := filepath.Join(t.TempDir(), "words.db")
	connect := func() *sql.DB {
		db, err := sql.Open("sqlite", path+"?_pragma=synchronous(off)&_pragma=journal_mode(wal)")
		fx.NoError(t, err)
		db.SetMaxOpenConns(1) // FTS5 keeps state for each connection
		t.Cleanup(func() { _ = db.Close() })
		return db
	}
	db := connect()
	scripts, err := migrations.Scripts("signals", "sqlite")
	fx.NoError(t, err)
	for _, table := range []string{ours, theirs} {
		scripts = append(scripts, "CREATE VIRTUAL TABLE "+table+"_found USING fts5vocab("+table+", instance)")
	}
	_, err = db.Exec(strings.Join(scripts, ";"))
	fx.NoError(t, err)
	return &twins{T: t, db: db, reader: connect()}
}

func (w *twins) Exec(query string, args ...any) error {
	if w.failIn--; w.failIn == 0 {
		return errDiskFull
	}
	if strings.HasPrefix(query, "REPLACE") && args[0] == int64(structureRow) {
		w.loads++
	}
	_, err := w.tx.Exec(query, args...)
	return err
}

func (w *twins) Bytes(query string, args ...any) (found []byte, err error) {
	if err = w.tx.QueryRow(query, args...).Scan(&found); errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return found, err
}

func (w *twins) change(removed []int64, added []Row, end func(*sql.Tx) error) {
	w.Helper()
	var err error
	w.tx, err = w.db.Begin()
	fx.NoError(w, err)
	fx.NoError(w, Index{w, ours}.Change(removed, added))
	for _, id := range removed {
		fx.NoError(w, w.Exec("DELETE FROM "+theirs+" WHERE rowid = ?", id))
	}
	for _, row := range added {
		fx.NoError(w, w.Exec("INSERT INTO "+theirs+" (rowid, words) VALUES (?, ?)", row.ID, row.Words))
	}
	fx.NoError(w, end(w.tx))
}

func (w *twins) add(rows ...Row) { w.Helper(); w.change(nil, rows, (*sql.Tx).Commit) }

// text runs a query in which @ is a table's name, on both connections.
func (w *twins) text(table, query string, args ...any) string {
	w.Helper()
	var written, read sql.NullString
	query = strings.ReplaceAll(query, "@", table)
	fx.NoError(w, errors.Join(w.db.QueryRow(query, args...).Scan(&written), w.reader.QueryRow(query, args...).Scan(&read)))
	fx.Equal(w, "the connections agree on "+query, written == read, true)
	return read.String
}

func (w *twins) wantAlike(query string, args ...any) {
	w.Helper()
	if got, want := w.text(ours, query, args...), w.text(theirs, query, args...); got != want {
		w.Fatalf("%s %v:\n got %.300s\nwant %.300s", query, args, got, want)
	}
}

func (w *twins) wantSound(words ...string) {
	w.Helper()
	w.wantAlike("SELECT group_concat(term || ':' || doc) FROM @_found")
	w.wantAlike("SELECT group_concat(id || ':' || hex(sz)) FROM @_docsize")
	w.wantAlike("SELECT hex(block) FROM @_data WHERE id = ?", totalsRow)
	w.wantFound(append(words, "a")...)
	// Last, since unlike a search it does not notice that another connection has changed an index.
	fx.Equal(w, "integrity", w.text("", "PRAGMA integrity_check"), "ok")
}

func (w *twins) wantFound(words ...string) {
	w.Helper()
	for _, word := range words {
		w.wantAlike("SELECT group_concat(rowid) FROM @(?)", `"`+word+`"`)
		w.wantAlike("SELECT group_concat(rowid) FROM (SELECT rowid FROM @(?) ORDER BY rowid DESC)", `"`+word+`"`)
		w.wantAlike("SELECT group_concat(id) FROM (SELECT id FROM @_docsize ORDER BY id DESC LIMIT 9) d WHERE EXISTS (SELECT 1 FROM @(?) WHERE rowid = d.id)", `"`+word+`"`)
	}
}

func (w *twins) structure() structure {
	w.Helper()
	record := []byte(w.text(ours, "SELECT block FROM @_data WHERE id = ?", structureRow))
	s, ok := parseStructure(record)
	fx.Equal(w, "the structure is understood", ok, true)
	fx.Equal(w, "the structure, written again", s.encode(), record)
	return s
}

// randomWord is often a prefix of another, or alike in its first eight or sixteen bytes.
func randomWord(r *rand.Rand) string {
	word := []string{"", "", "a", "samebeginning", "sixteenbytesalik", "é", "字", strings.Repeat("long", 14)}[r.IntN(8)]
	for range r.IntN(4) + 1 - min(len(word), 1) {
		word += []string{"a", "b", "z", "0", "9", "ü"}[r.IntN(6)]
	}
	if r.IntN(10) == 0 {
		word += fmt.Sprint(r.IntN(5000))
	}
	return word
}

// randomRows have ids from first on, with gaps, and so many bytes of words. Some have none, and some repeat one.
func randomRows(r *rand.Rand, first int64, size int) (rows []Row) {
	for id := first; size > 0; id += 1 + r.Int64N(2)*r.Int64N(200) {
		var words strings.Builder
		for range r.IntN(4) * r.IntN(60) {
			words.WriteString(randomWord(r) + " ")
		}
		rows, size = append(rows, Row{id, words.String()}), size-words.Len()
	}
	return rows
}

func TestAnIndexIsAsIfFTS5HadWrittenIt(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			w, r := newTwins(t), rand.New(rand.NewPCG(seed, 0))
			held := []int64{}
			for step := range 70 {
				kept, removed := slices.Clone(held), []int64(nil)
				switch r.IntN(12) {
				case 0: // the newest, whose ids are then used again
					kept, removed = kept[:len(kept)*9/10], kept[len(kept)*9/10:]
				case 1:
					kept, removed = kept[len(kept)/3:], kept[:len(kept)/3]
				case 2:
					r.Shuffle(len(kept), func(i, j int) { kept[i], kept[j] = kept[j], kept[i] })
					kept, removed = kept[len(kept)/20:], kept[:len(kept)/20]
				}
				first := slices.Max(append([]int64{int64(seed) << 33}, kept...)) + 1
				added := randomRows(r, first, []int{0, 500, fewestBytes, fewestBytes, fewestBytes, 2 * fewestBytes}[r.IntN(6)])
				r.Shuffle(len(added), func(i, j int) { added[i], added[j] = added[j], added[i] })
				if r.IntN(10) == 0 {
					w.change(removed, added, (*sql.Tx).Rollback)
					continue
				}
				w.change(removed, added, (*sql.Tx).Commit)
				for held = slices.Clone(kept); len(added) > 0; added = added[1:] {
					held = append(held, added[0].ID)
				}
				slices.Sort(held)
				if w.wantFound(randomWord(r), randomWord(r)); step%23 == 0 {
					w.wantSound()
					w.structure()
				}
			}
			fx.Equal(t, "loads were many", w.loads > 20, true)

			w.change(held, nil, (*sql.Tx).Commit)
			_, err := w.db.Exec(strings.Join(Purge(ours), ";"))
			fx.NoError(t, err)
			w.wantSound("a")
			fx.Equal(t, "leaves once all is removed", w.text(ours, "SELECT count(*) FROM @_data WHERE id > ? AND length(block) > ?", structureRow, headerSize), "0")
		})
	}
}

func TestEveryWordOfALoadIsFound(t *testing.T) {
	t.Parallel()
	w, r := newTwins(t), rand.New(rand.NewPCG(1, 1))
	rows, distinct := randomRows(r, 2, 4*fewestBytes), map[string]bool{}
	w.add(Row{1, "first "})
	w.add(rows...)
	fx.Equal(t, "loads", w.loads, 1)
	for _, row := range rows {
		for word := range strings.FieldsSeq(row.Words) {
			if !distinct[word] {
				distinct[word] = true
				w.wantAlike("SELECT group_concat(rowid) FROM @(?)", `"`+word+`"`)
			}
		}
	}
	w.wantSound("0000", "absent", "𝔷")
}

func TestALoadAtItsLimitsFitsTheFormat(t *testing.T) {
	t.Parallel()
	longest := strings.Repeat("w", longestWord)
	for name, c := range map[string]struct {
		rows  int
		last  string
		loads int
	}{
		"the most rows and the longest word": {widestSpread, longest, 1},
		"a row more":                         {widestSpread + 1, "word", 0},
		"a longer word":                      {fewestBytes / 4, longest + "w", 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w, rows := newTwins(t), make([]Row, c.rows)
			for i := range rows {
				rows[i] = Row{int64(i + 2), "all "}
			}
			rows[len(rows)-1].Words += c.last + " "
			w.add(Row{1, "all "})
			w.add(rows...)
			fx.Equal(t, "loads", w.loads, c.loads)
			w.wantSound("all", c.last)
		})
	}
}

func TestLoadsAloneKeepSegmentsFew(t *testing.T) {
	t.Parallel()
	w, r := newTwins(t), rand.New(rand.NewPCG(2, 2))
	w.add(Row{1, "first "})
	for id := range int64(300) {
		// Small loads bring little merging, so they pile up behind the merge of large ones.
		size := map[bool]int{true: 3000, false: 1}[id < mergeAt]
		words := []byte(strings.Repeat(strings.Repeat("a", 63)+" ", fewestBytes/64))
		for range size {
			words = fmt.Appendf(words, "%x ", r.Uint64())
		}
		w.add(Row{id + 2, string(words)})
		if s := w.structure(); len(s.levels[0].segments) >= crisisAt || len(s.ids()) > 2*crisisAt {
			t.Fatalf("after %d loads there are %d segments, %d of them on the first level", w.loads, len(s.ids()), len(s.levels[0].segments))
		}
	}
	fx.Equal(t, "nearly all were loads", w.loads > 290, true)
	w.wantSound("first")
}

func TestAPurgeLeavesNoRemovedWordAtAnyStageOfAMerge(t *testing.T) {
	t.Parallel()
	w, r := newTwins(t), rand.New(rand.NewPCG(3, 3))
	w.add(Row{1, "000removed mmmremoved 字字removed "})
	const holders = `SELECT (SELECT count(*) FROM ` + ours + `_data WHERE instr(block, CAST('removed' AS BLOB)))
		+ (SELECT count(*) FROM ` + ours + `_idx WHERE instr(term, CAST('removed' AS BLOB)))`
	merging := 0
	for step := range int64(2 * mergeAt) {
		w.add(randomRows(r, (step+1)*widestSpread, fewestBytes)...)
		merging += int(min(w.structure().levels[0].merging, 1))
		w.change([]int64{1}, nil, func(tx *sql.Tx) error {
			var before, after int
			fx.NoError(t, tx.QueryRow(holders).Scan(&before))
			fx.NoError(t, w.Exec(strings.Join(Purge(ours), ";")))
			fx.NoError(t, tx.QueryRow(holders).Scan(&after))
			fx.Equal(t, fmt.Sprintf("after %d loads, the words are there before a purge and after it", w.loads), []bool{before > 0, after > 0}, []bool{true, false})
			return tx.Rollback()
		})
	}
	fx.Equal(t, "some purges met a merge", merging > 0, true)
}

func TestALoadThatFailsLeavesNoTrace(t *testing.T) {
	t.Parallel()
	w, r := newTwins(t), rand.New(rand.NewPCG(4, 4))
	w.add(Row{1, "first "})
	for failing := 1; ; failing++ {
		id := int64(2 * failing)
		tx, err := w.db.Begin()
		fx.NoError(t, err)
		w.tx, w.failIn = tx, failing
		err = Index{w, ours}.Change(nil, []Row{{id, strings.Repeat("lost ", fewestBytes/4)}})
		if fx.NoError(t, tx.Rollback()); err == nil {
			fx.Equal(t, "statements that failed in turn", failing > 7, true)
			break
		}
		fx.Equal(t, "its error is passed on", errors.Is(err, errDiskFull), true)
		w.add(Row{id, randomWord(r) + " "})
		w.wantSound("lost", "first")
	}
}

func TestSpareBuffersKeepNoWords(t *testing.T) {
	v := borrowInversion()
	fx.Equal(t, "inverted", v.invert([]Row{{1, "some private words "}}), true)
	v.release()
	fx.Equal(t, "a word is kept", slices.ContainsFunc(v.terms[:cap(v.terms)], func(kept term) bool { return kept != term{} }), false)
}

func TestARecordThatIsNotUnderstoodIsNeverRewritten(t *testing.T) {
	t.Parallel()
	w := newTwins(t)
	w.add(Row{1, "first "})
	s := w.structure()
	whole := s.encode()
	others := [][]byte{
		append(slices.Clone(whole), 0),
		append(slices.Clone(whole), 0x80),
		slices.Concat(whole[:cookieSize], whole[len(s.header):]),
		slices.Concat(s.header, slices.Repeat([]byte{0xff}, 8), whole[len(s.header):]),
	}
	for size := range whole {
		others = append(others, whole[:size])
	}
	for _, record := range others {
		_, ok := parseStructure(record)
		fx.Equal(t, fmt.Sprintf("%x is understood", record), ok, false)
	}
}
