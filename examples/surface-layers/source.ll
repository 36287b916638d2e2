; The blue channel of an RGBA texel. %x is in bytes.
define i16 @blue(i64 %image, i32 %layer, i32 %x) {
  %rgba = call {i16, i16, i16, i16}
      @llvm.nvvm.suld.1d.array.v4i8.clamp(
          i64 %image, i32 %layer, i32 %x)
  %blue = extractvalue {i16, i16, i16, i16} %rgba, 2
  ret i16 %blue
}
