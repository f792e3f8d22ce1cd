package sqlstore

import (
	"context"
	"errors"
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
// it. The transaction holds the write lock, so daemons that start together take turns.
func migrate(ctx context.Context, db *bun.DB, schema string) error {
	scripts, err := migrations.Scripts(schema, db.Dialect().Name().String())
	for done := false; !done && err == nil; {
		err = db.RunInTx(ctx, nil, func(ctx context.Context, tx bun.Tx) error {
			version, err := currentVersion(ctx, tx, schema)
			if done = version == len(scripts); done || err != nil {
				return err
			}
			if version > len(scripts) {
				return fmt.Errorf("a newer mcpd wrote it (format %d; this one reads up to %d); upgrade mcpd", version, len(scripts))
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

func currentVersion(ctx context.Context, tx bun.Tx, schema string) (version int, err error) {
	used, err := tx.NewSelect().Table("sqlite_schema").Exists(ctx)
	if err != nil {
		return 0, err
	}
	if !used {
		_, err := tx.NewCreateTable().Model((*migration)(nil)).Exec(ctx)
		return 0, err
	}
	err = tx.NewSelect().Model((*migration)(nil)).ColumnExpr("max(version)").Where("schema = ?", schema).Scan(ctx, &version)
	if err != nil || version == 0 {
		return 0, errors.New("it holds other data than mcpd expects there, and was left as it is")
	}
	return version, nil
}
