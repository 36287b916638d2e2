package snippet

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pressly/goose/v3"
	"golang.org/x/sync/singleflight"
)

const (
	// statementTimeout is how long a statement may take, so that a database that has gone silent fails a request quickly.
	statementTimeout = 3 * time.Second
	migrationTime    = time.Minute
	// busyPause is the wait between tries at a lock that another process holds.
	busyPause = 5 * time.Millisecond
)

//go:embed migrations
var migrations embed.FS

// dialect is what differs between the databases.
type dialect struct {
	goose goose.Dialect
	// lockMigration makes processes that start together take turns. goose's own lock does not cover making its table.
	lockMigration func(context.Context) (unlock func() error, err error)
	// folder holds the migrations.
	folder string
	// insert takes an id, a body, a Unix time and the most that may already be stored. It is one statement, so that a
	// replica that dies holds no lock.
	insert string
	// list gives each id, body and Unix time.
	list string
	// integrity gives "ok", or the first fault in the database's structure. It is empty if there is no such statement.
	integrity string
	// causeOf gives the ErrDiskFull, ErrDamaged or errBusy that a driver's error means, or nil.
	causeOf func(error) error
}

// Store holds bytes by id and never changes them. It is safe for concurrent use, also by several processes.
type Store struct {
	db      *sql.DB
	dialect dialect
	// migrated is cleared by any failure, since the database that comes back may be an empty or an older one.
	migrated  atomic.Bool
	migrating singleflight.Group
}

// Close ends the connections.
func (s *Store) Close() error { return s.db.Close() }

// use runs a statement on a database whose tables are up to date.
func (s *Store) use(ctx context.Context, statement func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, statementTimeout)
	defer cancel()
	err := s.retryWhileBusy(ctx, func() error {
		if err := s.prepare(ctx); err != nil {
			return err
		}
		return statement(ctx)
	})
	if err == nil || errors.Is(err, sql.ErrNoRows) {
		return err
	}
	s.migrated.Store(false)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("the database did not answer within %v: %w", statementTimeout, err)
	}
	return err
}

// retryWhileBusy waits for locks here and not in SQLite, where the wait would keep the connection from other requests.
func (s *Store) retryWhileBusy(ctx context.Context, attempt func() error) error {
	for {
		err := s.withCause(attempt())
		if !errors.Is(err, errBusy) {
			return err
		}
		select {
		case <-time.After(busyPause):
		case <-ctx.Done():
			return err
		}
	}
}

func (s *Store) withCause(err error) error {
	if cause := s.dialect.causeOf(err); cause != nil && !errors.Is(err, cause) {
		return fmt.Errorf("%w: %w", cause, err)
	}
	return err
}

func (s *Store) prepare(ctx context.Context) error {
	if s.migrated.Load() {
		return nil
	}
	// A migration outlives the request that began it, so none begins on a dead connection.
	if err := s.db.PingContext(ctx); err != nil {
		return err
	}
	select {
	case outcome := <-s.migrating.DoChan("", func() (any, error) { return nil, s.migrate() }):
		return outcome.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Store) migrate() error {
	ctx, cancel := context.WithTimeout(context.Background(), migrationTime)
	defer cancel()
	files, err := fs.Sub(migrations, s.dialect.folder)
	if err != nil {
		return err
	}
	return s.retryWhileBusy(ctx, func() error {
		provider, err := goose.NewProvider(s.dialect.goose, s.db, files)
		if err != nil {
			return err
		}
		unlock, err := s.dialect.lockMigration(ctx)
		if err != nil {
			return err
		}
		_, err = provider.Up(ctx)
		s.migrated.Store(err == nil)
		return errors.Join(err, unlock())
	})
}

func (s *Store) get(ctx context.Context, id string) (body []byte, err error) {
	if !couldBeID(id) {
		return nil, ErrNotFound
	}
	err = s.use(ctx, func(ctx context.Context) error {
		return s.db.QueryRowContext(ctx, `SELECT body FROM snippets WHERE id = $1`, id).Scan(&body)
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, ErrNotFound
	}
	return body, err
}

// add does nothing if the id is taken, or if the store would then hold more than capacity.
func (s *Store) add(ctx context.Context, id string, body []byte, created time.Time, capacity int64) (bool, error) {
	return s.change(ctx, s.dialect.insert, id, body, created.Unix(), capacity-int64(len(body)))
}

func (s *Store) change(ctx context.Context, statement string, args ...any) (changed bool, err error) {
	err = s.use(ctx, func(ctx context.Context) error {
		result, err := s.db.ExecContext(ctx, statement, args...)
		if err != nil {
			return err
		}
		rows, err := result.RowsAffected()
		changed = rows > 0
		return err
	})
	return changed, err
}

// Delete removes a link and frees its bytes, or gives ErrNotFound.
func (s *Store) Delete(ctx context.Context, id string) error {
	id = strings.ToLower(id)
	if !couldBeID(id) {
		return ErrNotFound
	}
	deleted, err := s.change(ctx, `DELETE FROM snippets WHERE id = $1`, id)
	if err == nil && !deleted {
		return ErrNotFound
	}
	return err
}

// Bytes is the size of all stored documents together.
func (s *Store) Bytes(ctx context.Context) (bytes int64, err error) {
	err = s.use(ctx, func(ctx context.Context) error {
		return s.db.QueryRowContext(ctx, `SELECT bytes FROM snippet_usage`).Scan(&bytes)
	})
	return bytes, err
}
