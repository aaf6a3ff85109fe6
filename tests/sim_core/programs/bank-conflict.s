// A load and a store in one bundle take two cycles if they share a bank.
// case: p0=0x72000 p1=0x73ffc r1=0 -> cycles=8
// case: p0=0x72000 p1=0x74000 r1=0 -> cycles=7
  lda r0, [p0, #0]; st r1, [p1, #0]
  ret lr
  nop
  nop
  nop
  nop
  nop
