package snippet

import (
	"context"
	"database/sql"
	"errors"
	"regexp"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const postgresConnections = 8

// postgresCauses holds the codes disk_full, data_corrupted and index_corrupted.
var postgresCauses = map[string]error{"53100": ErrDiskFull, "XX001": ErrDamaged, "XX002": ErrDamaged}

// postgresURL allows one @, before the path. Any other is a password's, whose rest would pass for a host or a database
// and so be quoted in errors.
var postgresURL = regexp.MustCompile(`^postgres(ql)?://([^@/?#]*@)?[^@]*$`)

// errBadURL stands for the parser's own error, which quotes the URL.
var errBadURL = errors.New("the database's URL is not valid; write USER:PASSWORD@HOST:PORT/NAME after postgres://, " +
	"percent-encode any of @ / ? # % in its parts, and check its options and the files that they name")

// OpenPostgres does not connect: the first use does, and so does the first after an outage.
func OpenPostgres(url string) (*Store, error) {
	config, err := pgx.ParseConfig(url)
	if err != nil || !postgresURL.MatchString(url) {
		return nil, errBadURL
	}
	db := stdlib.OpenDB(*config)
	db.SetMaxOpenConns(postgresConnections)
	db.SetConnMaxIdleTime(time.Minute)
	return &Store{db: db, dialect: dialect{
		goose:         goose.DialectPostgres,
		lockMigration: func(ctx context.Context) (func() error, error) { return lockPostgres(ctx, db) },
		folder:        "migrations/postgres",
		// FOR UPDATE waits for other writers, and then reads the count that they left.
		insert: `INSERT INTO snippets (id, body, created_at)
			SELECT $1, $2, to_timestamp($3::bigint) WHERE (SELECT bytes FROM snippet_usage FOR UPDATE) <= $4
			ON CONFLICT (id) DO NOTHING`,
		list:    `SELECT id, body, extract(epoch FROM created_at)::bigint FROM snippets ORDER BY id`,
		causeOf: postgresCause,
	}}, nil
}

func postgresCause(err error) error {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return postgresCauses[failure.Code]
	}
	return nil
}

// lockPostgres waits for the lock that goose itself would take, as a replica of an earlier release does.
func lockPostgres(ctx context.Context, db *sql.DB) (unlock func() error, err error) {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	if _, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, lock.DefaultLockID); err != nil {
		_ = tx.Rollback() // The first error is the cause.
		return nil, err
	}
	return tx.Rollback, nil
}
