// What real programs do with garbage: copy it, select past it, and fill in a bit field.
// case: p0=0x72000 r27=0 r1=-16 r2=5 r3=15 mem[0x72004]=2a -> r4=5 r5=5 r6=0x2a mem[0x72008]=2a
  lda r0, [p0, #0]
  lda r6, [p0, #4]; or r9, r8, r8
  nop
  nop
  nop
  nop
  nop
  and r0, r0, r1
  st r6, [p0, #8]; or r0, r0, r2
  and r4, r0, r3
  sel.nez r5, r9, r2, r27
  extend.u8 r6, r6
  ret lr
  nop
  nop
  nop
  nop
  nop
