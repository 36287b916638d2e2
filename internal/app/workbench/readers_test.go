package workbench

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestAShortTextIsReadWhileLongOnesWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newReaders()
		var begun atomic.Int32
		for _, size := range []int{1 << 20, 1 << 20, 1 << 20, 100} {
			go func() {
				_ = r.read(t.Context(), size, func() {
					begun.Add(1)
					<-t.Context().Done()
				})
			}()
			synctest.Wait()
		}
		if begun.Load() != 2 {
			t.Errorf("%d are being read; want one long text and the short one", begun.Load())
		}
	})
}
