// The scalar instruction forms of AIE2P; form.h explains the columns.
//
// The facts are from AIE2PGenInstrInfo.td in Xilinx/llvm-aie at commit 1b54f072
// (Apache-2.0 WITH LLVM-exception, (c) 2024 Advanced Micro Devices, Inc.).

HEDDLE_FORM(kAbs, "abs $a, $b", kAlu, "bbbbb aaaaa 1000100000",
    kSimple, kNone, 0, out(kR), in(kR), out(kSrCarry))

HEDDLE_FORM(kAcq, "acq $a, $b", kAlu, "aaaaa .1.01 bbbbb 10000",
    kLock, kNone, kSideEffect | kAcquires, in(kR), in(kR))
HEDDLE_FORM(kAcqImm, "acq #$a, $b", kAlu, "aaaaaa 0.01 bbbbb 10000",
    kLock, kNone, kSideEffect | kAcquires, in(kUnsigned6), in(kR))
HEDDLE_FORM(kAcqCond, "acq.cond $a, $b, r26", kAlu, "aaaaa .1.11 bbbbb 10000",
    kConditionalLock, kNone, kSideEffect | kAcquires, in(kR), in(kR), in(kR0 + 26))
HEDDLE_FORM(kAcqCondImm, "acq.cond #$a, $b, r26", kAlu, "aaaaaa 0.11 bbbbb 10000",
    kConditionalLock, kNone, kSideEffect | kAcquires, in(kUnsigned6), in(kR), in(kR0 + 26))

HEDDLE_FORM(kAdc, "adc $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 00101",
    kSimple, kNone, 0, out(kR), in(kR), in(kR), inout(kSrCarry))

HEDDLE_FORM(kAdd, "add $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 00001",
    kSimple, kNone, 0, out(kR), in(kR), in(kR), out(kSrCarry))
HEDDLE_FORM(kAddImm, "add $a, $b, #$c", kAlu, "bbbbb aaaaa ccccccc 110",
    kSimple, kNone, 0, out(kR), in(kR), in(kSigned7), out(kSrCarry))
HEDDLE_FORM(kAddNc, "add.nc $a, $b, $c", kMv, "aaaaaaa bbbbb ccccc 01010",
    kAddMove, kNone, 0, out(kMoveTarget), in(kR), in(kR))
HEDDLE_FORM(kAddNcImm, "add.nc $a, $b, #$c", kMv, "aaaaaaa bbbbb cccccccc 00",
    kAddMoveImmediate, kNone, 0, out(kMoveTarget), in(kR), in(kSigned8))

HEDDLE_FORM(kAnd, "and $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 01001",
    kSimple, kNone, 0, out(kR), in(kR), in(kR))

HEDDLE_FORM(kAshl, "ashl $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 11101",
    kSimple, kNone, 0, out(kR), in(kR), in(kR))

HEDDLE_FORM(kClb, "clb $a, $b", kAlu, "bbbbb aaaaa 0000100000",
    kSimple, kNone, 0, out(kR), in(kR))

HEDDLE_FORM(kClz, "clz $a, $b", kAlu, "bbbbb aaaaa 0001100000",
    kSimple, kNone, 0, out(kR), in(kR))

HEDDLE_FORM(kDivs, "divs $a, r31, $b, $c", kAlu, "bbbbb aaaaa ccccc 11000",
    kDivide, kNone, 0, out(kR), in(kR), in(kR), inout(kR0 + 31))

HEDDLE_FORM(kDone, "done", kAlu, ".....001.....0000000",
    kDone, kNone, kSideEffect)

HEDDLE_FORM(kEq, "eq $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 01111",
    kSimple, kNone, 0, out(kR), in(kR), in(kR))

HEDDLE_FORM(kEqz, "eqz $a, $b", kAlu, "bbbbb aaaaa 0110100000",
    kSimple, kNone, 0, out(kR), in(kR))

HEDDLE_FORM(kEvent0, "event #0", kAlu, "00...010.....0000000",
    kSimple, kNone, 0)
HEDDLE_FORM(kEvent1, "event #1", kAlu, "01...010.....0000000",
    kSimple, kNone, 0)
HEDDLE_FORM(kEventError, "event.error", kAlu, "11...010.....0000000",
    kSimple, kNone, 0)
HEDDLE_FORM(kEventWarning, "event.warning", kAlu, "10...010.....0000000",
    kSimple, kNone, 0)

HEDDLE_FORM(kExtendS16, "extend.s16 $a, $b", kAlu, "bbbbb aaaaa 0011100000",
    kSimple, kNone, 0, out(kR), in(kR))
HEDDLE_FORM(kExtendS8, "extend.s8 $a, $b", kAlu, "bbbbb aaaaa 0010100000",
    kSimple, kNone, 0, out(kR), in(kR))
HEDDLE_FORM(kExtendU16, "extend.u16 $a, $b", kAlu, "bbbbb aaaaa 0101100000",
    kSimple, kNone, 0, out(kR), in(kR))
HEDDLE_FORM(kExtendU8, "extend.u8 $a, $b", kAlu, "bbbbb aaaaa 0100100000",
    kSimple, kNone, 0, out(kR), in(kR))

HEDDLE_FORM(kGe, "ge $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 10011",
    kSimple, kNone, 0, out(kR), in(kR), in(kR))

HEDDLE_FORM(kGeu, "geu $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 10111",
    kSimple, kNone, 0, out(kR), in(kR), in(kR))

HEDDLE_FORM(kInv, "inv $a, $b", kAlu, "bbbbb aaaaa 1000001000",
    kNonlinear, kNone, 0, out(kR), in(kR), out(kSrFpNlf), in(kCrFpNlfMask))
HEDDLE_FORM(kInvFromFix, "inv $a, $b.fx2flt, s2", kAlu, "bbbbb aaaaa 1001001000",
    kNonlinear, kNone, 0, out(kR), in(kR), in(kS0 + 2), out(kSrFixToFloat), out(kSrFpNlf), in(kCrFixToFloatMask), in(kCrFpNlfMask))
