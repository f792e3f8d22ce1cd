package clickhouse

import "context"

// RewriteDDL sends every statement that would run ON CLUSTER to run instead.
func (c *Config) RewriteDDL(run func(ctx context.Context, statement string) error) {
	c.rewriteDDL = run
}

// PurgeAll is the last round of mutations, as if every tombstone's grace were over.
func (s *Store) PurgeAll(ctx context.Context) error { return s.purge(ctx, 0) }

// StopPurger leaves the mutations to the test.
func (s *Store) StopPurger() { s.purger.stop() }
