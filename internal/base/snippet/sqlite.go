package snippet

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"syscall"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	// SQLiteFile is the database's name in its folder.
	SQLiteFile = "snippets.db"
	// synchronous(full) flushes the log at each commit, so an acknowledged link outlives a power cut too.
	sqliteOptions = "_pragma=journal_mode(wal)&_pragma=synchronous(full)"
)

func sqliteDialect(folder string) dialect {
	return dialect{
		goose:         goose.DialectSQLite3,
		lockMigration: func(context.Context) (func() error, error) { return lockFolder(folder) },
		folder:        "migrations/sqlite",
		insert: `INSERT INTO snippets (id, body, created_at)
			SELECT $1, $2, datetime($3, 'unixepoch') WHERE (SELECT bytes FROM snippet_usage) <= $4
			ON CONFLICT (id) DO NOTHING`,
		list:      `SELECT id, body, unixepoch(created_at) FROM snippets ORDER BY id`,
		integrity: `PRAGMA integrity_check(1)`,
		causeOf:   sqliteCause,
	}
}

func sqliteCause(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return nil
	}
	switch primary := failure.Code() & 0xff; {
	case primary == sqlite3.SQLITE_FULL, failure.Code() == sqlite3.SQLITE_IOERR_SHMSIZE:
		return ErrDiskFull
	// Our statements are fixed, so a plain error in one means that the schema is not as we wrote it.
	case primary == sqlite3.SQLITE_CORRUPT, primary == sqlite3.SQLITE_NOTADB, primary == sqlite3.SQLITE_ERROR:
		return ErrDamaged
	case primary == sqlite3.SQLITE_BUSY:
		return errBusy
	}
	return nil
}

// lockFolder needs no file of its own, so it works on a full or read-only disk. The lock ends with the process.
func lockFolder(name string) (unlock func() error, err error) {
	folder, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	// Any other error is from a file system without these locks, where one server works all the same.
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, errors.Join(errBusy, folder.Close())
	}
	return folder.Close, nil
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
	store := &Store{db: db, dialect: sqliteDialect(filepath.Dir(path))}
	if err = store.migrate(); err == nil || errors.Is(err, ErrDiskFull) {
		return store, nil
	}
	// goose takes a table that it cannot read for one that is missing, and reports its failure to make that.
	ctx, cancel := context.WithTimeout(context.Background(), migrationTime)
	defer cancel()
	if damage := store.checkStructure(ctx); errors.Is(damage, ErrDamaged) {
		err = damage
	}
	return nil, errors.Join(fmt.Errorf("%s: %w", path, err), db.Close())
}
