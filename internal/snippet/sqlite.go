package snippet

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	// SQLiteFile is the database's name in its folder.
	SQLiteFile = "snippets.db"
	// synchronous(full) flushes the log at each commit, so an acknowledged link outlives a power cut too.
	sqliteOptions = "_pragma=busy_timeout(3000)&_pragma=journal_mode(wal)&_pragma=synchronous(full)"
)

var sqliteDialect = dialect{
	goose:  goose.DialectSQLite3,
	folder: "migrations/sqlite",
	insert: `INSERT INTO snippets (id, body, created_at)
		SELECT $1, $2, datetime($3, 'unixepoch') WHERE (SELECT bytes FROM snippet_usage) <= $4
		ON CONFLICT (id) DO NOTHING`,
	list: `SELECT id, body, unixepoch(created_at) FROM snippets ORDER BY id`,
	isDiskFull: func(err error) bool {
		failure, ok := errors.AsType[*sqlite.Error](err)
		return ok && (failure.Code() == sqlite3.SQLITE_FULL || failure.Code() == sqlite3.SQLITE_IOERR_SHMSIZE)
	},
}

// OpenSQLite opens the store in a folder, creating both if need be. A full disk fails its use, and not this.
func OpenSQLite(folder string) (*Store, error) {
	path, err := filepath.Abs(filepath.Join(folder, SQLiteFile))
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
	store := &Store{db: db, dialect: sqliteDialect}
	if err := store.migrate(); err != nil && !sqliteDialect.isDiskFull(err) {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
	}
	return store, nil
}
