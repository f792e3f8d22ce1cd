package audit

import "iter"

// Problem is what is wrong with a row.
type Problem string

// The problems.
const (
	Altered Problem = "altered"
	Missing Problem = "missing"
)

// Break names the first row of a chain that is not as it was written.
type Break struct {
	Writer  string
	Seq     int64
	Problem Problem
}

// Verify walks a chain's rows, in order of Seq, up to its recorded head. It
// returns how many were sound and the first break, if there is one.
func Verify(head Head, rows iter.Seq2[Row, error]) (sound int64, _ *Break, _ error) {
	at := Head{Project: head.Project, Writer: head.Writer}
	broken := func(problem Problem) *Break { return &Break{Writer: head.Writer, Seq: at.Seq + 1, Problem: problem} }
	for row, err := range rows {
		switch {
		case err != nil:
			return at.Seq, nil, err
		case at.Seq == head.Seq && head.Hash != "":
			return at.Seq, nil, nil // later rows were written after the head was read
		case row.Seq > at.Seq+1:
			return at.Seq, broken(Missing), nil
		case row.Head != at.Append(row.Entry).Head, row.Seq == head.Seq && row.Hash != head.Hash:
			return at.Seq, broken(Altered), nil
		}
		at = row.Head
	}
	if at.Seq != head.Seq {
		return at.Seq, broken(Missing), nil
	}
	return at.Seq, nil, nil
}
