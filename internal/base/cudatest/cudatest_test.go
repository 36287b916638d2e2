package cudatest

import (
	"strings"
	"testing"
)

func TestPtxasTakesWhatNvccMakesAndNamesWhatIsWrong(t *testing.T) {
	toolkit := Find(t)
	ptx := toolkit.PTX(t, "__global__ void k(int *p) { *p = __popc(*p); }", "sm_80")
	if err := toolkit.Assemble(t, ptx, "sm_80"); err != nil {
		t.Error(err)
	}
	err := toolkit.Assemble(t, strings.Replace(ptx, "popc.b32", "popc.b16", 1), "sm_80")
	if err == nil || !strings.Contains(err.Error(), "popc") {
		t.Errorf("of popc.b16, ptxas says %v", err)
	}
}