HEDDLE_FORM(kInvFromFixToFix, "inv $a.flt2fx, s3, $b.fx2flt, s2", kAlu, "bbbbb aaaaa 1011001000",
    kNonlinearToFix, kNone, 0, out(kR), in(kR), in(kS0 + 3), in(kS0 + 2), out(kSrFloatToFix), out(kSrFixToFloat), out(kSrFpNlf), in(kCrFloatToFixMask), in(kCrFixToFloatMask), in(kCrFpNlfMask))
HEDDLE_FORM(kInvToFix, "inv $a.flt2fx, s3, $b", kAlu, "bbbbb aaaaa 1010001000",
    kNonlinearToFix, kNone, 0, out(kR), in(kR), in(kS0 + 3), out(kSrFloatToFix), out(kSrFpNlf), in(kCrFloatToFixMask), in(kCrFpNlfMask))

HEDDLE_FORM(kInvsqrt, "invsqrt $a, $b", kAlu, "bbbbb aaaaa 0100001000",
    kNonlinear, kNone, 0, out(kR), in(kR), out(kSrFpNlf), in(kCrFpNlfMask))
HEDDLE_FORM(kInvsqrtFromFix, "invsqrt $a, $b.fx2flt, s2", kAlu, "bbbbb aaaaa 0101001000",
    kNonlinear, kNone, 0, out(kR), in(kR), in(kS0 + 2), out(kSrFixToFloat), out(kSrFpNlf), in(kCrFixToFloatMask), in(kCrFpNlfMask))
HEDDLE_FORM(kInvsqrtFromFixToFix, "invsqrt $a.flt2fx, s3, $b.fx2flt, s2", kAlu, "bbbbb aaaaa 0111001000",
    kNonlinearToFix, kNone, 0, out(kR), in(kR), in(kS0 + 3), in(kS0 + 2), out(kSrFloatToFix), out(kSrFixToFloat), out(kSrFpNlf), in(kCrFloatToFixMask), in(kCrFixToFloatMask), in(kCrFpNlfMask))
HEDDLE_FORM(kInvsqrtToFix, "invsqrt $a.flt2fx, s3, $b", kAlu, "bbbbb aaaaa 0110001000",
    kNonlinearToFix, kNone, 0, out(kR), in(kR), in(kS0 + 3), out(kSrFloatToFix), out(kSrFpNlf), in(kCrFloatToFixMask), in(kCrFpNlfMask))

HEDDLE_FORM(kJ, "j #$a", kLng, "..... aaaaaaaaaaaaaaaaaaaa ..............010",
    kSimple, kNone, kBranches, in(kProgramAddress))
HEDDLE_FORM(kJIndirect, "j $a", kAlu, ".....100.. aaa 0000000",
    kJumpIndirect, kNone, kBranches, in(kP))

HEDDLE_FORM(kJl, "jl #$a", kLng, "..... aaaaaaaaaaaaaaaaaaaa ..............100",
    kCall, kNone, kBranches, in(kProgramAddress), out(kLr))
HEDDLE_FORM(kJlIndirect, "jl $a", kAlu, ".....110.. aaa 0000000",
    kCallIndirect, kNone, kBranches, in(kP), out(kLr))

HEDDLE_FORM(kJnz, "jnz $a, #$b", kLng, "aaaaa bbbbbbbbbbbbbbbbbbbb 1.............110",
    kJumpTraced, kNone, kBranches, in(kR), in(kProgramAddress))

HEDDLE_FORM(kJnzd, "jnzd $a, $b, $c", kAlu, "bbbbb aaaaa ccc 1000000",
    kJumpIndirect, kNone, kBranches, out(kR), in(kR), in(kP), out(kSrCarry))

HEDDLE_FORM(kJz, "jz $a, #$b", kLng, "aaaaa bbbbbbbbbbbbbbbbbbbb 0.............110",
    kJumpTraced, kNone, kBranches, in(kR), in(kProgramAddress))

HEDDLE_FORM(kLdaIndexed, "lda $a, [$b, $c]", kLda, "bbb ccc 000 aaaaaaa 1101",
    kLoad, kIndexed, kLoads, out(kSpillable), in(kP), in(kDj))
HEDDLE_FORM(kLdaOffset, "lda $a, [$b, #$c]", kLda, "bbb cccc 01 aaaaaaa 1101",
    kLoad, kOffset, kLoads, out(kSpillable), in(kP), in(kSigned4Times4))
HEDDLE_FORM(kLdaPostModify, "lda $a, [$b], $c", kLda, "bbb ccc 010 aaaaaaa 1101",
    kLoad, kPostModify, kLoads, out(kSpillable), inout(kP), in(kM))
HEDDLE_FORM(kLdaPostIncrement, "lda $a, [$b], #$c", kLda, "bbb cccc 11 aaaaaaa 1101",
    kLoad, kPostIncrement, kLoads, out(kSpillable), inout(kP), in(kSigned4Times4))
HEDDLE_FORM(kLdaWalk2d, "lda.2d $a, [$b], $c", kLda, "bbb ccc 100 aaaaaaa 1101",
    kLoad, kWalk2d, kLoads, out(kSpillable), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kLdaWalk3d, "lda.3d $a, [$b], $c", kLda, "bbb . cc 110 aaaaaaa 1101",
    kLoad, kWalk3d, kLoads, out(kSpillable), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kLdaStack, "lda $a, [sp, #$b]", kLda, "bbbbbbbbb aaaaaaa 0010",
    kLoad, kStack, kLoads, out(kSpillable), in(kNegative9Times4), in(kSp))
HEDDLE_FORM(kLdaQIndexed, "lda $a, [$b, $c]", kLda, "bbb ccc 000 aa 001001111",
    kLoad, kIndexed, kLoads, out(kQ), in(kP), in(kDj))
HEDDLE_FORM(kLdaQOffset, "lda $a, [$b, #$c]", kLda, "bbb cccc 01 aa 001001111",
    kLoad, kOffset, kLoads, out(kQ), in(kP), in(kSigned4Times16))
HEDDLE_FORM(kLdaQPostModify, "lda $a, [$b], $c", kLda, "bbb ccc 010 aa 001001111",
    kLoad, kPostModify, kLoads, out(kQ), inout(kP), in(kM))
