// A call that saves a register which nothing has set, and changes its argument in a delay slot.
// case: r0=3 -> r0=17 sp=0x70100
  paddxm [sp], #64
  st lr, [sp, #-64]
  st r8, [sp, #-60]
  nopa; jl #square
  nop
  nop
  nop
  nop
  nopa; nopb; nops; add r0, r0, #1; nopm; nopv
// The return address is at a multiple of 16.
  lda lr, [sp, #-64]
  lda r8, [sp, #-60]
  nop
  nop
  nop
  nop
  nop
  ret lr
  add r0, r0, #1
  paddxm [sp], #-64
  nop
  nop
  nop
  .p2align 4
square:
  ret lr
  nop
  nop
  nop
  mul r0, r0, r0
  nop
