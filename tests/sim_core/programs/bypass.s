// An exponent register takes two cycles to write, or one on the move unit's bypass.
// case: r0=5 el0=1 p0=0x72000 -> r1=5 mem[0x72000]=0100000005000000
  mov el0, r0
  st el0, [p0], #4; mov r1, el0
  st el0, [p0], #4
  ret lr
  nop
  nop
  nop
  nop
  nop