HEDDLE_FORM(kLdaQPostIncrement, "lda $a, [$b], #$c", kLda, "bbb cccc 11 aa 001001111",
    kLoad, kPostIncrement, kLoads, out(kQ), inout(kP), in(kSigned4Times16))
HEDDLE_FORM(kLdaQWalk2d, "lda.2d $a, [$b], $c", kLda, "bbb ccc 100 aa 001001111",
    kLoad, kWalk2d, kLoads, out(kQ), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kLdaQWalk3d, "lda.3d $a, [$b], $c", kLda, "bbb . cc 110 aa 001001111",
    kLoad, kWalk3d, kLoads, out(kQ), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kLdaQStack, "lda $a, [sp, #$b]", kLda, "bbbbbbbbb aa 101001111",
    kLoad, kStack, kLoads, out(kQ), in(kNegative9Times16), in(kSp))
HEDDLE_FORM(kLdaS16Indexed, "lda.s16 $a, [$b, $c]", kLda, "bbb ccc 000 aaaaa 100101",
    kLoad, kIndexed, kLoads | kHalfWord | kSignExtends, out(kR), in(kP), in(kDj))
HEDDLE_FORM(kLdaS16Offset, "lda.s16 $a, [$b, #$c]", kLda, "bbb cccc 01 aaaaa 100101",
    kLoad, kOffset, kLoads | kHalfWord | kSignExtends, out(kR), in(kP), in(kSigned4Times2))
HEDDLE_FORM(kLdaS16PostModify, "lda.s16 $a, [$b], $c", kLda, "bbb ccc 010 aaaaa 100101",
    kLoad, kPostModify, kLoads | kHalfWord | kSignExtends, out(kR), inout(kP), in(kM))
HEDDLE_FORM(kLdaS16PostIncrement, "lda.s16 $a, [$b], #$c", kLda, "bbb cccc 11 aaaaa 100101",
    kLoad, kPostIncrement, kLoads | kHalfWord | kSignExtends, out(kR), inout(kP), in(kSigned4Times2))
HEDDLE_FORM(kLdaS16Walk2d, "lda.2d.s16 $a, [$b], $c", kLda, "bbb ccc 100 aaaaa 100101",
    kLoad, kWalk2d, kLoads | kHalfWord | kSignExtends, out(kR), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kLdaS16Walk3d, "lda.3d.s16 $a, [$b], $c", kLda, "bbb . cc 110 aaaaa 100101",
    kLoad, kWalk3d, kLoads | kHalfWord | kSignExtends, out(kR), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kLdaS8Indexed, "lda.s8 $a, [$b, $c]", kLda, "bbb ccc 000 aaaaa 000101",
    kLoad, kIndexed, kLoads | kByte | kSignExtends, out(kR), in(kP), in(kDj))
HEDDLE_FORM(kLdaS8Offset, "lda.s8 $a, [$b, #$c]", kLda, "bbb cccc 01 aaaaa 000101",
    kLoad, kOffset, kLoads | kByte | kSignExtends, out(kR), in(kP), in(kSigned4))
HEDDLE_FORM(kLdaS8PostModify, "lda.s8 $a, [$b], $c", kLda, "bbb ccc 010 aaaaa 000101",
    kLoad, kPostModify, kLoads | kByte | kSignExtends, out(kR), inout(kP), in(kM))
HEDDLE_FORM(kLdaS8PostIncrement, "lda.s8 $a, [$b], #$c", kLda, "bbb cccc 11 aaaaa 000101",
    kLoad, kPostIncrement, kLoads | kByte | kSignExtends, out(kR), inout(kP), in(kSigned4))
HEDDLE_FORM(kLdaS8Walk2d, "lda.2d.s8 $a, [$b], $c", kLda, "bbb ccc 100 aaaaa 000101",
    kLoad, kWalk2d, kLoads | kByte | kSignExtends, out(kR), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kLdaS8Walk3d, "lda.3d.s8 $a, [$b], $c", kLda, "bbb . cc 110 aaaaa 000101",
    kLoad, kWalk3d, kLoads | kByte | kSignExtends, out(kR), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kLdaTmIndexed, "lda.tm $a, [$b, $c]", kLda, "bbb ccc 000 aaaaa 100111",
    kTileLoad, kIndexed, kLoads | kTileAccess, out(kR), in(kP), in(kDj))
HEDDLE_FORM(kLdaTmOffset, "lda.tm $a, [$b, #$c]", kLda, "bbb cccc 01 aaaaa 100111",
    kTileLoad, kOffset, kLoads | kTileAccess, out(kR), in(kP), in(kSigned4Times4))
HEDDLE_FORM(kLdaTmPostModify, "lda.tm $a, [$b], $c", kLda, "bbb ccc 010 aaaaa 100111",
    kTileLoad, kPostModify, kLoads | kTileAccess, out(kR), inout(kP), in(kM))
HEDDLE_FORM(kLdaTmPostIncrement, "lda.tm $a, [$b], #$c", kLda, "bbb cccc 11 aaaaa 100111",
    kTileLoad, kPostIncrement, kLoads | kTileAccess, out(kR), inout(kP), in(kSigned4Times4))
HEDDLE_FORM(kLdaTmWalk2d, "lda.tm.2d $a, [$b], $c", kLda, "bbb ccc 100 aaaaa 100111",
    kTileLoad, kWalk2d, kLoads | kTileAccess, out(kR), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kLdaTmWalk3d, "lda.tm.3d $a, [$b], $c", kLda, "bbb . cc 110 aaaaa 100111",
    kTileLoad, kWalk3d, kLoads | kTileAccess, out(kR), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kLdaU16Indexed, "lda.u16 $a, [$b, $c]", kLda, "bbb ccc 000 aaaaa 110101",
    kLoad, kIndexed, kLoads | kHalfWord, out(kR), in(kP), in(kDj))
HEDDLE_FORM(kLdaU16Offset, "lda.u16 $a, [$b, #$c]", kLda, "bbb cccc 01 aaaaa 110101",
    kLoad, kOffset, kLoads | kHalfWord, out(kR), in(kP), in(kSigned4Times2))
