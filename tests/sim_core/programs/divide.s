// Thirty-two steps in a counted software loop divide r0 by r1.
// case: r0=100 r1=7 -> r31=14 r2=2
// case: r0=0xffffffff r1=0x80000001 -> r31=1 r2=0x7ffffffe
// case: r0=5 r1=9 -> r31=0 r2=5
  mova r2, #0; movx r3, #7; mov r31, r0
  movxm p0, #loop
  .p2align 4
loop:
  jnzd r3, r3, p0
  divs r2, r31, r2, r1
  divs r2, r31, r2, r1
  divs r2, r31, r2, r1
  divs r2, r31, r2, r1
  nop
  ret lr
  nop
  nop
  nop
  nop
  nop
