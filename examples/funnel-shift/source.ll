; The upper word of high:low, shifted left by %n.
define i32 @window(i32 %high, i32 %low, i32 %n) {
  %w = call i32 @llvm.fshl.i32(i32 %high, i32 %low, i32 %n)
  ret i32 %w
}
