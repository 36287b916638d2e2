; Reads the low %width bits of %field as a signed number.
define i32 @sign_extend(i32 %field, i32 %width) {
  %value = call i32 @llvm.nvvm.sext.wrap(i32 %field, i32 %width)
  ret i32 %value
}
