; A funnel shift of a value with itself is a rotate.
define i32 @rotate_left(i32 %a, i32 %n) {
  %rotated = call i32 @llvm.fshl.i32(i32 %a, i32 %a, i32 %n)
  ret i32 %rotated
}