HEDDLE_FORM(kLdaU16PostModify, "lda.u16 $a, [$b], $c", kLda, "bbb ccc 010 aaaaa 110101",
    kLoad, kPostModify, kLoads | kHalfWord, out(kR), inout(kP), in(kM))
HEDDLE_FORM(kLdaU16PostIncrement, "lda.u16 $a, [$b], #$c", kLda, "bbb cccc 11 aaaaa 110101",
    kLoad, kPostIncrement, kLoads | kHalfWord, out(kR), inout(kP), in(kSigned4Times2))
HEDDLE_FORM(kLdaU16Walk2d, "lda.2d.u16 $a, [$b], $c", kLda, "bbb ccc 100 aaaaa 110101",
    kLoad, kWalk2d, kLoads | kHalfWord, out(kR), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kLdaU16Walk3d, "lda.3d.u16 $a, [$b], $c", kLda, "bbb . cc 110 aaaaa 110101",
    kLoad, kWalk3d, kLoads | kHalfWord, out(kR), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kLdaU8Indexed, "lda.u8 $a, [$b, $c]", kLda, "bbb ccc 000 aaaaa 010101",
    kLoad, kIndexed, kLoads | kByte, out(kR), in(kP), in(kDj))
HEDDLE_FORM(kLdaU8Offset, "lda.u8 $a, [$b, #$c]", kLda, "bbb cccc 01 aaaaa 010101",
    kLoad, kOffset, kLoads | kByte, out(kR), in(kP), in(kSigned4))
HEDDLE_FORM(kLdaU8PostModify, "lda.u8 $a, [$b], $c", kLda, "bbb ccc 010 aaaaa 010101",
    kLoad, kPostModify, kLoads | kByte, out(kR), inout(kP), in(kM))
HEDDLE_FORM(kLdaU8PostIncrement, "lda.u8 $a, [$b], #$c", kLda, "bbb cccc 11 aaaaa 010101",
    kLoad, kPostIncrement, kLoads | kByte, out(kR), inout(kP), in(kSigned4))
HEDDLE_FORM(kLdaU8Walk2d, "lda.2d.u8 $a, [$b], $c", kLda, "bbb ccc 100 aaaaa 010101",
    kLoad, kWalk2d, kLoads | kByte, out(kR), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kLdaU8Walk3d, "lda.3d.u8 $a, [$b], $c", kLda, "bbb . cc 110 aaaaa 010101",
    kLoad, kWalk3d, kLoads | kByte, out(kR), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))

HEDDLE_FORM(kLshl, "lshl $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 11011",
    kSimple, kNone, 0, out(kR), in(kR), in(kR))

HEDDLE_FORM(kLt, "lt $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 10101",
    kSimple, kNone, 0, out(kR), in(kR), in(kR))

HEDDLE_FORM(kLtu, "ltu $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 11001",
    kSimple, kNone, 0, out(kR), in(kR), in(kR))

HEDDLE_FORM(kMac, "mac $a, $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 01100",
    kMultiplyAdd, kNone, 0, inout(kR), in(kR), in(kR))

HEDDLE_FORM(kMov, "mov $a, $b", kMv, "aaaaaaa bbbbbbb 00000111",
    kMove, kNone, 0, out(kMoveTarget), in(kMoveSource))
HEDDLE_FORM(kMovCounter, "mov $a, cntr", kMv, "aaaa .....0101001010111",
    kMoveConstant, kNone, kSideEffect, out(kPair))
HEDDLE_FORM(kMovEhToEh, "mov $a, $b", kMv, "aaaa 10 bbbb 100011100111",
    kMoveExponent, kNone, 0, out(kEh), in(kEh))
HEDDLE_FORM(kMovEhToEl, "mov $a, $b", kMv, "aaaa 00 bbbb 100011100111",
    kMoveExponent, kNone, 0, out(kEl), in(kEh))
HEDDLE_FORM(kMovEhToR, "mov $a, $b", kMv, "aaaaa 1 bbbb 100011100111",
    kMoveExponent, kNone, 0, out(kR), in(kEh))
HEDDLE_FORM(kMovElToEh, "mov $a, $b", kMv, "aaaa 10 bbbb 000011100111",
    kMoveExponent, kNone, 0, out(kEh), in(kEl))
HEDDLE_FORM(kMovElToEl, "mov $a, $b", kMv, "aaaa 00 bbbb 000011100111",
    kMoveExponent, kNone, 0, out(kEl), in(kEl))
HEDDLE_FORM(kMovElToR, "mov $a, $b", kMv, "aaaaa 1 bbbb 000011100111",
    kMoveExponent, kNone, 0, out(kR), in(kEl))
HEDDLE_FORM(kMovFixToFloat, "mov $a, $b.fx2flt, s2", kAlu, "bbbbb aaaaa ...1101000",
    kMultiply, kNone, 0, out(kR), in(kR), in(kS0 + 2), out(kSrFixToFloat), in(kCrFixToFloatMask))
HEDDLE_FORM(kMovFloatToFix, "mov $a, $b.flt2fx, s3", kAlu, "bbbbb aaaaa ...0101000",
    kFloatToFix, kNone, 0, out(kR), in(kR), in(kS0 + 3), out(kSrFloatToFix), in(kCrFloatToFixMask))
HEDDLE_FORM(kMovImm, "mov $a, #$b", kMv, "aaaaaaa bbbbbbbbbbb 0101",
    kMoveConstant, kNone, 0, out(kMoveTarget), in(kSigned11))
HEDDLE_FORM(kMovRToEh, "mov $a, $b", kMv, "aaaa 10 bbbbb 10011100111",
    kMoveExponent, kNone, 0, out(kEh), in(kR))
HEDDLE_FORM(kMovRToEl, "mov $a, $b", kMv, "aaaa 00 bbbbb 10011100111",
    kMoveExponent, kNone, 0, out(kEl), in(kR))
HEDDLE_FORM(kMovReceive, "mov $a, ss", kLda, "0........ aaaaa 000111",
    kReceive, kNone, kSideEffect, out(kR), out(kSrSs0))
HEDDLE_FORM(kMovSend, "mov ms, $a", kSt, "000101... aaaaaaa 0100",
    kSend, kNone, kSideEffect, in(kStreamSource), out(kSrMs0))
