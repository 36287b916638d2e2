package snippet

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // Registers the driver.
)

const (
	sqliteFile = "snippets.db"
	// synchronous(full) flushes the log at each commit, so an acknowledged link outlives a power cut too.
	sqliteOptions = "_pragma=busy_timeout(5000)&_pragma=journal_mode(wal)&_pragma=synchronous(full)"
)

//go:embed migrations
var migrations embed.FS

type sqliteStore struct {
	db *sql.DB
}

// OpenSQLite opens the store in a folder, creating both if need be.
func OpenSQLite(ctx context.Context, folder string) (Store, error) {
	path, err := filepath.Abs(filepath.Join(folder, sqliteFile))
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: path, RawQuery: sqliteOptions}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	// SQLite has one writer at a time, and waiting for the connection is fairer than polling for its lock.
	db.SetMaxOpenConns(1)
	if err := migrate(ctx, db, goose.DialectSQLite3, "migrations/sqlite"); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return sqliteStore{db}, nil
}

func migrate(ctx context.Context, db *sql.DB, dialect goose.Dialect, folder string) error {
	files, err := fs.Sub(migrations, folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, files)
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}

func (s sqliteStore) Add(ctx context.Context, id string, body []byte) error {
	_, err := s.db.ExecContext(ctx, `INSERT INTO snippets (id, body) VALUES (?, ?) ON CONFLICT (id) DO NOTHING`, id, body)
	return err
}

func (s sqliteStore) Get(ctx context.Context, id string) ([]byte, error) {
	var body []byte
	err := s.db.QueryRowContext(ctx, `SELECT body FROM snippets WHERE id = ?`, id).Scan(&body)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, ErrNotFound
	}
	return body, err
}

func (s sqliteStore) Close() error {
	return s.db.Close()
}
