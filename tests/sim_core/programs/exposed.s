// Nothing waits: a register keeps its old value until a result lands, and one bundle reads
// all its operands before it writes any.
// case: r0=1 r3=10 r4=20 p0=0x72000 mem[0x72000]=02000000 -> r1=1 r2=2 r3=20 r4=10 r5=10 r6=1 r7=10 cycles=14
  lda r0, [p0, #0]; or r3, r4, r4; mov r4, r3
  mov.d2 r5, r4
  mov r5, #1
  or r6, r5, r5
  or r7, r5, r5
  nop
  mov r1, r0
  mov r2, r0
  ret lr
  nop
  nop
  nop
  nop
  nop