HEDDLE_FORM(kMovSendR28, "mov ms, $a, r28", kSt, "01.101... aaaaaaa 0100",
    kSend, kNone, kSideEffect, in(kStreamSource), in(kR0 + 28), out(kSrMs0))
HEDDLE_FORM(kMovCph, "mov.cph ms, $a, #$b, #$c, $d", kSt, "0000 cc aaa ddddd bb 0100",
    kSendControlHeader, kNone, kSideEffect, in(kM), in(kUnsigned2), in(kUnsigned2), in(kR), out(kSrMs0))
HEDDLE_FORM(kMovCphR28, "mov.cph ms, $a, #$b, #$c, $d, r28", kSt, "01.0 cc aaa ddddd bb 0100",
    kSendControlHeader, kNone, kSideEffect, in(kM), in(kUnsigned2), in(kUnsigned2), in(kR), in(kR0 + 28), out(kSrMs0))
HEDDLE_FORM(kMovCphNb, "mov.cph.nb ms, $a, #$b, #$c, $d", kSt, "1000 cc aaa ddddd bb 0100",
    kSendControlHeader, kNone, kSideEffect | kNonBlocking, in(kM), in(kUnsigned2), in(kUnsigned2), in(kR), out(kSrMs0))
HEDDLE_FORM(kMovCphNbR28, "mov.cph.nb ms, $a, #$b, #$c, $d, r28", kSt, "11.0 cc aaa ddddd bb 0100",
    kSendControlHeader, kNone, kSideEffect | kNonBlocking, in(kM), in(kUnsigned2), in(kUnsigned2), in(kR), in(kR0 + 28), out(kSrMs0))
HEDDLE_FORM(kMovCphNbTlast, "mov.cph.nb.tlast ms, $a, #$b, #$c, $d", kSt, "1010 cc aaa ddddd bb 0100",
    kSendControlHeader, kNone, kSideEffect | kNonBlocking | kEndsPacket, in(kM), in(kUnsigned2), in(kUnsigned2), in(kR), out(kSrMs0))
HEDDLE_FORM(kMovCphTlast, "mov.cph.tlast ms, $a, #$b, #$c, $d", kSt, "0010 cc aaa ddddd bb 0100",
    kSendControlHeader, kNone, kSideEffect | kEndsPacket, in(kM), in(kUnsigned2), in(kUnsigned2), in(kR), out(kSrMs0))
HEDDLE_FORM(kMovD1, "mov.d1 $a, $b", kMv, "aaaaa 00 bbbbbbb 00101011",
    kMoveDelayed1, kNone, 0, out(kR), in(kMoveSource))
HEDDLE_FORM(kMovD2, "mov.d2 $a, $b", kMv, "aaaaa 00 bbbbbbb 10101011",
    kMoveDelayed2, kNone, 0, out(kR), in(kMoveSource))
HEDDLE_FORM(kMovD3, "mov.d3 $a, $b", kMv, "aaaaa 01 bbbbbbb 00101011",
    kMoveDelayed3, kNone, 0, out(kR), in(kMoveSource))
HEDDLE_FORM(kMovD4, "mov.d4 $a, $b", kMv, "aaaaa 01 bbbbbbb 10101011",
    kMoveDelayed4, kNone, 0, out(kR), in(kMoveSource))
HEDDLE_FORM(kMovD5, "mov.d5 $a, $b", kMv, "aaaaa 10 bbbbbbb 00101011",
    kMoveDelayed5, kNone, 0, out(kR), in(kMoveSource))
HEDDLE_FORM(kMovD6, "mov.d6 $a, $b", kMv, "aaaaa 10 bbbbbbb 10101011",
    kMoveDelayed6, kNone, 0, out(kR), in(kMoveSource))
HEDDLE_FORM(kMovNbReceive, "mov.nb $a, ss", kLda, "1........ aaaaa 000111",
    kReceive, kNone, kSideEffect | kNonBlocking, out(kR), out(kSrSs0))
HEDDLE_FORM(kMovNbSend, "mov.nb ms, $a", kSt, "100101... aaaaaaa 0100",
    kSend, kNone, kSideEffect | kNonBlocking, in(kStreamSource), out(kSrMs0))
HEDDLE_FORM(kMovNbSendR28, "mov.nb ms, $a, r28", kSt, "11.101... aaaaaaa 0100",
    kSend, kNone, kSideEffect | kNonBlocking, in(kStreamSource), in(kR0 + 28), out(kSrMs0))
HEDDLE_FORM(kMovNbTlastSend, "mov.nb.tlast ms, $a", kSt, "101101... aaaaaaa 0100",
    kSend, kNone, kSideEffect | kNonBlocking | kEndsPacket, in(kStreamSource), out(kSrMs0))
HEDDLE_FORM(kMovPh, "mov.ph ms, $a, #$b", kSt, "000100 bbb aaaaa ..0100",
    kSendHeader, kNone, kSideEffect, in(kR), in(kUnsigned3), out(kSrMs0))
HEDDLE_FORM(kMovPhR28, "mov.ph ms, $a, #$b, r28", kSt, "01.100 bbb aaaaa ..0100",
    kSendHeader, kNone, kSideEffect, in(kR), in(kUnsigned3), in(kR0 + 28), out(kSrMs0))
HEDDLE_FORM(kMovPhNb, "mov.ph.nb ms, $a, #$b", kSt, "100100 bbb aaaaa ..0100",
    kSendHeader, kNone, kSideEffect | kNonBlocking, in(kR), in(kUnsigned3), out(kSrMs0))
HEDDLE_FORM(kMovPhNbR28, "mov.ph.nb ms, $a, #$b, r28", kSt, "11.100 bbb aaaaa ..0100",
    kSendHeader, kNone, kSideEffect | kNonBlocking, in(kR), in(kUnsigned3), in(kR0 + 28), out(kSrMs0))
HEDDLE_FORM(kMovPhNbTlast, "mov.ph.nb.tlast ms, $a, #$b", kSt, "101100 bbb aaaaa ..0100",
    kSendHeader, kNone, kSideEffect | kNonBlocking | kEndsPacket, in(kR), in(kUnsigned3), out(kSrMs0))
