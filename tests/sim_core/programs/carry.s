// 64-bit addition and subtraction.
// case: r1:r0=0x1ffffffff r3:r2=0x200000001 -> r5:r4=0x400000000 r7:r6=-2 srcarry=0
// case: r1:r0=0x500000000 r3:r2=1 -> r5:r4=0x500000001 r7:r6=0x4ffffffff srcarry=1
  add r4, r0, r2
  adc r5, r1, r3
  sub r6, r0, r2
  sbc r7, r1, r3
  ret lr
  nop
  nop
  nop
  nop
  nop
