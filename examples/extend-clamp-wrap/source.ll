; Extends the low %n bits of %x in all four ways.
define void @extend(i32 %x, i32 %n, ptr %out) {
  %sc = call i32 @llvm.nvvm.sext.clamp(i32 %x, i32 %n)
  %sw = call i32 @llvm.nvvm.sext.wrap(i32 %x, i32 %n)
  %zc = call i32 @llvm.nvvm.zext.clamp(i32 %x, i32 %n)
  %zw = call i32 @llvm.nvvm.zext.wrap(i32 %x, i32 %n)
  %out1 = getelementptr i32, ptr %out, i32 1
  %out2 = getelementptr i32, ptr %out, i32 2
  %out3 = getelementptr i32, ptr %out, i32 3
  store i32 %sc, ptr %out
  store i32 %sw, ptr %out1
  store i32 %zc, ptr %out2
  store i32 %zw, ptr %out3
  ret void
}
