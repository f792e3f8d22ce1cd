package sqlstore

import "strings"

// Binding a parameter costs about as much as storing it, and most of a span's
// columns are unset. So these statements name only the columns that matter.

// sparseKey identifies a statement by its table and a bit for each column that it names.
type sparseKey struct {
	verb, table string
	named       uint64
}

// insertSet inserts the fields that are set, and leaves the others to the table's default of NULL or 0.
func (w *sqliteRows) insertSet(verb, table string, names columns, fields []any) (int64, error) {
	key, values := sparseKey{verb: verb, table: table}, w.values[:0]
	for i, field := range fields {
		v, err := plain(field)
		if err != nil {
			return 0, err
		}
		if v != nil {
			key.named, values = key.named|1<<i, append(values, v)
		}
	}
	w.values = values
	return w.insert(w.sparseQuery(key, names), values...)
}

// updateChanged sets the fields that differ, which also spares the indexes on the others.
func (w *sqliteRows) updateChanged(table string, id int64, names columns, was, now []any) error {
	key, values := sparseKey{verb: "UPDATE", table: table}, make([]any, 0, len(now))
	for i := range now {
		old, _ := plain(was[i]) // it was read from the table, so it converts
		v, err := plain(now[i])
		if err != nil {
			return err
		}
		if v != old {
			key.named, values = key.named|1<<i, append(values, now[i])
		}
	}
	if key.named == 0 {
		return nil
	}
	_, err := w.exec(w.sparseQuery(key, names), append(values, id)...)
	return err
}

func (w *sqliteRows) sparseQuery(key sparseKey, names columns) string {
	query := w.sparse[key]
	if query == "" {
		query = key.query(names)
		w.sparse[key] = query
	}
	return query
}

func (k sparseKey) query(names columns) string {
	if k.verb == "UPDATE" {
		return "UPDATE " + k.table + " SET " + strings.Join(k.pick(names), " = ?, ") + " = ? WHERE id = ?"
	}
	return k.verb + " " + k.pick(names).into(k.table)
}

func (k sparseKey) pick(names columns) (picked columns) {
	for i, name := range names {
		if k.named&(1<<i) != 0 {
			picked = append(picked, name)
		}
	}
	return picked
}

// plain returns a field as the driver takes it, or nil where the column's default will do.
func plain(field any) (any, error) {
	switch field := field.(type) {
	case *int64:
		if *field == 0 {
			return nil, nil
		}
		return *field, nil
	case *bool:
		if !*field {
			return nil, nil
		}
		return true, nil
	}
	return driverValue(field)
}
