; LLVM sees that these three make a rotate.
define i64 @rotate_left(i64 %a) {
  %up = shl i64 %a, 32
  %down = lshr i64 %a, 32
  %r = or i64 %up, %down
  ret i64 %r
}
