package isa

import (
	"os"
	"slices"
	"testing"
)

func TestEverySuffixIsExplained(t *testing.T) {
	for _, forms := range formsByOpcode() {
		for _, form := range forms {
			suffixes := slices.Clone(form.name[1:])
			for _, group := range slices.Concat(form.modifiers, form.types) {
				for _, option := range group.options {
					suffixes = append(suffixes, option.text)
				}
			}
			for _, suffix := range suffixes {
				if !form.open && form.meaning(suffix) == "" {
					t.Errorf("%s: .%s has no meaning", form.name[0], suffix)
				}
			}
			if len(form.types) > 1 && len(form.roles) < len(form.types) {
				t.Errorf("%s: nothing says what its %d types are for", form.name[0], len(form.types))
			}
		}
	}
}

func TestSupportPageIsCurrent(t *testing.T) {
	if committed, err := os.ReadFile("../../../docs/instructions.md"); err != nil || string(committed) != Page() {
		t.Errorf("run go generate ./emulate (%v)", err)
	}
}
