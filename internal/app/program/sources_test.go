package program

import (
	"strings"
	"testing"

	"ptxplay/internal/app/host"
	"ptxplay/internal/base/diag"
	"ptxplay/internal/base/document"
)

func TestBuffersAreNamedAndTypedFromTheSource(t *testing.T) {
	for source, want := range map[string]string{
		"float *d_a;\ncudaMalloc(&d_a, bytes);":                                           "d_a float",
		"{ double *a = NULL, *b = f(1, 2), *c;\nCHECK(cudaMalloc((void **)&c, bytes));":   "c double",
		"#include <x>\nconst unsigned long long* p;\ncudaMallocManaged((void**)(&p), n);": "p unsigned long long",
		"std::uint8_t *p;\ncudaMallocHost(reinterpret_cast<void **>(&p), n);":             "p uint8_t",
		"struct M { int w; float *elements; };\ncudaMalloc(&m->elements, n);":             "m->elements float",
		"#include <x>\nstd::size_t n = 0, a[4], *p;\ncudaMalloc(&p, n);":                  "p size_t",
		"int *rows[4];\ncudaMalloc(&rows[i], n);":                                         "rows[i] int",
		"void f(T **out) {\ncudaMalloc((void **)out, n * sizeof(short));":                 "out short",
		"int *p; x = scale * p; // float *p;\nCHECK(\n\tcudaMalloc(&p,\n\tn));":           "p int",
		"Particle *all;\ncudaMalloc(&all, n * sizeof(Particle));":                         "all Particle",
		"\nthrust::device_vector<unsigned int> keys(n);":                                  "keys unsigned int",
		"float *p;\nALLOCATE(p, n);":                                                      " ",
		"float *p;\ncudaMalloc(, ); /* never closed":                                      " ",
	} {
		lines := strings.Split(strings.ReplaceAll(source, "\n\t", ""), "\n")
		c := &call{Call: host.Call{Name: "cudaMalloc"}, site: 1, at: diag.Position{Line: len(lines)}}
		if d := newSources(document.Document{Source: source}).declarationAt(c); d.name+" "+d.typeName != want {
			t.Errorf("%q gives %+v, want %q", source, d, want)
		}
	}
}
