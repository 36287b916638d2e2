package cli

import (
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"ptxplay/internal/base/snippet"
)

// StoreFlags say where links are kept.
type StoreFlags struct {
	Data     string `default:"${data}" type:"path" help:"Folder that keeps shared links."`
	Database string `placeholder:"URL" help:"Keep links in this PostgreSQL database instead: postgres://USER:PASSWORD@HOST/NAME."`
}

// checkExists does not take a mistyped folder for an empty store.
func (f StoreFlags) checkExists() error {
	if _, err := os.Stat(filepath.Join(f.Data, snippet.SQLiteFile)); f.Database == "" && err != nil {
		return fmt.Errorf("found no links: %w; give the server's --data or --database", err)
	}
	return nil
}

// ExportCommand is `playground export`.
type ExportCommand struct {
	File string `arg:"" default:"-" help:"A new file to write, compressed if it ends in .gz; by default standard output."`
	StoreFlags
}

// Run writes every link that can be read, and fails if the store is damaged.
func (c ExportCommand) Run(ctx context.Context, env Environment) error {
	if err := c.checkExists(); err != nil {
		return err
	}
	var result snippet.Exported
	export := func(to io.Writer) (err error) {
		result, err = snippet.Export(ctx, c.Data, c.Database, to)
		return err
	}
	var err error
	if c.File == "-" {
		err = export(env.Stdout)
	} else {
		err = writeNewFile(c.File, export)
	}
	if err != nil {
		return err
	}
	return reportExport(env.Stderr, result)
}

func reportExport(w io.Writer, result snippet.Exported) error {
	if result.Damage == nil {
		fmt.Fprintf(w, "links exported: %d\n", result.Saved)
		return nil
	}
	fmt.Fprintln(w, result.Damage)
	for _, id := range result.Unreadable {
		fmt.Fprintf(w, "link %.60q cannot be read\n", id)
	}
	fmt.Fprintf(w, "links exported: %d, unreadable: %d\n", result.Saved, len(result.Unreadable))
	if result.MoreLost {
		fmt.Fprintln(w, "more links may be lost, of which too little is left to count them")
	}
	return ErrReported
}

// writeNewFile overwrites nothing, and leaves no part of an export to be taken for the whole.
func writeNewFile(name string, write func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	if strings.HasSuffix(name, ".gz") {
		zipped := gzip.NewWriter(buffered)
		err = errors.Join(write(zipped), zipped.Close())
	} else {
		err = write(buffered)
	}
	if err = errors.Join(err, buffered.Flush(), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}

// ImportCommand is `playground import`.
type ImportCommand struct {
	File string `arg:"" default:"-" help:"What playground export wrote; by default standard input."`
	StoreFlags
}

// Run adds the links that the store lacks.
func (c ImportCommand) Run(ctx context.Context, env Environment) error {
	from := env.Stdin
	if c.File != "-" {
		file, err := os.Open(c.File)
		if err != nil {
			return err
		}
		defer file.Close()
		from = file
	}
	store, err := snippet.Open(c.Data, c.Database)
	if err != nil {
		return err
	}
	defer store.Close()
	counts, err := store.Import(ctx, from, func(refusal error) { fmt.Fprintln(env.Stderr, refusal) })
	fmt.Fprintf(env.Stderr, "links imported: %d, already there: %d, refused: %d\n", counts.Added, counts.Present, counts.Refused)
	if err == nil && counts.Refused > 0 {
		return ErrReported
	}
	return err
}

// DeleteCommand is `playground delete`.
type DeleteCommand struct {
	Links []string `arg:"" name:"link" help:"A link's id, or its whole address."`
	StoreFlags
}

var linkAddress = regexp.MustCompile(`/(?:s|embed|snippets)/([^/?#]+)/?(?:[?#].*)?$`)

// Run deletes each link, and goes on past those that are not there.
func (c DeleteCommand) Run(ctx context.Context, env Environment) error {
	if err := c.checkExists(); err != nil {
		return err
	}
	store, err := snippet.Open(c.Data, c.Database)
	if err != nil {
		return err
	}
	defer store.Close()
	var verdict error
	for _, link := range c.Links {
		id := strings.TrimSpace(link)
		if match := linkAddress.FindStringSubmatch(id); match != nil {
			id = match[1]
		}
		switch err := store.Delete(ctx, id); {
		case errors.Is(err, snippet.ErrNotFound):
			fmt.Fprintf(env.Stderr, "there is no link %q in this store\n", HideDatabase(id))
			verdict = ErrReported
		case err != nil:
			return err
		default:
			fmt.Fprintln(env.Stdout, "deleted", id)
		}
	}
	return verdict
}

var databaseCredentials = regexp.MustCompile(`postgres(ql)?:/\S*(password=\S*|@)`)

// HideDatabase takes the password out of a message that quotes a database's URL, as when it was given to the wrong flag.
func HideDatabase(message string) string {
	return databaseCredentials.ReplaceAllString(message, "postgres://…")
}
