package document

import "cmp"

// Variant is the second side of a comparison, as its differences from the document. What it omits is the same.
type Variant struct {
	// Target replaces the document's PTX version even when it names only an architecture.
	Target Target `json:"target,omitzero"`
	Opt    string `json:"opt,omitempty"`
	Entry  string `json:"entry,omitempty"`
	LLVM   string `json:"llvm,omitempty"`
	// Compiler is for CUDA.
	Compiler Compiler `json:"compiler,omitempty"`
}

// Second is the document that the second side of its comparison stands for.
func (d Document) Second() Document {
	if d.Compare == nil {
		return d
	}
	variant := *d.Compare
	if variant.Target != (Target{}) {
		d.Target = Target{SM: cmp.Or(variant.Target.SM, d.Target.SM), PTX: variant.Target.PTX}
	}
	d.LLVM, d.Compiler = cmp.Or(variant.LLVM, d.LLVM), cmp.Or(variant.Compiler, d.Compiler)
	d.Opt, d.Launch.Entry, d.Compare = cmp.Or(variant.Opt, d.Opt), cmp.Or(variant.Entry, d.Launch.Entry), nil
	return d
}
