package snippet

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"

	"ptxplay/internal/document"
)

var sample = document.Document{Language: document.LLVM, Source: "define void @f() { ret void }", Target: document.Target{SM: "sm_35"}}

// sampleDigest starts the SHA-256 of sample's stored form, as Python's hashlib gives it.
const sampleDigest = "h91zq51724d"

func open(t *testing.T, folder string) Store {
	t.Helper()
	store, err := OpenSQLite(t.Context(), folder)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	return store
}

func assertHolds(t *testing.T, store Store, id string, want document.Document) {
	t.Helper()
	if got, err := Load(t.Context(), store, id); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s holds %+v, %v", id, got, err)
	}
}

func TestIDComesFromContent(t *testing.T) {
	store := open(t, t.TempDir())
	for range 2 {
		if id, err := Save(t.Context(), store, sample); id != sampleDigest[:10] {
			t.Fatalf("got %q, %v", id, err)
		}
	}
	assertHolds(t, store, sampleDigest[:10], sample)
	if _, err := Load(t.Context(), store, "' OR ''='"); !errors.Is(err, ErrNotFound) {
		t.Errorf("an unknown id gave %v", err)
	}
}

func TestCollisionLengthensTheID(t *testing.T) {
	store := open(t, t.TempDir())
	earlier := document.Document{Language: document.PTX}
	body, _ := document.Marshal(earlier)
	if err := store.Add(t.Context(), sampleDigest[:10], body); err != nil {
		t.Fatal(err)
	}
	if id, err := Save(t.Context(), store, sample); id != sampleDigest[:11] {
		t.Fatalf("got %q, %v", id, err)
	}
	assertHolds(t, store, sampleDigest[:10], earlier)
	assertHolds(t, store, sampleDigest[:11], sample)
}

func TestVersion1DatabaseOpens(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/version1")); err != nil {
		t.Fatal(err)
	}
	assertHolds(t, open(t, folder), sampleDigest[:10], sample)
}

func TestFolderNameIsNotReadAsAURL(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "100% my data?#")
	open(t, folder)
	if _, err := os.Stat(filepath.Join(folder, sqliteFile)); err != nil {
		t.Error(err)
	}
}

func TestConcurrentSaves(t *testing.T) {
	store := open(t, t.TempDir())
	var savers sync.WaitGroup
	for i := range 16 {
		savers.Go(func() {
			doc := document.Document{Language: document.PTX, Source: strconv.Itoa(i % 8)}
			id, err := Save(t.Context(), store, doc)
			if err != nil {
				t.Error(err)
			}
			assertHolds(t, store, id, doc)
		})
	}
	savers.Wait()
}

func TestOversizedDocumentIsRefused(t *testing.T) {
	doc := sample
	doc.Launch.Args = []document.Argument{{Type: "bytes", Base64: strings.Repeat("A", maxStoredBytes)}}
	if _, err := Save(t.Context(), open(t, t.TempDir()), doc); !errors.Is(err, document.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
