; A funnel shift of a value with itself is a rotate.
define i64 @rotate_left(i64 %a) {
  %r = call i64 @llvm.fshl.i64(i64 %a, i64 %a, i64 8)
  ret i64 %r
}
