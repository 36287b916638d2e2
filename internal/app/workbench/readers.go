package workbench

import (
	"context"

	"golang.org/x/sync/semaphore"
)

const (
	// A text up to shortText never waits for a longer one, and shortTexts of that size are read at once.
	shortText, shortTexts = 32 << 10, 4
	// A text longer than longText is read beside no other that long.
	longText = 512 << 10
)

// readers bounds the bytes of the sources and modules that are being read, as reading can take a hundred times their size.
type readers struct {
	short, long *semaphore.Weighted
}

func newReaders() readers {
	return readers{short: semaphore.NewWeighted(shortTexts * shortText), long: semaphore.NewWeighted(2 * longText)}
}

// read calls work once there is room for a text of that size.
func (r readers) read(ctx context.Context, size int, work func()) error {
	room, weight := r.long, int64(min(size, longText+1))
	if size <= shortText {
		room = r.short
	}
	if err := room.Acquire(ctx, weight); err != nil {
		return err
	}
	defer room.Release(weight)
	work()
	return nil
}
