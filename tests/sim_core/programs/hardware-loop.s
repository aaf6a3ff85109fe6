// A loop of one bundle sums r0 words, with seven loads in flight.
// case: r0=8 p0=0x72000 mem[0x72000]=01000000020000000300000004000000050000000600000007000000ff000000 -> r1=283 lc=0 cycles=24
// case: r0=9 p0=0x72000 mem[0x72000]=01000000020000000300000004000000050000000600000007000000ff00000000010000 -> r1=539 cycles=25
  mova r1, #0; add.nc lc, r0, #-7
  nopa; movxm ls, #body
  nopa; nopb; nops; movxm le, #body; nopv
  lda r2, [p0], #4; nopb; nops; nopxm; nopv
  lda r2, [p0], #4; nopb; nops; nopxm; nopv
  lda r2, [p0], #4; nopb; nops; nopxm; nopv
  lda r2, [p0], #4; nopb; nops; nopxm; nopv
  lda r2, [p0], #4; nopb; nops; nopxm; nopv
  lda r2, [p0], #4; nopb; nops; nopxm; nopv
  lda r2, [p0], #4; nopb; nops; nopxm; nopv
body:
  lda r2, [p0], #4; add r1, r1, r2
  add r1, r1, r2
  add r1, r1, r2
  add r1, r1, r2
  add r1, r1, r2
  add r1, r1, r2
  add r1, r1, r2
  add r1, r1, r2
  ret lr
  nop
  nop
  nop
  nop
  nop
