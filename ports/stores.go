package ports

// SignalStore is all that a backend does for signals. A use case takes only the ports that it needs.
type SignalStore interface {
	SignalWriter
	TraceReader
	RecordReader
	TotalsReader
	Catalog
	SubjectFinder
	Remover
	Sweeper
	Ledger
	DocumentWriter
	DocumentReader
	NoteCounter
}

// AuditStore is the same for the audit log.
type AuditStore interface {
	AuditWriter
	AuditReader
	AuditRestorer
}
