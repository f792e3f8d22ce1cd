package audit

import "errors"

// AnyTrace stands among a row's traces for an export too large to list them.
const AnyTrace = "*"

// ErrOutOfChain is why a row from another store is refused.
var ErrOutOfChain = errors.New("the audit row does not continue its chain: it was altered, an earlier row is missing, or the project has another name")

// ContinuesWith reports whether row is, hash and all, the one that follows h.
func (h Head) ContinuesWith(row Row) bool { return h.Append(row.Entry).Head == row.Head }
