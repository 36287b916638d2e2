; One step of a dot product: bf16 inputs, an f32 sum.
define float @dot_step(bfloat %a, bfloat %b, float %sum) {
  %wide.a = fpext bfloat %a to float
  %wide.b = fpext bfloat %b to float
  %next = call float @llvm.nvvm.fma.rn.f(float %wide.a, float %wide.b, float %sum)
  ret float %next
}
