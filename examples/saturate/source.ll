; Brightens an f16 colour channel without leaving [0, 1].
define float @brighten(half %channel, float %amount) {
  %wide = fpext half %channel to float
  %sum = call float @llvm.nvvm.add.rn.sat.f(float %wide, float %amount)
  ret float %sum
}