HEDDLE_FORM(kMovPhTlast, "mov.ph.tlast ms, $a, #$b", kSt, "001100 bbb aaaaa ..0100",
    kSendHeader, kNone, kSideEffect | kEndsPacket, in(kR), in(kUnsigned3), out(kSrMs0))
HEDDLE_FORM(kMovTlastSend, "mov.tlast ms, $a", kSt, "001101... aaaaaaa 0100",
    kSend, kNone, kSideEffect | kEndsPacket, in(kStreamSource), out(kSrMs0))

HEDDLE_FORM(kMova, "mova $a, #$b", kLda, "bbbbbbbbbbb aaaaaaa 00",
    kMoveA, kNone, 0, out(kLoadConstantTarget), in(kSigned11))

HEDDLE_FORM(kMovs, "movs $a, $b", kSt, "aaaaaa bbbbbbb 0010110",
    kMoveS, kNone, 0, out(kAddressTarget), in(kAddressSource))

HEDDLE_FORM(kMovx, "movx $a, #$b", kAlu, "bbbbb aaaaaa bbbbbb 010",
    kSimple, kNone, 0, out(kAluTarget), in(kSigned11))
HEDDLE_FORM(kMovxControl, "movx $a, $b", kAlu, "bbbbb 111 aaaaa 0000000",
    kMoveConstant, kNone, 0, out(kControl), in(kR))
HEDDLE_FORM(kMovxControlImm, "movx $a, #$b", kAlu, "bbbbb 011 aaaaa 0000000",
    kMoveConstant, kNone, 0, out(kControl), in(kUnsigned5))

HEDDLE_FORM(kMovxm, "movxm $a, #$b", kLng, "bbbbbbbbbbbbbbbbbbbb aaaaaaa bbbbbbbbbbbb 001",
    kMoveConstant, kNone, 0, out(kMoveTarget), in(kSigned32))

HEDDLE_FORM(kMsc, "msc $a, $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 11100",
    kMultiplyAdd, kNone, 0, inout(kR), in(kR), in(kR))

HEDDLE_FORM(kMul, "mul $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 11111",
    kMultiply, kNone, 0, out(kR), in(kR), in(kR))

HEDDLE_FORM(kNe, "ne $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 10001",
    kSimple, kNone, 0, out(kR), in(kR), in(kR))

HEDDLE_FORM(kNez, "nez $a, $b", kAlu, "bbbbb aaaaa 0111100000",
    kSimple, kNone, 0, out(kR), in(kR))

HEDDLE_FORM(kNop, "nop", kNop, "0",
    kSimple, kNone, kDoesNothing)

HEDDLE_FORM(kNopa, "nopa", kLda, "..........1011001111",
    kSimple, kNone, kDoesNothing)

HEDDLE_FORM(kNopb, "nopb", kLdb, ".......000000.100",
    kSimple, kNone, kDoesNothing)

HEDDLE_FORM(kNopm, "nopm", kMv, ".........1101001010111",
    kSimple, kNone, kDoesNothing)

HEDDLE_FORM(kNops, "nops", kSt, "..........1010110110",
    kSimple, kNone, kDoesNothing)

HEDDLE_FORM(kNopv, "nopv", kVec, "...............00001110000",
    kSimple, kNone, kDoesNothing)

HEDDLE_FORM(kNopx, "nopx", kAlu, ".....000....00000000",
    kSimple, kNone, kDoesNothing)

HEDDLE_FORM(kNopxm, "nopxm", kLng, ".......................................000",
    kSimple, kNone, kDoesNothing)

HEDDLE_FORM(kOr, "or $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 01011",
    kSimple, kNone, 0, out(kR), in(kR), in(kR))

HEDDLE_FORM(kPaddaPostModify, "padda [$a], $b", kLda, "aaa bbb 010.0011001111",
    kPointerAddA, kPostModify, 0, inout(kP), in(kM))
HEDDLE_FORM(kPaddaPostIncrement, "padda [$a], #$b", kLda, "aaa bbbb 11.0011001111",
    kPointerAddA, kPostIncrement, 0, inout(kP), in(kSigned4Times64))
HEDDLE_FORM(kPaddaWalk2d, "padda.2d [$a], $b", kLda, "aaa bbb 100.0011001111",
    kPointerAddA, kWalk2d, 0, inout(kP), in(kD), out(kDc, 'b'))
HEDDLE_FORM(kPaddaWalk3d, "padda.3d [$a], $b", kLda, "aaa . bb 110.0011001111",
    kPointerAddA, kWalk3d, 0, inout(kP), in(kDLow), out(kDcLow, 'b'), in(kDHigh, 'b'), out(kDcHigh, 'b'))

HEDDLE_FORM(kPaddbPostModify, "paddb [$a], $b", kLdb, "aaa bbb 01011100100",
    kSimple, kPostModify, 0, inout(kP), in(kM))
HEDDLE_FORM(kPaddbPostIncrement, "paddb [$a], #$b", kLdb, "aaa bbbb 1111100100",
    kSimple, kPostIncrement, 0, inout(kP), in(kSigned4Times64))
HEDDLE_FORM(kPaddbWalk2d, "paddb.2d [$a], $b", kLdb, "aaa bbb 10011100100",
    kSimple, kWalk2d, 0, inout(kP), in(kD), out(kDc, 'b'))
HEDDLE_FORM(kPaddbWalk3d, "paddb.3d [$a], $b", kLdb, "aaa . bb 11011100100",
    kSimple, kWalk3d, 0, inout(kP), in(kDLow), out(kDcLow, 'b'), in(kDHigh, 'b'), out(kDcHigh, 'b'))

HEDDLE_FORM(kPaddsPostModify, "padds [$a], $b", kSt, "aaa bbb 010.0010110110",
    kSimple, kPostModify, 0, inout(kP), in(kM))
HEDDLE_FORM(kPaddsPostIncrement, "padds [$a], #$b", kSt, "aaa bbbb 11.0010110110",
    kSimple, kPostIncrement, 0, inout(kP), in(kSigned4Times64))
