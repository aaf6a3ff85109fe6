// Reads a 2 x 3 byte matrix by columns: one short step, then one long.
// case: p0=0x72000 m1=-2 dn1=1 dj1=3 dc1=0 mem[0x72000]=000102030405 -> r0=0 r1=3 r2=1 r3=4 r4=2 dc1=1 p0=0x72005
  lda.2d.u8 r0, [p0], d1
  lda.2d.u8 r1, [p0], d1
  lda.2d.u8 r2, [p0], d1
  lda.2d.u8 r3, [p0], d1
  lda.2d.u8 r4, [p0], d1
  ret lr
  nop
  nop
  nop
  nop
  nop
