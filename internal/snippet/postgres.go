package snippet

import (
	"errors"
	"regexp"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

const (
	postgresConnections = 8
	postgresDiskFull    = "53100"
)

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
	// Replicas that start together take turns to migrate.
	turns, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, uint64(migrationTime/time.Second)))
	if err != nil {
		return nil, err
	}
	db := stdlib.OpenDB(*config)
	db.SetMaxOpenConns(postgresConnections)
	db.SetConnMaxIdleTime(time.Minute)
	return &Store{db: db, dialect: dialect{
		goose:   goose.DialectPostgres,
		options: []goose.ProviderOption{goose.WithSessionLocker(turns)},
		folder:  "migrations/postgres",
		// FOR UPDATE waits for other writers, and then reads the count that they left.
		insert: `INSERT INTO snippets (id, body, created_at)
			SELECT $1, $2, to_timestamp($3::bigint) WHERE (SELECT bytes FROM snippet_usage FOR UPDATE) <= $4
			ON CONFLICT (id) DO NOTHING`,
		list: `SELECT id, body, extract(epoch FROM created_at)::bigint FROM snippets ORDER BY id`,
		isDiskFull: func(err error) bool {
			failure, ok := errors.AsType[*pgconn.PgError](err)
			return ok && failure.Code == postgresDiskFull
		},
	}}, nil
}