HEDDLE_FORM(kPaddsWalk2d, "padds.2d [$a], $b", kSt, "aaa bbb 100.0010110110",
    kSimple, kWalk2d, 0, inout(kP), in(kD), out(kDc, 'b'))
HEDDLE_FORM(kPaddsWalk3d, "padds.3d [$a], $b", kSt, "aaa . bb 110.0010110110",
    kSimple, kWalk3d, 0, inout(kP), in(kDLow), out(kDcLow, 'b'), in(kDHigh, 'b'), out(kDcHigh, 'b'))

HEDDLE_FORM(kPaddxmPostModify, "paddxm [sp], $a", kLng, "aaa ..........1.........................111",
    kPointerAddA, kPostModify, 0, in(kM), inout(kSp))
HEDDLE_FORM(kPaddxmPostIncrement, "paddxm [sp], #$a", kLng, "aaaaaaaaaaaaa 0.........................111",
    kPointerAddA, kPostIncrement, 0, in(kSigned13Times64), inout(kSp))

HEDDLE_FORM(kPopcount, "popcount $a, $b", kAlu, "bbbbb aaaaa 1001100000",
    kSimple, kNone, 0, out(kR), in(kR))

HEDDLE_FORM(kRel, "rel $a, $b", kAlu, "aaaaa .1.00 bbbbb 10000",
    kLock, kNone, kSideEffect | kReleases, in(kR), in(kR))
HEDDLE_FORM(kRelImm, "rel #$a, $b", kAlu, "aaaaaa 0.00 bbbbb 10000",
    kLock, kNone, kSideEffect | kReleases, in(kUnsigned6), in(kR))
HEDDLE_FORM(kRelCond, "rel.cond $a, $b, r26", kAlu, "aaaaa .1.10 bbbbb 10000",
    kConditionalLock, kNone, kSideEffect | kReleases, in(kR), in(kR), in(kR0 + 26))
HEDDLE_FORM(kRelCondImm, "rel.cond #$a, $b, r26", kAlu, "aaaaaa 0.10 bbbbb 10000",
    kConditionalLock, kNone, kSideEffect | kReleases, in(kUnsigned6), in(kR), in(kR0 + 26))

HEDDLE_FORM(kRet, "ret lr", kAlu, ".....101.....0000000",
    kJumpTraced, kNone, kBranches, in(kLr))

HEDDLE_FORM(kSbc, "sbc $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 00111",
    kSimple, kNone, 0, out(kR), in(kR), in(kR), inout(kSrCarry))

HEDDLE_FORM(kSelEqz, "sel.eqz $a, $b, $c, r27", kAlu, "bbbbb aaaaa ccccc 00100",
    kSelect, kNone, 0, out(kR), in(kR), in(kR), in(kR0 + 27))
HEDDLE_FORM(kSelNez, "sel.nez $a, $b, $c, r27", kAlu, "bbbbb aaaaa ccccc 10100",
    kSelect, kNone, 0, out(kR), in(kR), in(kR), in(kR0 + 27))

HEDDLE_FORM(kSqrt, "sqrt $a, $b", kAlu, "bbbbb aaaaa 0000001000",
    kNonlinear, kNone, 0, out(kR), in(kR), out(kSrFpNlf), in(kCrFpNlfMask))
HEDDLE_FORM(kSqrtFromFix, "sqrt $a, $b.fx2flt, s2", kAlu, "bbbbb aaaaa 0001001000",
    kNonlinear, kNone, 0, out(kR), in(kR), in(kS0 + 2), out(kSrFixToFloat), out(kSrFpNlf), in(kCrFixToFloatMask), in(kCrFpNlfMask))
HEDDLE_FORM(kSqrtFromFixToFix, "sqrt $a.flt2fx, s3, $b.fx2flt, s2", kAlu, "bbbbb aaaaa 0011001000",
    kNonlinearToFix, kNone, 0, out(kR), in(kR), in(kS0 + 3), in(kS0 + 2), out(kSrFloatToFix), out(kSrFixToFloat), out(kSrFpNlf), in(kCrFloatToFixMask), in(kCrFixToFloatMask), in(kCrFpNlfMask))
HEDDLE_FORM(kSqrtToFix, "sqrt $a.flt2fx, s3, $b", kAlu, "bbbbb aaaaa 0010001000",
    kNonlinearToFix, kNone, 0, out(kR), in(kR), in(kS0 + 3), out(kSrFloatToFix), out(kSrFpNlf), in(kCrFloatToFixMask), in(kCrFpNlfMask))

HEDDLE_FORM(kStIndexed, "st $a, [$b, $c]", kSt, "bbb ccc 000 aaaaaaa 0011",
    kStore, kIndexed, kStores, in(kSpillable), in(kP), in(kDj))
HEDDLE_FORM(kStOffset, "st $a, [$b, #$c]", kSt, "bbb cccc 01 aaaaaaa 0011",
    kStore, kOffset, kStores, in(kSpillable), in(kP), in(kSigned4Times4))
HEDDLE_FORM(kStPostModify, "st $a, [$b], $c", kSt, "bbb ccc 010 aaaaaaa 0011",
    kStore, kPostModify, kStores, in(kSpillable), inout(kP), in(kM))
HEDDLE_FORM(kStPostIncrement, "st $a, [$b], #$c", kSt, "bbb cccc 11 aaaaaaa 0011",
    kStore, kPostIncrement, kStores, in(kSpillable), inout(kP), in(kSigned4Times4))
HEDDLE_FORM(kStWalk2d, "st.2d $a, [$b], $c", kSt, "bbb ccc 100 aaaaaaa 0011",
    kStore, kWalk2d, kStores, in(kSpillable), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kStWalk3d, "st.3d $a, [$b], $c", kSt, "bbb . cc 110 aaaaaaa 0011",
    kStore, kWalk3d, kStores, in(kSpillable), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kStStack, "st $a, [sp, #$b]", kSt, "bbbbbbbbb aaaaaaa 1011",
    kStore, kStack, kStores, in(kSpillable), in(kNegative9Times4), in(kSp))
HEDDLE_FORM(kStQIndexed, "st $a, [$b, $c]", kSt, "bbb ccc 000 aa 000110110",
    kStore, kIndexed, kStores, in(kQ), in(kP), in(kDj))
