package workbench

import "testing"

func TestBarriersOrderOnlyThoseWhoTakePart(t *testing.T) {
	t.Parallel()
	checkKernels(t, "barriers.cu", "sm_80", false)
}
