package sqlstore

import (
	"context"
	"fmt"

	"github.com/uptrace/bun"

	"github.com/mcpd/mcpd/migrations"
)

type migration struct {
	bun.BaseModel `bun:"table:migrations"`

	Schema  string `bun:",pk"`
	Version int    `bun:",pk"`
}

// migrate runs the missing migrations, each in a transaction that also records
// it. The transaction holds a lock, so daemons that start together take turns.
func migrate(ctx context.Context, db *database, schema string) error {
	scripts, err := migrations.Scripts(schema, db.writer.Dialect().Name().String())
	for done := false; !done && err == nil; {
		err = db.writer.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
			version, err := db.storedVersion(ctx, tx, schema)
			if done = version == len(scripts); done || err != nil {
				return err
			}
			if version > len(scripts) {
				return migrations.TooNew(version, len(scripts))
			}
			if _, err := tx.Tx.ExecContext(ctx, scripts[version]); err != nil {
				return fmt.Errorf("migrating to format %d: %w", version+1, err)
			}
			_, err = tx.NewInsert().Model(&migration{Schema: schema, Version: version + 1}).Exec(ctx)
			return err
		})
	}
	return err
}

func lastMigration(ctx context.Context, tx bun.Tx, schema string) (version int, err error) {
	err = tx.NewSelect().Model((*migration)(nil)).ColumnExpr("coalesce(max(version), 0)").Where("schema = ?", schema).Scan(ctx, &version)
	return version, err
}
