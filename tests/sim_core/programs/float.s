// Conversions with a binary point, and the nonlinear unit.
// case: r0=128 r1=0x40200000 s2=8 s3=1 -> r2=0x3f000000 r3=5 r4=0x40000000 r5=4 r6=1 r7=3
// case: r0=0x4000 r1=0xff800000 s2=8 s3=0 -> r3=0x80000000 r6=8
  mov r2, r0.fx2flt, s2
  mov r3, r1.flt2fx, s3
  inv r4, r2
  inv r5.flt2fx, s3, r2
  sqrt r6.flt2fx, s3, r0.fx2flt, s2
  invsqrt r7.flt2fx, s3, r2
  ret lr
  nop
  nop
  nop
  nop
  nop
