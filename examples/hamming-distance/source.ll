define i32 @distance(i32 %a, i32 %b) {
  %different = xor i32 %a, %b
  %count = call i32 @count_bits(i32 %different)
  ret i32 %count
}

define i32 @count_bits(i32 %x) {
entry:
  %empty = icmp eq i32 %x, 0
  br i1 %empty, label %done, label %loop

loop:
  %bits = phi i32 [ %x, %entry ], [ %rest, %loop ]
  %seen = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %seen, 1
  %below = add i32 %bits, -1
  %rest = and i32 %bits, %below
  %finished = icmp eq i32 %rest, 0
  br i1 %finished, label %done, label %loop

done:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  ret i32 %count
}
