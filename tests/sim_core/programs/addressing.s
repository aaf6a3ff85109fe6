// Address registers have 20 bits, and each mode steps its pointer after the access.
// case: p0=0x72008 mem[0x72000]=0100000002000000030000000400000005000000060000000700000008000000 -> r0=2 r1=3 r2=5 r3=0xffffc p0=0x72010 p1=0x72054 q1=bytes:05000000060000000700000008000000 mem[0x72020]=05000000060000000700000008000000
  mova dj0, #-4; mov m1, #8
  lda r0, [p0, dj0]; mov r3, dj0
  lda r1, [p0], m1
  lda r2, [p0, #0]; movs p1, p0
  lda q1, [p0, #0]; paddb [p1], #64
  padds [p1], m1
  mova m1, #-4
  padda [p1], m1
  nop
  nop
  nop
  st q1, [p0, #16]
  ret lr
  nop
  nop
  nop
  nop
  nop
