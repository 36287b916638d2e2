package snippet

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"
)

// record is one line of an export.
type record struct {
	ID      string    `json:"id"`
	Created time.Time `json:"created,omitzero"`
	// Body is a string because the id is a hash of its very bytes, which a tool that reformats JSON would change.
	Body string `json:"body"`
}

// Exported says what became of a store's links.
type Exported struct {
	Saved int
	// Unreadable holds the ids of the others. If MoreLost is set, there may be more, of which not even that is left.
	Unreadable []string
	MoreLost   bool
	// Damage is an ErrDamaged with the first fault that was found, or nil. Not every fault costs a link.
	Damage error
}

// Export writes the links of the store that Open would give, a line of JSON for each. They are those of one instant or,
// from a damaged store, all that can be read.
func Export(ctx context.Context, folder, database string, to io.Writer) (Exported, error) {
	encoder := json.NewEncoder(to)
	write := func(link record) error { return encoder.Encode(link) }
	result, err := openAndList(ctx, folder, database, write)
	if errors.Is(err, ErrDamaged) && strings.TrimSpace(database) == "" {
		damage := err
		result, err = salvage(ctx, filepath.Join(folder, SQLiteFile), write)
		result.Damage = damage
	}
	return result, err
}

// Check reads the whole store that Open would give, and holds each link to its id.
func Check(ctx context.Context, folder, database string) error {
	result, err := openAndList(ctx, folder, database, func(record) error { return nil })
	return withRepairAdvice(cmp.Or(err, result.Damage))
}

// openAndList gives ErrDamaged as its error only before the first link.
func openAndList(ctx context.Context, folder, database string, each func(record) error) (Exported, error) {
	store, err := open(folder, database)
	if err != nil {
		return Exported{}, err
	}
	defer store.Close()
	if err := store.checkStructure(ctx); err != nil {
		return Exported{}, err
	}
	var snapshot *sql.Tx
	var bytes int64
	// The transaction outlives the limit that use sets for a statement.
	err = store.use(ctx, func(limited context.Context) (err error) {
		if snapshot, err = store.db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}); err != nil {
			return err
		}
		if err = snapshot.QueryRowContext(limited, `SELECT coalesce(sum(bytes), 0) FROM snippet_usage`).Scan(&bytes); err != nil {
			_ = snapshot.Rollback() // The first error is the cause.
		}
		return err
	})
	if err != nil {
		return Exported{}, err
	}
	defer snapshot.Rollback() //nolint:errcheck // It has changed nothing.
	var result Exported
	listed, err := result.list(ctx, snapshot, store.dialect.list, each)
	switch err = store.withCause(err); {
	case errors.Is(err, ErrDamaged):
		result.Damage, result.MoreLost, err = err, true, nil
	case err == nil && listed != bytes:
		// PostgreSQL takes a page of zeros for an empty one, so only this shows that it held links.
		result.note("its links have %d bytes, and %d were stored", listed, bytes)
		result.MoreLost = listed < bytes
	}
	return result, err
}

// list passes on the links that match their ids, and gives the size of all.
func (e *Exported) list(ctx context.Context, snapshot *sql.Tx, query string, each func(record) error) (bytes int64, err error) {
	rows, err := snapshot.QueryContext(ctx, query)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	for rows.Next() {
		var link record
		var created sql.NullInt64
		if err := rows.Scan(&link.ID, &link.Body, &created); err != nil {
			return bytes, err
		}
		bytes += int64(len(link.Body))
		date := time.Unix(created.Int64, 0).UTC()
		switch {
		case !isIDOf(link.ID, []byte(link.Body)):
			e.note("link %.60q does not match its id", link.ID)
			e.Unreadable = append(e.Unreadable, link.ID)
			continue
		case created.Valid && date.Year() >= 0:
			link.Created = date
		default:
			e.note("link %q has lost its date", link.ID)
		}
		if err := each(link); err != nil {
			return bytes, err
		}
		e.Saved++
	}
	return bytes, rows.Err()
}

func (e *Exported) note(format string, args ...any) {
	e.Damage = cmp.Or(e.Damage, fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...)))
}

// checkStructure does not notice a change within a link, and has no time limit.
func (s *Store) checkStructure(ctx context.Context) error {
	if s.dialect.integrity == "" {
		return nil
	}
	var verdict string
	err := s.retryWhileBusy(ctx, func() error { return s.db.QueryRowContext(ctx, s.dialect.integrity).Scan(&verdict) })
	if err == nil && verdict != "ok" {
		return fmt.Errorf("%w: %s", ErrDamaged, strings.TrimPrefix(verdict, "*** in database main ***\n"))
	}
	return err
}
