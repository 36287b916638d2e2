; Reads one 32-bit texel. %x is in bytes, and %y in rows.
define i32 @texel(i64 %image, i32 %x, i32 %y) {
  %value = call i32 @llvm.nvvm.suld.2d.i32.clamp(i64 %image, i32 %x, i32 %y)
  ret i32 %value
}
