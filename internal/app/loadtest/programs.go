package main

import (
	"fmt"

	"ptxplay/internal/base/document"
)

// Each program has a number in its code, so that no cache knows it, and a loop, so that there are steps to take.
const (
	irSource = `define i32 @mix(i32 %%seed, i32 %%rounds) {
entry:
  br label %%loop
loop:
  %%i = phi i32 [ 0, %%entry ], [ %%next, %%loop ]
  %%h = phi i32 [ %%seed, %%entry ], [ %%mixed, %%loop ]
  %%product = mul i32 %%h, %d
  %%turned = call i32 @llvm.fshl.i32(i32 %%product, i32 %%product, i32 13)
  %%mixed = xor i32 %%turned, %%i
  %%next = add i32 %%i, 1
  %%more = icmp ult i32 %%next, %%rounds
  br i1 %%more, label %%loop, label %%done
done:
  ret i32 %%mixed
}
`
	cudaSource = `__global__ void smooth(float *y, int rounds) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = y[i];
  for (int round = 0; round < rounds; round++)
    sum = sum * 0.5f + %d.0f;
  y[i] = sum;
}
`
	endlessSource = `.version 7.0
.target sm_80
.address_size 64
.entry spin() {
  .reg .b32 %%n;
  mov.u32 %%n, %%tid.x;
again:
  mad.lo.u32 %%n, %%n, 3, %d;
  bra again;
}
`
)

// edit gives CUDA for one edit in four, in each session and in each round.
func (p plan) edit(session, round int) document.Document {
	unique, rounds := 1001+2*(round*p.sessions+session), document.Argument{Type: "u32", Value: "40"}
	if (session+round)%4 == 3 {
		buffer := document.Argument{Type: "f32", Buffer: &document.Buffer{Count: 64}}
		return document.Document{
			Language: document.CUDA, Source: fmt.Sprintf(cudaSource, unique),
			Launch: document.Launch{Block: []int{64}, Args: []document.Argument{buffer, rounds}},
		}
	}
	return document.Document{
		Language: document.LLVM, Source: fmt.Sprintf(irSource, unique),
		Launch: document.Launch{Args: []document.Argument{{Type: "u32", Value: "7"}, rounds}},
	}
}

func endlessKernel(number int) document.Document {
	return document.Document{Language: document.PTX, Source: fmt.Sprintf(endlessSource, number), Launch: document.Launch{Block: []int{256}}}
}
