// Byte and half-word stores read their source in cycle 7, and leave the rest of the word.
// case: p0=0x72001 r0=1 mem[0x72000]=aabbccdd -> mem[0x72000]=aa77feff r1=0x77 r2=-2 r3=0xfffe r4=0xffffffaa
  st.s8 r0, [p0], #1
  nop
  nop
  nop
  nop
  mov r0, #0x77
  mov r0, #-2
  st.s16 r0, [p0], #-2
  nop
  nop
  nop
  nop
  nop
  nop
  lda.u8 r1, [p0, #1]
  lda.s16 r2, [p0, #2]
  lda.u16 r3, [p0, #2]
  lda.s8 r4, [p0, #0]
  ret lr
  nop
  nop
  nop
  nop
  nop