HEDDLE_FORM(kStQOffset, "st $a, [$b, #$c]", kSt, "bbb cccc 01 aa 000110110",
    kStore, kOffset, kStores, in(kQ), in(kP), in(kSigned4Times16))
HEDDLE_FORM(kStQPostModify, "st $a, [$b], $c", kSt, "bbb ccc 010 aa 000110110",
    kStore, kPostModify, kStores, in(kQ), inout(kP), in(kM))
HEDDLE_FORM(kStQPostIncrement, "st $a, [$b], #$c", kSt, "bbb cccc 11 aa 000110110",
    kStore, kPostIncrement, kStores, in(kQ), inout(kP), in(kSigned4Times16))
HEDDLE_FORM(kStQWalk2d, "st.2d $a, [$b], $c", kSt, "bbb ccc 100 aa 000110110",
    kStore, kWalk2d, kStores, in(kQ), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kStQWalk3d, "st.3d $a, [$b], $c", kSt, "bbb . cc 110 aa 000110110",
    kStore, kWalk3d, kStores, in(kQ), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kStQStack, "st $a, [sp, #$b]", kSt, "bbbbbbbbb aa 100110110",
    kStore, kStack, kStores, in(kQ), in(kNegative9Times16), in(kSp))
HEDDLE_FORM(kStS16Indexed, "st.s16 $a, [$b, $c]", kLda, "bbb ccc 000 aaaaa 101110",
    kPartStore, kIndexed, kLoads | kStores | kHalfWord, in(kR), in(kP), in(kDj))
HEDDLE_FORM(kStS16Offset, "st.s16 $a, [$b, #$c]", kLda, "bbb cccc 01 aaaaa 101110",
    kPartStore, kOffset, kLoads | kStores | kHalfWord, in(kR), in(kP), in(kSigned4Times2))
HEDDLE_FORM(kStS16PostModify, "st.s16 $a, [$b], $c", kLda, "bbb ccc 010 aaaaa 101110",
    kPartStore, kPostModify, kLoads | kStores | kHalfWord, in(kR), inout(kP), in(kM))
HEDDLE_FORM(kStS16PostIncrement, "st.s16 $a, [$b], #$c", kLda, "bbb cccc 11 aaaaa 101110",
    kPartStore, kPostIncrement, kLoads | kStores | kHalfWord, in(kR), inout(kP), in(kSigned4Times2))
HEDDLE_FORM(kStS16Walk2d, "st.2d.s16 $a, [$b], $c", kLda, "bbb ccc 100 aaaaa 101110",
    kPartStore, kWalk2d, kLoads | kStores | kHalfWord, in(kR), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kStS16Walk3d, "st.3d.s16 $a, [$b], $c", kLda, "bbb . cc 110 aaaaa 101110",
    kPartStore, kWalk3d, kLoads | kStores | kHalfWord, in(kR), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kStS8Indexed, "st.s8 $a, [$b, $c]", kLda, "bbb ccc 000 aaaaa 001110",
    kPartStore, kIndexed, kLoads | kStores | kByte, in(kR), in(kP), in(kDj))
HEDDLE_FORM(kStS8Offset, "st.s8 $a, [$b, #$c]", kLda, "bbb cccc 01 aaaaa 001110",
    kPartStore, kOffset, kLoads | kStores | kByte, in(kR), in(kP), in(kSigned4))
HEDDLE_FORM(kStS8PostModify, "st.s8 $a, [$b], $c", kLda, "bbb ccc 010 aaaaa 001110",
    kPartStore, kPostModify, kLoads | kStores | kByte, in(kR), inout(kP), in(kM))
HEDDLE_FORM(kStS8PostIncrement, "st.s8 $a, [$b], #$c", kLda, "bbb cccc 11 aaaaa 001110",
    kPartStore, kPostIncrement, kLoads | kStores | kByte, in(kR), inout(kP), in(kSigned4))
HEDDLE_FORM(kStS8Walk2d, "st.2d.s8 $a, [$b], $c", kLda, "bbb ccc 100 aaaaa 001110",
    kPartStore, kWalk2d, kLoads | kStores | kByte, in(kR), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kStS8Walk3d, "st.3d.s8 $a, [$b], $c", kLda, "bbb . cc 110 aaaaa 001110",
    kPartStore, kWalk3d, kLoads | kStores | kByte, in(kR), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kStTmIndexed, "st.tm $a, [$b, $c]", kSt, "bbb ccc 000 aaaaa 111101",
    kTileStore, kIndexed, kStores | kTileAccess, in(kR), in(kP), in(kDj))
HEDDLE_FORM(kStTmOffset, "st.tm $a, [$b, #$c]", kSt, "bbb cccc 01 aaaaa 111101",
    kTileStore, kOffset, kStores | kTileAccess, in(kR), in(kP), in(kSigned4Times4))
HEDDLE_FORM(kStTmPostModify, "st.tm $a, [$b], $c", kSt, "bbb ccc 010 aaaaa 111101",
    kTileStore, kPostModify, kStores | kTileAccess, in(kR), inout(kP), in(kM))
HEDDLE_FORM(kStTmPostIncrement, "st.tm $a, [$b], #$c", kSt, "bbb cccc 11 aaaaa 111101",
    kTileStore, kPostIncrement, kStores | kTileAccess, in(kR), inout(kP), in(kSigned4Times4))
HEDDLE_FORM(kStTmWalk2d, "st.tm.2d $a, [$b], $c", kSt, "bbb ccc 100 aaaaa 111101",
    kTileStore, kWalk2d, kStores | kTileAccess, in(kR), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kStTmWalk3d, "st.tm.3d $a, [$b], $c", kSt, "bbb . cc 110 aaaaa 111101",
    kTileStore, kWalk3d, kStores | kTileAccess, in(kR), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))

HEDDLE_FORM(kSub, "sub $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 00011",
    kSimple, kNone, 0, out(kR), in(kR), in(kR), out(kSrCarry))

HEDDLE_FORM(kXor, "xor $a, $b, $c", kAlu, "bbbbb aaaaa ccccc 01101",
    kSimple, kNone, 0, out(kR), in(kR), in(kR))
