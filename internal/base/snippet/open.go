package snippet

import (
	"errors"
	"fmt"
	"strings"
)

// Open opens the PostgreSQL database at a URL or, if that is empty, the SQLite one in a folder.
func Open(folder, database string) (*Store, error) {
	store, err := open(folder, database)
	return store, withRepairAdvice(err)
}

func open(folder, database string) (*Store, error) {
	if database = strings.TrimSpace(database); database != "" { // A secret made with echo ends in a newline.
		return OpenPostgres(database)
	}
	if strings.Contains(folder, "postgres:/") || strings.Contains(folder, "postgresql:/") {
		return nil, errors.New("--data takes a folder; give a database's URL with --database")
	}
	store, err := OpenSQLite(folder)
	if err != nil && !errors.Is(err, ErrDamaged) {
		return nil, fmt.Errorf("cannot keep links in the data folder: %w; choose another with --data DIR", err)
	}
	return store, err
}

func withRepairAdvice(err error) error {
	if errors.Is(err, ErrDamaged) {
		return fmt.Errorf("%w; save the links that can be read with playground export, and import them into a new store", err)
	}
	return err
}
