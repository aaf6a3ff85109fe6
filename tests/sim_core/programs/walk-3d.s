// Two elements a row and three rows a plane; d1 brings d5 as its outer dimension.
// case: p0=0x72000 m1=0x100 dn1=1 dj1=1 dc1=0 dn5=2 dj5=0x10 dc5=0 -> r0=0x72001 r1=0x72011 r2=0x72012 r3=0x72022 r4=0x72023 r5=0x72123 dc1=0 dc5=0
  padda.3d [p0], d1
  paddb.3d [p0], d1; mov r0, p0
  padds.3d [p0], d1; mov r1, p0
  padda.3d [p0], d1; mov r2, p0
  paddb.3d [p0], d1; mov r3, p0
  padds.3d [p0], d1; mov r4, p0
  mov r5, p0
  ret lr
  nop
  nop
  nop
  nop
  nop
