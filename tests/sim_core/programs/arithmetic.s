// The ALU, and results that land after one or two cycles.
// case: r0=-7 r1=3 -> r2=-4 r3=-10 r4=7 r5=-21 r6=-21 r7=-56 r8=0x1fffffff r9=-1 r10=1 r11=0 r12=29 r13=30 r14=30 r15=0xf9 r16=-7 r17=0xfffffffa r18=1 r19=-5 r20=3
// case: r0=0x12348765 r1=0 -> r2=0x12348765 r4=0x12348765 r5=0 r7=0x12348765 r10=0 r11=0 r12=3 r13=32 r14=13 r15=0x65 r16=0xffff8765 r18=0 r20=0x12348765
  add r2, r0, r1
  sub r3, r0, r1; mov r6, #0
  abs r4, r0; mov r21, #0
  mul r5, r0, r1
  mac r6, r6, r0, r1
  msc r21, r21, r5, r1; mov r22, #0
  lshl r7, r0, r1
  sub r22, r22, r1
  lshl r8, r0, r22
  ashl r9, r0, r22
  lt r10, r0, r1
  ltu r11, r0, r1
  clb r12, r0
  clz r13, r1
  popcount r14, r0
  extend.u8 r15, r0
  extend.s16 r16, r0
  xor r17, r0, r1
  and r18, r0, r1
  or r19, r0, r1; mov r27, r10
  sel.nez r20, r1, r0, r27
  ret lr
  nop
  nop
  nop
  nop
  nop
