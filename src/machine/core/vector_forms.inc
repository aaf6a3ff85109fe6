// The vector instruction forms of AIE2P; form.h explains the columns.
//
// The facts are from AIE2PGenInstrInfo.td in Xilinx/llvm-aie at commit 1b54f072
// (Apache-2.0 WITH LLVM-exception, (c) 2024 Advanced Micro Devices, Inc.).

HEDDLE_FORM(kVabsGtz16Sign0, "vabs_gtz.16 $a, r16, $b, vaddsign0", kMv, "aaaa bbbb 01010110010111",
    kVectorMove, kNone, 0, out(kX), in(kX), out(kR0 + 16), in(kVaddSign0))
HEDDLE_FORM(kVabsGtz16Sign1, "vabs_gtz.16 $a, r16, $b, vaddsign1", kMv, "aaaa bbbb 01110110010111",
    kVectorMove, kNone, 0, out(kX), in(kX), out(kR0 + 16), in(kVaddSign0 + 1))
HEDDLE_FORM(kVabsGtz32Sign0, "vabs_gtz.32 $a, r16, $b, vaddsign0", kMv, "aaaa bbbb 00010110010111",
    kVectorMove, kNone, 0, out(kX), in(kX), out(kR0 + 16), in(kVaddSign0))
HEDDLE_FORM(kVabsGtz32Sign1, "vabs_gtz.32 $a, r16, $b, vaddsign1", kMv, "aaaa bbbb 00110110010111",
    kVectorMove, kNone, 0, out(kX), in(kX), out(kR0 + 16), in(kVaddSign0 + 1))
HEDDLE_FORM(kVabsGtz8Sign0, "vabs_gtz.8 $a, r17:r16, $b, vaddsign0", kMv, "aaaa bbbb 10010110010111",
    kVectorMove, kNone, 0, out(kX), in(kX), out(kPair0 + 8), in(kVaddSign0))
HEDDLE_FORM(kVabsGtz8Sign1, "vabs_gtz.8 $a, r17:r16, $b, vaddsign1", kMv, "aaaa bbbb 10110110010111",
    kVectorMove, kNone, 0, out(kX), in(kX), out(kPair0 + 8), in(kVaddSign0 + 1))

HEDDLE_FORM(kVadd, "vadd $a, $b, $c, $d", kVec, "ddddd aaa bbb ccc ....111101.0",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kDm), in(kR))
HEDDLE_FORM(kVaddCascadeAt, "vadd $a, $b, scd[r31], $c", kVec, "ccccc aaa bbb 110....111101.0",
    kUntabled, kNone, kSideEffect, out(kDm), in(kDm), in(kR), in(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddCascadeStep, "vadd $a, $b, scd[r31++], $c", kVec, "ccccc aaa bbb 111....111101.0",
    kUntabled, kNone, kSideEffect, out(kDm), in(kDm), in(kR), inout(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVadd16, "vadd.16 $a, $b, $c", kMv, "aaaa bbbb cccc 0011101011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX))
HEDDLE_FORM(kVadd32, "vadd.32 $a, $b, $c", kMv, "aaaa bbbb cccc 0101101011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX))
HEDDLE_FORM(kVadd8, "vadd.8 $a, $b, $c", kMv, "aaaa bbbb cccc 0001101011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX))
HEDDLE_FORM(kVaddF, "vadd.f $a, $b, $c, $d", kVec, "ddddd aaa bbb ccc ....111101.1",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kDm), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVaddFCascadeAt, "vadd.f $a, $b, scd[r31], $c", kVec, "ccccc aaa bbb 110....111101.1",
    kUntabled, kNone, kSideEffect, out(kDm), in(kDm), in(kR), in(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddFCascadeStep, "vadd.f $a, $b, scd[r31++], $c", kVec, "ccccc aaa bbb 111....111101.1",
    kUntabled, kNone, kSideEffect, out(kDm), in(kDm), in(kR), inout(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))

HEDDLE_FORM(kVaddmacXQx, "vaddmac $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc dd ..10000.0",
    kUntabled, kNone, 0, inout(kDm), in(kDm), in(kX), in(kQx), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVaddmacXQxCascadeAt, "vaddmac $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbbb cc ..10000.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kQx), in(kR), in(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacXQxCascadeStep, "vaddmac $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbbb cc ..10000.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kQx), in(kR), inout(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacXQy, "vaddmac $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc d ..101000.0",
    kUntabled, kNone, 0, inout(kDm), in(kDm), in(kX), in(kQy), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVaddmacXQyCascadeAt, "vaddmac $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbbb c ..101000.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kQy), in(kR), in(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacXQyCascadeStep, "vaddmac $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbbb c ..101000.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kQy), in(kR), inout(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacXX, "vaddmac $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc dddd 00000.0",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kX), in(kX), in(kR))
HEDDLE_FORM(kVaddmacXXCascadeAt, "vaddmac $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbbb cccc 00000.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kX), in(kR), in(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacXXCascadeStep, "vaddmac $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbbb cccc 00000.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kX), in(kR), inout(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacXY, "vaddmac $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc ddd 001000.0",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kX), in(kY), in(kR))
HEDDLE_FORM(kVaddmacXYCascadeAt, "vaddmac $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbbb ccc 001000.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kY), in(kR), in(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacXYCascadeStep, "vaddmac $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbbb ccc 001000.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kY), in(kR), inout(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacYQx, "vaddmac $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 1 dd ..11000.0",
    kUntabled, kNone, 0, inout(kDm), in(kDm), in(kY), in(kQx), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVaddmacYQxCascadeAt, "vaddmac $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbb 1 cc ..11000.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kQx), in(kR), in(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacYQxCascadeStep, "vaddmac $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbb 1 cc ..11000.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kQx), in(kR), inout(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacYQy, "vaddmac $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 0 d ..110100.0",
    kUntabled, kNone, 0, inout(kDm), in(kDm), in(kY), in(kQy), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVaddmacYQyCascadeAt, "vaddmac $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbb 0 c ..110100.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kQy), in(kR), in(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacYQyCascadeStep, "vaddmac $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbb 0 c ..110100.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kQy), in(kR), inout(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacYX, "vaddmac $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 0 dddd 11000.0",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kY), in(kX), in(kR))
HEDDLE_FORM(kVaddmacYXCascadeAt, "vaddmac $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbb 0 cccc 11000.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kX), in(kR), in(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacYXCascadeStep, "vaddmac $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbb 0 cccc 11000.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kX), in(kR), inout(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacYY, "vaddmac $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 0 ddd 010100.0",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kY), in(kY), in(kR))
HEDDLE_FORM(kVaddmacYYCascadeAt, "vaddmac $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbb 0 ccc 010100.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kY), in(kR), in(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacYYCascadeStep, "vaddmac $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbb 0 ccc 010100.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kY), in(kR), inout(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacFExEx, "vaddmac.f $a, $a, $b, $c, $d, $e", kVec, "eeeee bbb aaa cccc dddd 01000.1",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kEx), in(kEx), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVaddmacFExExCascadeAt, "vaddmac.f $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd 110 aaa bbbb cccc 01000.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEx), in(kEx), in(kR), in(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacFExExCascadeStep, "vaddmac.f $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd 111 aaa bbbb cccc 01000.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEx), in(kEx), in(kR), inout(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacFExEy, "vaddmac.f $a, $a, $b, $c, $d, $e", kVec, "eeeee bbb aaa cccc ddd .00100.1",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kEx), in(kEy), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVaddmacFExEyCascadeAt, "vaddmac.f $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd 110 aaa bbbb ccc .00100.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEx), in(kEy), in(kR), in(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacFExEyCascadeStep, "vaddmac.f $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd 111 aaa bbbb ccc .00100.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEx), in(kEy), in(kR), inout(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacFExQey, "vaddmac.f $a, $a, $b, $c, $d, $e", kVec, "eeeee bbb aaa cccc d ...10100.1",
    kUntabled, kNone, 0, inout(kDm), in(kDm), in(kEx), in(kQey), in(kR), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask))
HEDDLE_FORM(kVaddmacFExQeyCascadeAt, "vaddmac.f $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd 110 aaa bbbb c ...10100.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEx), in(kQey), in(kR), in(kR0 + 31), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacFExQeyCascadeStep, "vaddmac.f $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd 111 aaa bbbb c ...10100.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEx), in(kQey), in(kR), inout(kR0 + 31), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacFEyQex, "vaddmac.f $a, $a, $b, $c, $d, $e", kVec, "eeeee bbb aaa ccc . dd ..11000.1",
    kUntabled, kNone, 0, inout(kDm), in(kDm), in(kEy), in(kQex), in(kR), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask))
HEDDLE_FORM(kVaddmacFEyQexCascadeAt, "vaddmac.f $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd 110 aaa bbb . cc ..11000.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEy), in(kQex), in(kR), in(kR0 + 31), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacFEyQexCascadeStep, "vaddmac.f $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd 111 aaa bbb . cc ..11000.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEy), in(kQex), in(kR), inout(kR0 + 31), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacFXX, "vaddmac.f $a, $a, $b, $c, $d, $e", kVec, "eeeee bbb aaa cccc dddd 00000.1",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kX), in(kX), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVaddmacFXXCascadeAt, "vaddmac.f $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd 110 aaa bbbb cccc 00000.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kX), in(kR), in(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacFXXCascadeStep, "vaddmac.f $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd 111 aaa bbbb cccc 00000.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kX), in(kR), inout(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacFYY, "vaddmac.f $a, $a, $b, $c, $d, $e", kVec, "eeeee bbb aaa ccc . ddd .10000.1",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kY), in(kY), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVaddmacFYYCascadeAt, "vaddmac.f $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd 110 aaa bbb . ccc .10000.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kY), in(kR), in(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmacFYYCascadeStep, "vaddmac.f $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd 111 aaa bbb . ccc .10000.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kY), in(kR), inout(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))

HEDDLE_FORM(kVaddmscXQx, "vaddmsc $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc dd ..10010.0",
    kUntabled, kNone, 0, inout(kDm), in(kDm), in(kX), in(kQx), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVaddmscXQxCascadeAt, "vaddmsc $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbbb cc ..10010.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kQx), in(kR), in(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscXQxCascadeStep, "vaddmsc $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbbb cc ..10010.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kQx), in(kR), inout(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscXQy, "vaddmsc $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc d ..101010.0",
    kUntabled, kNone, 0, inout(kDm), in(kDm), in(kX), in(kQy), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVaddmscXQyCascadeAt, "vaddmsc $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbbb c ..101010.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kQy), in(kR), in(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscXQyCascadeStep, "vaddmsc $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbbb c ..101010.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kQy), in(kR), inout(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscXX, "vaddmsc $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc dddd 00010.0",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kX), in(kX), in(kR))
HEDDLE_FORM(kVaddmscXXCascadeAt, "vaddmsc $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbbb cccc 00010.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kX), in(kR), in(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscXXCascadeStep, "vaddmsc $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbbb cccc 00010.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kX), in(kR), inout(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscXY, "vaddmsc $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc ddd 001010.0",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kX), in(kY), in(kR))
HEDDLE_FORM(kVaddmscXYCascadeAt, "vaddmsc $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbbb ccc 001010.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kY), in(kR), in(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscXYCascadeStep, "vaddmsc $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbbb ccc 001010.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kY), in(kR), inout(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscYQx, "vaddmsc $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 1 dd ..11010.0",
    kUntabled, kNone, 0, inout(kDm), in(kDm), in(kY), in(kQx), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVaddmscYQxCascadeAt, "vaddmsc $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbb 1 cc ..11010.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kQx), in(kR), in(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscYQxCascadeStep, "vaddmsc $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbb 1 cc ..11010.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kQx), in(kR), inout(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscYQy, "vaddmsc $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 0 d ..110110.0",
    kUntabled, kNone, 0, inout(kDm), in(kDm), in(kY), in(kQy), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVaddmscYQyCascadeAt, "vaddmsc $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbb 0 c ..110110.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kQy), in(kR), in(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscYQyCascadeStep, "vaddmsc $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbb 0 c ..110110.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kQy), in(kR), inout(kR0 + 31), out(kSrSparseOverflow), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscYX, "vaddmsc $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 0 dddd 11010.0",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kY), in(kX), in(kR))
HEDDLE_FORM(kVaddmscYXCascadeAt, "vaddmsc $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbb 0 cccc 11010.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kX), in(kR), in(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscYXCascadeStep, "vaddmsc $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbb 0 cccc 11010.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kX), in(kR), inout(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscYY, "vaddmsc $a, $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 0 ddd 010110.0",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kY), in(kY), in(kR))
HEDDLE_FORM(kVaddmscYYCascadeAt, "vaddmsc $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd aaa 110 bbb 0 ccc 010110.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kY), in(kR), in(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscYYCascadeStep, "vaddmsc $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd aaa 111 bbb 0 ccc 010110.0",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kY), in(kR), inout(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscFExEx, "vaddmsc.f $a, $a, $b, $c, $d, $e", kVec, "eeeee bbb aaa cccc dddd 01010.1",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kEx), in(kEx), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVaddmscFExExCascadeAt, "vaddmsc.f $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd 110 aaa bbbb cccc 01010.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEx), in(kEx), in(kR), in(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscFExExCascadeStep, "vaddmsc.f $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd 111 aaa bbbb cccc 01010.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEx), in(kEx), in(kR), inout(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscFExEy, "vaddmsc.f $a, $a, $b, $c, $d, $e", kVec, "eeeee bbb aaa cccc ddd .00110.1",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kEx), in(kEy), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVaddmscFExEyCascadeAt, "vaddmsc.f $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd 110 aaa bbbb ccc .00110.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEx), in(kEy), in(kR), in(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscFExEyCascadeStep, "vaddmsc.f $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd 111 aaa bbbb ccc .00110.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEx), in(kEy), in(kR), inout(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscFExQey, "vaddmsc.f $a, $a, $b, $c, $d, $e", kVec, "eeeee bbb aaa cccc d ...10110.1",
    kUntabled, kNone, 0, inout(kDm), in(kDm), in(kEx), in(kQey), in(kR), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask))
HEDDLE_FORM(kVaddmscFExQeyCascadeAt, "vaddmsc.f $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd 110 aaa bbbb c ...10110.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEx), in(kQey), in(kR), in(kR0 + 31), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscFExQeyCascadeStep, "vaddmsc.f $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd 111 aaa bbbb c ...10110.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEx), in(kQey), in(kR), inout(kR0 + 31), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscFEyQex, "vaddmsc.f $a, $a, $b, $c, $d, $e", kVec, "eeeee bbb aaa ccc . dd ..11010.1",
    kUntabled, kNone, 0, inout(kDm), in(kDm), in(kEy), in(kQex), in(kR), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask))
HEDDLE_FORM(kVaddmscFEyQexCascadeAt, "vaddmsc.f $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd 110 aaa bbb . cc ..11010.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEy), in(kQex), in(kR), in(kR0 + 31), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscFEyQexCascadeStep, "vaddmsc.f $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd 111 aaa bbb . cc ..11010.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kEy), in(kQex), in(kR), inout(kR0 + 31), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscFXX, "vaddmsc.f $a, $a, $b, $c, $d, $e", kVec, "eeeee bbb aaa cccc dddd 00010.1",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kX), in(kX), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVaddmscFXXCascadeAt, "vaddmsc.f $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd 110 aaa bbbb cccc 00010.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kX), in(kR), in(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscFXXCascadeStep, "vaddmsc.f $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd 111 aaa bbbb cccc 00010.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kX), in(kX), in(kR), inout(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscFYY, "vaddmsc.f $a, $a, $b, $c, $d, $e", kVec, "eeeee bbb aaa ccc . ddd .10010.1",
    kAccumulate, kNone, 0, inout(kDm), in(kDm), in(kY), in(kY), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVaddmscFYYCascadeAt, "vaddmsc.f $a, $a, scd[r31], $b, $c, $d", kVec, "ddddd 110 aaa bbb . ccc .10010.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kY), in(kR), in(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVaddmscFYYCascadeStep, "vaddmsc.f $a, $a, scd[r31++], $b, $c, $d", kVec, "ddddd 111 aaa bbb . ccc .10010.1",
    kUntabled, kNone, kSideEffect, inout(kDm), in(kY), in(kY), in(kR), inout(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))

HEDDLE_FORM(kVaddsub16, "vaddsub.16 $a, $b, $c, $d", kMv, "aaaa bbbb cccc dddd 011001",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), in(kRHigh))
HEDDLE_FORM(kVaddsub32, "vaddsub.32 $a, $b, $c, $d", kMv, "aaaa bbbb cccc dddd 001001",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), in(kRHigh))
HEDDLE_FORM(kVaddsub8, "vaddsub.8 $a, $b, $c, $d", kMv, "aaaa bbbb cccc dddd 101001",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), in(kPair))

HEDDLE_FORM(kVband, "vband $a, $b, $c", kMv, "aaaa bbbb cccc 0101011011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX))

HEDDLE_FORM(kVbcst16, "vbcst.16 $a, $b", kMv, "aaaa bbbbb 0101110010111",
    kVectorMove, kNone, 0, out(kX), in(kR))
HEDDLE_FORM(kVbcst32, "vbcst.32 $a, $b", kMv, "aaaa bbbbb 1001110010111",
    kVectorMove, kNone, 0, out(kX), in(kR))
HEDDLE_FORM(kVbcst64, "vbcst.64 $a, $b", kMv, "aaaa bbbb .1101110010111",
    kVectorMove, kNone, 0, out(kX), in(kPair))
HEDDLE_FORM(kVbcst8, "vbcst.8 $a, $b", kMv, "aaaa bbbbb 0001110010111",
    kVectorMove, kNone, 0, out(kX), in(kR))

HEDDLE_FORM(kVbcstshfl16BmLow, "vbcstshfl.16 $a, $b, r29", kMv, "aaaa bbbbb 0101010010111",
    kVectorMove, kNone, 0, out(kBmLow), in(kR), in(kR0 + 29))
HEDDLE_FORM(kVbcstshfl16X, "vbcstshfl.16 $a, $b, r29", kMv, "aaaa bbbbb 0111010010111",
    kVectorMove, kNone, 0, out(kX), in(kR), in(kR0 + 29))
HEDDLE_FORM(kVbcstshfl32BmLow, "vbcstshfl.32 $a, $b, r29", kMv, "aaaa bbbbb 1001010010111",
    kVectorMove, kNone, 0, out(kBmLow), in(kR), in(kR0 + 29))
HEDDLE_FORM(kVbcstshfl32X, "vbcstshfl.32 $a, $b, r29", kMv, "aaaa bbbbb 1011010010111",
    kVectorMove, kNone, 0, out(kX), in(kR), in(kR0 + 29))
HEDDLE_FORM(kVbcstshfl64BmLow, "vbcstshfl.64 $a, $b, r29", kMv, "aaaa bbbb .1101010010111",
    kVectorMove, kNone, 0, out(kBmLow), in(kPair), in(kR0 + 29))
HEDDLE_FORM(kVbcstshfl64X, "vbcstshfl.64 $a, $b, r29", kMv, "aaaa bbbb .1111010010111",
    kVectorMove, kNone, 0, out(kX), in(kPair), in(kR0 + 29))
HEDDLE_FORM(kVbcstshfl8BmLow, "vbcstshfl.8 $a, $b, r29", kMv, "aaaa bbbbb 0001010010111",
    kVectorMove, kNone, 0, out(kBmLow), in(kR), in(kR0 + 29))
HEDDLE_FORM(kVbcstshfl8X, "vbcstshfl.8 $a, $b, r29", kMv, "aaaa bbbbb 0011010010111",
    kVectorMove, kNone, 0, out(kX), in(kR), in(kR0 + 29))

HEDDLE_FORM(kVbnegLtzS16, "vbneg_ltz.s16 $a, r16, $b", kMv, "aaaa bbbb 01000001010111",
    kVectorMove, kNone, 0, out(kX), in(kX), out(kR0 + 16))
HEDDLE_FORM(kVbnegLtzS32, "vbneg_ltz.s32 $a, r16, $b", kMv, "aaaa bbbb 00000001010111",
    kVectorMove, kNone, 0, out(kX), in(kX), out(kR0 + 16))
HEDDLE_FORM(kVbnegLtzS8, "vbneg_ltz.s8 $a, r17:r16, $b", kMv, "aaaa bbbb 10000001010111",
    kVectorMove, kNone, 0, out(kX), in(kX), out(kPair0 + 8))

HEDDLE_FORM(kVbor, "vbor $a, $b, $c", kMv, "aaaa bbbb cccc 1101011011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX))

HEDDLE_FORM(kVclr, "vclr $a", kVec, "..... aaa 111.......011101.0",
    kAccumulate, kNone, 0, out(kDm))

HEDDLE_FORM(kVconvBf16Fp32WBm, "vconv.bf16.fp32 $a, $b", kSt, "aaaaa 0000 bbbbb 101100",
    kRoundFloat, kNone, 0, out(kW), in(kBm), out(kSrF2fFlags), in(kCrF2fMask), in(kCrRnd))
HEDDLE_FORM(kVconvBf16Fp32XCm, "vconv.bf16.fp32 $a, $b", kSt, "aaaa .0100 bbbb .101100",
    kRoundFloat, kNone, 0, out(kX), in(kCm), out(kSrF2fFlags), in(kCrF2fMask), in(kCrRnd))
HEDDLE_FORM(kVconvBfp16ebs16Ebs8, "vconv.bfp16ebs16.ebs8 $a, $b", kSt, "aaaa .0010 bbbb 0101100",
    kRoundBlock, kNone, 0, out(kEx), in(kEx), out(kSrF2bFlags), in(kCrF2bMask), in(kCrRnd))
HEDDLE_FORM(kVconvBfp16ebs16Fp32, "vconv.bfp16ebs16.fp32 $a, $b", kSt, "aaaa .0010 bbb 11101100",
    kRoundBlock, kNone, 0, out(kEx), in(kDm), out(kSrF2bFlags), in(kCrF2bMask), in(kCrRnd))
HEDDLE_FORM(kVconvBfp16ebs8Fp32, "vconv.bfp16ebs8.fp32 $a, $b", kSt, "aaaa .0010 bbb 01101100",
    kRoundBlock, kNone, 0, out(kEx), in(kDm), out(kSrF2bFlags), in(kCrF2bMask), in(kCrRnd))
HEDDLE_FORM(kVconvFp32Bf16BmW, "vconv.fp32.bf16 $a, $b", kMv, "aaaaa . bbbbb 00110010111",
    kVectorMoveLowBypass, kNone, 0, out(kBm), in(kW))
HEDDLE_FORM(kVconvFp32Bf16CmX, "vconv.fp32.bf16 $a, $b", kMv, "aaaa .. bbbb 110001010111",
    kVectorMoveLowBypass, kNone, 0, out(kCm), in(kX))

HEDDLE_FORM(kVeqz16, "veqz.16 $a, $b", kMv, "aaaa bbbb 01001001010111",
    kVectorMove, kNone, 0, out(kRHigh), in(kX))
HEDDLE_FORM(kVeqz32, "veqz.32 $a, $b", kMv, "aaaa bbbb 10001001010111",
    kVectorMove, kNone, 0, out(kRHigh), in(kX))
HEDDLE_FORM(kVeqz8, "veqz.8 $a, $b", kMv, "aaaa bbbb 00001001010111",
    kVectorMove, kNone, 0, out(kPair), in(kX))

HEDDLE_FORM(kVexp2, "vexp2 $a, $b", kMv, "aaaaa bbbbb 011110010111",
    kVectorMoveLowBypass, kNone, 0, out(kW), in(kBm))

HEDDLE_FORM(kVextbcst128Imm, "vextbcst.128 $a, $b, #$c", kMv, "aaaa bbbb 100 cccccc 11010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kUnsigned6))
HEDDLE_FORM(kVextbcst128R, "vextbcst.128 $a, $b, $c", kMv, "aaaa bbbb 100 ccccc 110011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kR))
HEDDLE_FORM(kVextbcst16Imm, "vextbcst.16 $a, $b, #$c", kMv, "aaaa bbbb 001 cccccc 11010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kUnsigned6))
HEDDLE_FORM(kVextbcst16R, "vextbcst.16 $a, $b, $c", kMv, "aaaa bbbb 001 ccccc 110011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kR))
HEDDLE_FORM(kVextbcst32Imm, "vextbcst.32 $a, $b, #$c", kMv, "aaaa bbbb 010 cccccc 11010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kUnsigned6))
HEDDLE_FORM(kVextbcst32R, "vextbcst.32 $a, $b, $c", kMv, "aaaa bbbb 010 ccccc 110011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kR))
HEDDLE_FORM(kVextbcst64Imm, "vextbcst.64 $a, $b, #$c", kMv, "aaaa bbbb 011 cccccc 11010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kUnsigned6))
HEDDLE_FORM(kVextbcst64R, "vextbcst.64 $a, $b, $c", kMv, "aaaa bbbb 011 ccccc 110011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kR))
HEDDLE_FORM(kVextbcst8Imm, "vextbcst.8 $a, $b, #$c", kMv, "aaaa bbbb 000 cccccc 11010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kUnsigned6))
HEDDLE_FORM(kVextbcst8R, "vextbcst.8 $a, $b, $c", kMv, "aaaa bbbb 000 ccccc 110011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kR))

HEDDLE_FORM(kVextbcstshfl128, "vextbcstshfl.128 $a, $b, $c, r29", kMv, "aaaa bbbb ccccc 000011011",
    kExtractShuffle, kNone, 0, out(kX), in(kX), in(kR), in(kR0 + 29))
HEDDLE_FORM(kVextbcstshfl16, "vextbcstshfl.16 $a, $b, $c, r29", kMv, "aaaa bbbb ccccc 010011011",
    kExtractShuffle, kNone, 0, out(kX), in(kX), in(kR), in(kR0 + 29))
HEDDLE_FORM(kVextbcstshfl32, "vextbcstshfl.32 $a, $b, $c, r29", kMv, "aaaa bbbb ccccc 100011011",
    kExtractShuffle, kNone, 0, out(kX), in(kX), in(kR), in(kR0 + 29))
HEDDLE_FORM(kVextbcstshfl64, "vextbcstshfl.64 $a, $b, $c, r29", kMv, "aaaa bbbb ccccc 110011011",
    kExtractShuffle, kNone, 0, out(kX), in(kX), in(kR), in(kR0 + 29))

HEDDLE_FORM(kVextract16ImmSign0, "vextract.16 $a, $b, #$c, vaddsign0", kMv, "aaaaa bbbb 010 cccccc 1101",
    kVectorMove, kNone, 0, out(kR), in(kX), in(kUnsigned6), in(kVaddSign0))
HEDDLE_FORM(kVextract16ImmSign1, "vextract.16 $a, $b, #$c, vaddsign1", kMv, "aaaaa bbbb 011 cccccc 1101",
    kVectorMove, kNone, 0, out(kR), in(kX), in(kUnsigned6), in(kVaddSign0 + 1))
HEDDLE_FORM(kVextract16RSign0, "vextract.16 $a, $b, $c, vaddsign0", kMv, "aaaaa bbbb 010 ccccc 00110",
    kVectorMove, kNone, 0, out(kR), in(kX), in(kR), in(kVaddSign0))
HEDDLE_FORM(kVextract16RSign1, "vextract.16 $a, $b, $c, vaddsign1", kMv, "aaaaa bbbb 011 ccccc 00110",
    kVectorMove, kNone, 0, out(kR), in(kX), in(kR), in(kVaddSign0 + 1))
HEDDLE_FORM(kVextract32ImmSign0, "vextract.32 $a, $b, #$c, vaddsign0", kMv, "aaaaa bbbb 100 cccccc 1101",
    kVectorMove, kNone, 0, out(kR), in(kX), in(kUnsigned6), in(kVaddSign0))
HEDDLE_FORM(kVextract32ImmSign1, "vextract.32 $a, $b, #$c, vaddsign1", kMv, "aaaaa bbbb 101 cccccc 1101",
    kVectorMove, kNone, 0, out(kR), in(kX), in(kUnsigned6), in(kVaddSign0 + 1))
HEDDLE_FORM(kVextract32RSign0, "vextract.32 $a, $b, $c, vaddsign0", kMv, "aaaaa bbbb 100 ccccc 00110",
    kVectorMove, kNone, 0, out(kR), in(kX), in(kR), in(kVaddSign0))
HEDDLE_FORM(kVextract32RSign1, "vextract.32 $a, $b, $c, vaddsign1", kMv, "aaaaa bbbb 101 ccccc 00110",
    kVectorMove, kNone, 0, out(kR), in(kX), in(kR), in(kVaddSign0 + 1))
HEDDLE_FORM(kVextract64ImmSign0, "vextract.64 $a, $b, #$c, vaddsign0", kMv, "aaaa . bbbb 110 cccccc 1101",
    kVectorMove, kNone, 0, out(kPair), in(kX), in(kUnsigned6), in(kVaddSign0))
HEDDLE_FORM(kVextract64ImmSign1, "vextract.64 $a, $b, #$c, vaddsign1", kMv, "aaaa . bbbb 111 cccccc 1101",
    kVectorMove, kNone, 0, out(kPair), in(kX), in(kUnsigned6), in(kVaddSign0 + 1))
HEDDLE_FORM(kVextract64RSign0, "vextract.64 $a, $b, $c, vaddsign0", kMv, "aaaa . bbbb 110 ccccc 00110",
    kVectorMove, kNone, 0, out(kPair), in(kX), in(kR), in(kVaddSign0))
HEDDLE_FORM(kVextract64RSign1, "vextract.64 $a, $b, $c, vaddsign1", kMv, "aaaa . bbbb 111 ccccc 00110",
    kVectorMove, kNone, 0, out(kPair), in(kX), in(kR), in(kVaddSign0 + 1))
HEDDLE_FORM(kVextract8ImmSign0, "vextract.8 $a, $b, #$c, vaddsign0", kMv, "aaaaa bbbb 000 cccccc 1101",
    kVectorMove, kNone, 0, out(kR), in(kX), in(kUnsigned6), in(kVaddSign0))
HEDDLE_FORM(kVextract8ImmSign1, "vextract.8 $a, $b, #$c, vaddsign1", kMv, "aaaaa bbbb 001 cccccc 1101",
    kVectorMove, kNone, 0, out(kR), in(kX), in(kUnsigned6), in(kVaddSign0 + 1))
HEDDLE_FORM(kVextract8RSign0, "vextract.8 $a, $b, $c, vaddsign0", kMv, "aaaaa bbbb 000 ccccc 00110",
    kVectorMove, kNone, 0, out(kR), in(kX), in(kR), in(kVaddSign0))
HEDDLE_FORM(kVextract8RSign1, "vextract.8 $a, $b, $c, vaddsign1", kMv, "aaaaa bbbb 001 ccccc 00110",
    kVectorMove, kNone, 0, out(kR), in(kX), in(kR), in(kVaddSign0 + 1))

HEDDLE_FORM(kVfloorS32Bf16, "vfloor.s32.bf16 $a, $b, $c", kSt, "aaaa 01 cc . bbbbb 101100",
    kFloor, kNone, 0, out(kX), in(kW), in(kS), out(kSrF2iFlags), in(kCrF2iMask))
HEDDLE_FORM(kVfloorS32Bf16Bm, "vfloor.s32.bf16 $a, $b[$c], $d", kSt, "aaaa 11 dd c bbbbb 101100",
    kFloor, kNone, 0, out(kX), in(kBm), in(kUnsigned1), in(kS), out(kSrF2iFlags), in(kCrF2iMask))

HEDDLE_FORM(kVge16Sign0, "vge.16 $a, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 1001010011",
    kVectorMove, kNone, 0, out(kRHigh), in(kX), in(kX), in(kVaddSign0))
HEDDLE_FORM(kVge16Sign1, "vge.16 $a, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 1101010011",
    kVectorMove, kNone, 0, out(kRHigh), in(kX), in(kX), in(kVaddSign0 + 1))
HEDDLE_FORM(kVge32Sign0, "vge.32 $a, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 1010010011",
    kVectorMove, kNone, 0, out(kRHigh), in(kX), in(kX), in(kVaddSign0))
HEDDLE_FORM(kVge32Sign1, "vge.32 $a, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 1110010011",
    kVectorMove, kNone, 0, out(kRHigh), in(kX), in(kX), in(kVaddSign0 + 1))
HEDDLE_FORM(kVge8Sign0, "vge.8 $a, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 1000010011",
    kVectorMove, kNone, 0, out(kPair), in(kX), in(kX), in(kVaddSign0))
HEDDLE_FORM(kVge8Sign1, "vge.8 $a, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 1100010011",
    kVectorMove, kNone, 0, out(kPair), in(kX), in(kX), in(kVaddSign0 + 1))
HEDDLE_FORM(kVgeBf16, "vge.bf16 $a, $b, $c", kMv, "aaaa bbbb cccc 1001100111",
    kVectorMove, kNone, 0, out(kRHigh), in(kX), in(kX))

HEDDLE_FORM(kVinsert16, "vinsert.16 $a, $b, r29, $c", kMv, "aaaa bbbb 1 ccccc 01001011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kR), in(kR0 + 29))
HEDDLE_FORM(kVinsert16First, "vinsert.16 $a, $b, #0, $c", kMv, "aaaa bbbb 0 ccccc 01001011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kR))
HEDDLE_FORM(kVinsert32, "vinsert.32 $a, $b, r29, $c", kMv, "aaaa bbbb 1 ccccc 10001011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kR), in(kR0 + 29))
HEDDLE_FORM(kVinsert32First, "vinsert.32 $a, $b, #0, $c", kMv, "aaaa bbbb 0 ccccc 10001011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kR))
HEDDLE_FORM(kVinsert64, "vinsert.64 $a, $b, r29, $c", kMv, "aaaa bbbb 1 cccc .11001011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kPair), in(kR0 + 29))
HEDDLE_FORM(kVinsert64First, "vinsert.64 $a, $b, #0, $c", kMv, "aaaa bbbb 0 cccc .11001011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kPair))
HEDDLE_FORM(kVinsert8, "vinsert.8 $a, $b, r29, $c", kMv, "aaaa bbbb 1 ccccc 00001011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kR), in(kR0 + 29))
HEDDLE_FORM(kVinsert8First, "vinsert.8 $a, $b, #0, $c", kMv, "aaaa bbbb 0 ccccc 00001011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kR))

HEDDLE_FORM(kVldaBmIndexed, "vlda $a, [$b, $c]", kLda, "bbb ccc 000 aaaaa 101011",
    kLoad, kIndexed, kLoads, out(kBm), in(kP), in(kDj))
HEDDLE_FORM(kVldaBmOffset, "vlda $a, [$b, #$c]", kLda, "bbb cccc 01 aaaaa 101011",
    kLoad, kOffset, kLoads, out(kBm), in(kP), in(kSigned4Times64))
HEDDLE_FORM(kVldaBmPostModify, "vlda $a, [$b], $c", kLda, "bbb ccc 010 aaaaa 101011",
    kLoad, kPostModify, kLoads, out(kBm), inout(kP), in(kM))
HEDDLE_FORM(kVldaBmPostIncrement, "vlda $a, [$b], #$c", kLda, "bbb cccc 11 aaaaa 101011",
    kLoad, kPostIncrement, kLoads, out(kBm), inout(kP), in(kSigned4Times64))
HEDDLE_FORM(kVldaBmWalk2d, "vlda.2d $a, [$b], $c", kLda, "bbb ccc 100 aaaaa 101011",
    kLoad, kWalk2d, kLoads, out(kBm), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kVldaBmWalk3d, "vlda.3d $a, [$b], $c", kLda, "bbb . cc 110 aaaaa 101011",
    kLoad, kWalk3d, kLoads, out(kBm), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kVldaBmStack, "vlda $a, [sp, #$b]", kLda, "bbbbbbbbb aaaaa 011011",
    kLoad, kStack, kLoads, out(kBm), in(kNegative9Times64), in(kSp))
HEDDLE_FORM(kVldaFifoHalfIndexed, "vlda $a, [$b, $c]", kLda, "bbb ccc 000 aaa 00001111",
    kLoad, kIndexed, kLoads, out(kFifoHalf), in(kP), in(kDj))
HEDDLE_FORM(kVldaFifoHalfOffset, "vlda $a, [$b, #$c]", kLda, "bbb cccc 01 aaa 00001111",
    kLoad, kOffset, kLoads, out(kFifoHalf), in(kP), in(kSigned4Times64))
HEDDLE_FORM(kVldaFifoHalfPostModify, "vlda $a, [$b], $c", kLda, "bbb ccc 010 aaa 00001111",
    kLoad, kPostModify, kLoads, out(kFifoHalf), inout(kP), in(kM))
HEDDLE_FORM(kVldaFifoHalfPostIncrement, "vlda $a, [$b], #$c", kLda, "bbb cccc 11 aaa 00001111",
    kLoad, kPostIncrement, kLoads, out(kFifoHalf), inout(kP), in(kSigned4Times64))
HEDDLE_FORM(kVldaFifoHalfWalk2d, "vlda.2d $a, [$b], $c", kLda, "bbb ccc 100 aaa 00001111",
    kLoad, kWalk2d, kLoads, out(kFifoHalf), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kVldaFifoHalfWalk3d, "vlda.3d $a, [$b], $c", kLda, "bbb . cc 110 aaa 00001111",
    kLoad, kWalk3d, kLoads, out(kFifoHalf), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kVldaFifoHalfStack, "vlda $a, [sp, #$b]", kLda, "bbbbbbbbb aaa 10001111",
    kLoad, kStack, kLoads, out(kFifoHalf), in(kNegative9Times64), in(kSp))
HEDDLE_FORM(kVldaWIndexed, "vlda $a, [$b, $c]", kLda, "bbb ccc 000 aaaaa 110011",
    kLoad, kIndexed, kLoads, out(kW), in(kP), in(kDj))
HEDDLE_FORM(kVldaWOffset, "vlda $a, [$b, #$c]", kLda, "bbb cccc 01 aaaaa 110011",
    kLoad, kOffset, kLoads, out(kW), in(kP), in(kSigned4Times32))
HEDDLE_FORM(kVldaWPostModify, "vlda $a, [$b], $c", kLda, "bbb ccc 010 aaaaa 110011",
    kLoad, kPostModify, kLoads, out(kW), inout(kP), in(kM))
HEDDLE_FORM(kVldaWPostIncrement, "vlda $a, [$b], #$c", kLda, "bbb cccc 11 aaaaa 110011",
    kLoad, kPostIncrement, kLoads, out(kW), inout(kP), in(kSigned4Times32))
HEDDLE_FORM(kVldaWWalk2d, "vlda.2d $a, [$b], $c", kLda, "bbb ccc 100 aaaaa 110011",
    kLoad, kWalk2d, kLoads, out(kW), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kVldaWWalk3d, "vlda.3d $a, [$b], $c", kLda, "bbb . cc 110 aaaaa 110011",
    kLoad, kWalk3d, kLoads, out(kW), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kVldaWStack, "vlda $a, [sp, #$b]", kLda, "bbbbbbbbb aaaaa 001011",
    kLoad, kStack, kLoads, out(kW), in(kNegative9Times32), in(kSp))
HEDDLE_FORM(kVldaXIndexed, "vlda $a, [$b, $c]", kLda, "bbb ccc 000 aaaa 0110111",
    kLoad, kIndexed, kLoads, out(kX), in(kP), in(kDj))
HEDDLE_FORM(kVldaXOffset, "vlda $a, [$b, #$c]", kLda, "bbb cccc 01 aaaa 0110111",
    kLoad, kOffset, kLoads, out(kX), in(kP), in(kSigned4Times64))
HEDDLE_FORM(kVldaXPostModify, "vlda $a, [$b], $c", kLda, "bbb ccc 010 aaaa 0110111",
    kLoad, kPostModify, kLoads, out(kX), inout(kP), in(kM))
HEDDLE_FORM(kVldaXPostIncrement, "vlda $a, [$b], #$c", kLda, "bbb cccc 11 aaaa 0110111",
    kLoad, kPostIncrement, kLoads, out(kX), inout(kP), in(kSigned4Times64))
HEDDLE_FORM(kVldaXWalk2d, "vlda.2d $a, [$b], $c", kLda, "bbb ccc 100 aaaa 0110111",
    kLoad, kWalk2d, kLoads, out(kX), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kVldaXWalk3d, "vlda.3d $a, [$b], $c", kLda, "bbb . cc 110 aaaa 0110111",
    kLoad, kWalk3d, kLoads, out(kX), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kVldaXStack, "vlda $a, [sp, #$b]", kLda, "bbbbbbbbb aaaa 1110111",
    kLoad, kStack, kLoads, out(kX), in(kNegative9Times64), in(kSp))
HEDDLE_FORM(kVlda128Indexed, "vlda.128 $a, [$b, $c]", kLda, "bbb ccc 000 aaaaa 000011",
    kLoad, kIndexed, kLoads, out(kW), in(kP), in(kDj))
HEDDLE_FORM(kVlda128Offset, "vlda.128 $a, [$b, #$c]", kLda, "bbb cccc 01 aaaaa 000011",
    kLoad, kOffset, kLoads, out(kW), in(kP), in(kSigned4Times16))
HEDDLE_FORM(kVlda128PostModify, "vlda.128 $a, [$b], $c", kLda, "bbb ccc 010 aaaaa 000011",
    kLoad, kPostModify, kLoads, out(kW), inout(kP), in(kM))
HEDDLE_FORM(kVlda128PostIncrement, "vlda.128 $a, [$b], #$c", kLda, "bbb cccc 11 aaaaa 000011",
    kLoad, kPostIncrement, kLoads, out(kW), inout(kP), in(kSigned4Times16))
HEDDLE_FORM(kVlda128Walk2d, "vlda.2d.128 $a, [$b], $c", kLda, "bbb ccc 100 aaaaa 000011",
    kLoad, kWalk2d, kLoads, out(kW), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kVlda128Walk3d, "vlda.3d.128 $a, [$b], $c", kLda, "bbb . cc 110 aaaaa 000011",
    kLoad, kWalk3d, kLoads, out(kW), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kVlda128Stack, "vlda.128 $a, [sp, #$b]", kLda, "bbbbbbbbb aaaaa 100011",
    kLoad, kStack, kLoads, out(kW), in(kNegative9Times16), in(kSp))
HEDDLE_FORM(kVldaConvFp32Bf16BmIndexed, "vlda.conv.fp32.bf16 $a, [$b, $c]", kLda, "bbb ccc 000 aaaaa 010011",
    kLoad, kIndexed, kLoads, out(kBm), in(kP), in(kDj))
HEDDLE_FORM(kVldaConvFp32Bf16BmOffset, "vlda.conv.fp32.bf16 $a, [$b, #$c]", kLda, "bbb cccc 01 aaaaa 010011",
    kLoad, kOffset, kLoads, out(kBm), in(kP), in(kSigned4Times32))
HEDDLE_FORM(kVldaConvFp32Bf16BmPostModify, "vlda.conv.fp32.bf16 $a, [$b], $c", kLda, "bbb ccc 010 aaaaa 010011",
    kLoad, kPostModify, kLoads, out(kBm), inout(kP), in(kM))
HEDDLE_FORM(kVldaConvFp32Bf16BmPostIncrement, "vlda.conv.fp32.bf16 $a, [$b], #$c", kLda, "bbb cccc 11 aaaaa 010011",
    kLoad, kPostIncrement, kLoads, out(kBm), inout(kP), in(kSigned4Times32))
HEDDLE_FORM(kVldaConvFp32Bf16BmWalk2d, "vlda.2d.conv.fp32.bf16 $a, [$b], $c", kLda, "bbb ccc 100 aaaaa 010011",
    kLoad, kWalk2d, kLoads, out(kBm), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kVldaConvFp32Bf16BmWalk3d, "vlda.3d.conv.fp32.bf16 $a, [$b], $c", kLda, "bbb . cc 110 aaaaa 010011",
    kLoad, kWalk3d, kLoads, out(kBm), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kVldaConvFp32Bf16CmIndexed, "vlda.conv.fp32.bf16 $a, [$b, $c]", kLda, "bbb ccc 000 aaaa 1010111",
    kLoad, kIndexed, kLoads, out(kCm), in(kP), in(kDj))
HEDDLE_FORM(kVldaConvFp32Bf16CmOffset, "vlda.conv.fp32.bf16 $a, [$b, #$c]", kLda, "bbb cccc 01 aaaa 1010111",
    kLoad, kOffset, kLoads, out(kCm), in(kP), in(kSigned4Times64))
HEDDLE_FORM(kVldaConvFp32Bf16CmPostModify, "vlda.conv.fp32.bf16 $a, [$b], $c", kLda, "bbb ccc 010 aaaa 1010111",
    kLoad, kPostModify, kLoads, out(kCm), inout(kP), in(kM))
HEDDLE_FORM(kVldaConvFp32Bf16CmPostIncrement, "vlda.conv.fp32.bf16 $a, [$b], #$c", kLda, "bbb cccc 11 aaaa 1010111",
    kLoad, kPostIncrement, kLoads, out(kCm), inout(kP), in(kSigned4Times64))
HEDDLE_FORM(kVldaConvFp32Bf16CmWalk2d, "vlda.2d.conv.fp32.bf16 $a, [$b], $c", kLda, "bbb ccc 100 aaaa 1010111",
    kLoad, kWalk2d, kLoads, out(kCm), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kVldaConvFp32Bf16CmWalk3d, "vlda.3d.conv.fp32.bf16 $a, [$b], $c", kLda, "bbb . cc 110 aaaa 1010111",
    kLoad, kWalk3d, kLoads, out(kCm), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kVldaFill512, "vlda.fill.512 [$a, $b, $c]", kLda, "00 a ...101....0010111",
    kFifoLoad, kNone, kLoads, inout(kFifoPointer), inout(kLoadFifo, 'a'), inout(kFifoPosition, 'a'))
HEDDLE_FORM(kVldaPop512, "vlda.pop.512 $a, [$b, $c, $d]", kLda, "00 b ...000 aaaa 0010111",
    kFifoLoad, kNone, kLoads, out(kX), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop512PostModify, "vlda.pop.512 $a, [$b, $c, $d, $e]", kLda, "10 b eee 010 aaaa 0010111",
    kFifoLoad, kPostModify, kLoads, out(kX), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kM), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop512Walk2d, "vlda.pop.512.2d $a, [$b, $c, $d, $e]", kLda, "01 b eee 100 aaaa 0010111",
    kFifoLoad, kWalk2d, kLoads, out(kX), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kD), out(kDc, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop512Walk3d, "vlda.pop.512.3d $a, [$b, $c, $d, $e]", kLda, "11 b . ee 000 aaaa 0010111",
    kFifoLoad, kWalk3d, kLoads, out(kX), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kDLow), out(kDcLow, 'e'), in(kDHigh, 'e'), out(kDcHigh, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop544, "vlda.pop.544 $a, [$b, $c, $d]", kLda, "01 b ...000 aaaa 0010111",
    kUntabled, kNone, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop544PostModify, "vlda.pop.544 $a, [$b, $c, $d, $e]", kLda, "11 b eee 010 aaaa 0010111",
    kUntabled, kPostModify, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kM), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop544Walk2d, "vlda.pop.544.2d $a, [$b, $c, $d, $e]", kLda, "00 b eee 010 aaaa 0010111",
    kUntabled, kWalk2d, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kD), out(kDc, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop544Walk3d, "vlda.pop.544.3d $a, [$b, $c, $d, $e]", kLda, "10 b . ee 100 aaaa 0010111",
    kUntabled, kWalk3d, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kDLow), out(kDcLow, 'e'), in(kDHigh, 'e'), out(kDcHigh, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop576, "vlda.pop.576 $a, [$b, $c, $d]", kLda, "10 b ...000 aaaa 0010111",
    kFifoLoad, kNone, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop576PostModify, "vlda.pop.576 $a, [$b, $c, $d, $e]", kLda, "01 b eee 010 aaaa 0010111",
    kFifoLoad, kPostModify, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kM), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop576Walk2d, "vlda.pop.576.2d $a, [$b, $c, $d, $e]", kLda, "11 b eee 100 aaaa 0010111",
    kFifoLoad, kWalk2d, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kD), out(kDc, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop576Walk3d, "vlda.pop.576.3d $a, [$b, $c, $d, $e]", kLda, "00 b . ee 100 aaaa 0010111",
    kFifoLoad, kWalk3d, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kDLow), out(kDcLow, 'e'), in(kDHigh, 'e'), out(kDcHigh, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop640, "vlda.pop.640 $a, [$b, $c, $d]", kLda, "00 b ...110 aa ..0010111",
    kUntabled, kNone, kLoads, out(kQx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop640PostModify, "vlda.pop.640 $a, [$b, $c, $d, $e]", kLda, "01 b eee 001 aa ..0010111",
    kUntabled, kPostModify, kLoads, out(kQx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kM), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop640Walk2d, "vlda.pop.640.2d $a, [$b, $c, $d, $e]", kLda, "00 b eee 001 aa ..0010111",
    kUntabled, kWalk2d, kLoads, out(kQx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kD), out(kDc, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop640Walk3d, "vlda.pop.640.3d $a, [$b, $c, $d, $e]", kLda, "01 b . ee 110 aa ..0010111",
    kUntabled, kWalk3d, kLoads, out(kQx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kDLow), out(kDcLow, 'e'), in(kDHigh, 'e'), out(kDcHigh, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop704, "vlda.pop.704 $a, [$b, $c, $d]", kLda, "10 b ...110 aa ..0010111",
    kUntabled, kNone, kLoads, out(kQex), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop704PostModify, "vlda.pop.704 $a, [$b, $c, $d, $e]", kLda, "11 b eee 001 aa ..0010111",
    kUntabled, kPostModify, kLoads, out(kQex), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kM), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop704Walk2d, "vlda.pop.704.2d $a, [$b, $c, $d, $e]", kLda, "10 b eee 001 aa ..0010111",
    kUntabled, kWalk2d, kLoads, out(kQex), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kD), out(kDc, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaPop704Walk3d, "vlda.pop.704.3d $a, [$b, $c, $d, $e]", kLda, "11 b . ee 110 aa ..0010111",
    kUntabled, kWalk3d, kLoads, out(kQex), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kDLow), out(kDcLow, 'e'), in(kDHigh, 'e'), out(kDcHigh, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldaUps2xBmIndexedSign0, "vlda.ups.2x $a, $b, upssign0, [$c, $d]", kLda, "ccc ddd 000 aaaaa bb 0001",
    kUpshiftLoad, kIndexed, kLoads, out(kBm), in(kS), in(kP), in(kDj), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps2xBmOffsetSign0, "vlda.ups.2x $a, $b, upssign0, [$c, #$d]", kLda, "ccc dddd 01 aaaaa bb 0001",
    kUpshiftLoad, kOffset, kLoads, out(kBm), in(kS), in(kP), in(kSigned4Times32), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps2xBmPostModifySign0, "vlda.ups.2x $a, $b, upssign0, [$c], $d", kLda, "ccc ddd 010 aaaaa bb 0001",
    kUpshiftLoad, kPostModify, kLoads, out(kBm), in(kS), inout(kP), in(kM), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps2xBmPostIncrementSign0, "vlda.ups.2x $a, $b, upssign0, [$c], #$d", kLda, "ccc dddd 11 aaaaa bb 0001",
    kUpshiftLoad, kPostIncrement, kLoads, out(kBm), in(kS), inout(kP), in(kSigned4Times32), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps2xBmWalk2dSign0, "vlda.2d.ups.2x $a, $b, upssign0, [$c], $d", kLda, "ccc ddd 100 aaaaa bb 0001",
    kUpshiftLoad, kWalk2d, kLoads, out(kBm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps2xBmWalk3dSign0, "vlda.3d.ups.2x $a, $b, upssign0, [$c], $d", kLda, "ccc . dd 110 aaaaa bb 0001",
    kUpshiftLoad, kWalk3d, kLoads, out(kBm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps2xBmIndexedSign1, "vlda.ups.2x $a, $b, upssign1, [$c, $d]", kLda, "ccc ddd 000 aaaaa bb 1001",
    kUpshiftLoad, kIndexed, kLoads, out(kBm), in(kS), in(kP), in(kDj), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps2xBmOffsetSign1, "vlda.ups.2x $a, $b, upssign1, [$c, #$d]", kLda, "ccc dddd 01 aaaaa bb 1001",
    kUpshiftLoad, kOffset, kLoads, out(kBm), in(kS), in(kP), in(kSigned4Times32), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps2xBmPostModifySign1, "vlda.ups.2x $a, $b, upssign1, [$c], $d", kLda, "ccc ddd 010 aaaaa bb 1001",
    kUpshiftLoad, kPostModify, kLoads, out(kBm), in(kS), inout(kP), in(kM), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps2xBmPostIncrementSign1, "vlda.ups.2x $a, $b, upssign1, [$c], #$d", kLda, "ccc dddd 11 aaaaa bb 1001",
    kUpshiftLoad, kPostIncrement, kLoads, out(kBm), in(kS), inout(kP), in(kSigned4Times32), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps2xBmWalk2dSign1, "vlda.2d.ups.2x $a, $b, upssign1, [$c], $d", kLda, "ccc ddd 100 aaaaa bb 1001",
    kUpshiftLoad, kWalk2d, kLoads, out(kBm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps2xBmWalk3dSign1, "vlda.3d.ups.2x $a, $b, upssign1, [$c], $d", kLda, "ccc . dd 110 aaaaa bb 1001",
    kUpshiftLoad, kWalk3d, kLoads, out(kBm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps2xCmIndexedSign0, "vlda.ups.2x $a, $b, upssign0, [$c, $d]", kLda, "ccc ddd 000 aaaa bb 00110",
    kUpshiftLoad, kIndexed, kLoads, out(kCm), in(kS), in(kP), in(kDj), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps2xCmOffsetSign0, "vlda.ups.2x $a, $b, upssign0, [$c, #$d]", kLda, "ccc dddd 01 aaaa bb 00110",
    kUpshiftLoad, kOffset, kLoads, out(kCm), in(kS), in(kP), in(kSigned4Times64), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps2xCmPostModifySign0, "vlda.ups.2x $a, $b, upssign0, [$c], $d", kLda, "ccc ddd 010 aaaa bb 00110",
    kUpshiftLoad, kPostModify, kLoads, out(kCm), in(kS), inout(kP), in(kM), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps2xCmPostIncrementSign0, "vlda.ups.2x $a, $b, upssign0, [$c], #$d", kLda, "ccc dddd 11 aaaa bb 00110",
    kUpshiftLoad, kPostIncrement, kLoads, out(kCm), in(kS), inout(kP), in(kSigned4Times64), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps2xCmWalk2dSign0, "vlda.2d.ups.2x $a, $b, upssign0, [$c], $d", kLda, "ccc ddd 100 aaaa bb 00110",
    kUpshiftLoad, kWalk2d, kLoads, out(kCm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps2xCmWalk3dSign0, "vlda.3d.ups.2x $a, $b, upssign0, [$c], $d", kLda, "ccc . dd 110 aaaa bb 00110",
    kUpshiftLoad, kWalk3d, kLoads, out(kCm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps2xCmIndexedSign1, "vlda.ups.2x $a, $b, upssign1, [$c, $d]", kLda, "ccc ddd 000 aaaa bb 10110",
    kUpshiftLoad, kIndexed, kLoads, out(kCm), in(kS), in(kP), in(kDj), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps2xCmOffsetSign1, "vlda.ups.2x $a, $b, upssign1, [$c, #$d]", kLda, "ccc dddd 01 aaaa bb 10110",
    kUpshiftLoad, kOffset, kLoads, out(kCm), in(kS), in(kP), in(kSigned4Times64), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps2xCmPostModifySign1, "vlda.ups.2x $a, $b, upssign1, [$c], $d", kLda, "ccc ddd 010 aaaa bb 10110",
    kUpshiftLoad, kPostModify, kLoads, out(kCm), in(kS), inout(kP), in(kM), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps2xCmPostIncrementSign1, "vlda.ups.2x $a, $b, upssign1, [$c], #$d", kLda, "ccc dddd 11 aaaa bb 10110",
    kUpshiftLoad, kPostIncrement, kLoads, out(kCm), in(kS), inout(kP), in(kSigned4Times64), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps2xCmWalk2dSign1, "vlda.2d.ups.2x $a, $b, upssign1, [$c], $d", kLda, "ccc ddd 100 aaaa bb 10110",
    kUpshiftLoad, kWalk2d, kLoads, out(kCm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps2xCmWalk3dSign1, "vlda.3d.ups.2x $a, $b, upssign1, [$c], $d", kLda, "ccc . dd 110 aaaa bb 10110",
    kUpshiftLoad, kWalk3d, kLoads, out(kCm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps4xCmIndexedSign0, "vlda.ups.4x $a, $b, upssign0, [$c, $d]", kLda, "ccc ddd 000 aaaa bb 01010",
    kUpshiftLoad, kIndexed, kLoads, out(kCm), in(kS), in(kP), in(kDj), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps4xCmOffsetSign0, "vlda.ups.4x $a, $b, upssign0, [$c, #$d]", kLda, "ccc dddd 01 aaaa bb 01010",
    kUpshiftLoad, kOffset, kLoads, out(kCm), in(kS), in(kP), in(kSigned4Times32), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps4xCmPostModifySign0, "vlda.ups.4x $a, $b, upssign0, [$c], $d", kLda, "ccc ddd 010 aaaa bb 01010",
    kUpshiftLoad, kPostModify, kLoads, out(kCm), in(kS), inout(kP), in(kM), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps4xCmPostIncrementSign0, "vlda.ups.4x $a, $b, upssign0, [$c], #$d", kLda, "ccc dddd 11 aaaa bb 01010",
    kUpshiftLoad, kPostIncrement, kLoads, out(kCm), in(kS), inout(kP), in(kSigned4Times32), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps4xCmWalk2dSign0, "vlda.2d.ups.4x $a, $b, upssign0, [$c], $d", kLda, "ccc ddd 100 aaaa bb 01010",
    kUpshiftLoad, kWalk2d, kLoads, out(kCm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps4xCmWalk3dSign0, "vlda.3d.ups.4x $a, $b, upssign0, [$c], $d", kLda, "ccc . dd 110 aaaa bb 01010",
    kUpshiftLoad, kWalk3d, kLoads, out(kCm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps4xCmIndexedSign1, "vlda.ups.4x $a, $b, upssign1, [$c, $d]", kLda, "ccc ddd 000 aaaa bb 11010",
    kUpshiftLoad, kIndexed, kLoads, out(kCm), in(kS), in(kP), in(kDj), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps4xCmOffsetSign1, "vlda.ups.4x $a, $b, upssign1, [$c, #$d]", kLda, "ccc dddd 01 aaaa bb 11010",
    kUpshiftLoad, kOffset, kLoads, out(kCm), in(kS), in(kP), in(kSigned4Times32), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps4xCmPostModifySign1, "vlda.ups.4x $a, $b, upssign1, [$c], $d", kLda, "ccc ddd 010 aaaa bb 11010",
    kUpshiftLoad, kPostModify, kLoads, out(kCm), in(kS), inout(kP), in(kM), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps4xCmPostIncrementSign1, "vlda.ups.4x $a, $b, upssign1, [$c], #$d", kLda, "ccc dddd 11 aaaa bb 11010",
    kUpshiftLoad, kPostIncrement, kLoads, out(kCm), in(kS), inout(kP), in(kSigned4Times32), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps4xCmWalk2dSign1, "vlda.2d.ups.4x $a, $b, upssign1, [$c], $d", kLda, "ccc ddd 100 aaaa bb 11010",
    kUpshiftLoad, kWalk2d, kLoads, out(kCm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps4xCmWalk3dSign1, "vlda.3d.ups.4x $a, $b, upssign1, [$c], $d", kLda, "ccc . dd 110 aaaa bb 11010",
    kUpshiftLoad, kWalk3d, kLoads, out(kCm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps4xDmIndexedSign0, "vlda.ups.4x $a, $b, upssign0, [$c, $d]", kLda, "ccc ddd 000 aaa bb 011110",
    kUpshiftLoad, kIndexed, kLoads, out(kDm), in(kS), in(kP), in(kDj), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps4xDmOffsetSign0, "vlda.ups.4x $a, $b, upssign0, [$c, #$d]", kLda, "ccc dddd 01 aaa bb 011110",
    kUpshiftLoad, kOffset, kLoads, out(kDm), in(kS), in(kP), in(kSigned4Times64), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps4xDmPostModifySign0, "vlda.ups.4x $a, $b, upssign0, [$c], $d", kLda, "ccc ddd 010 aaa bb 011110",
    kUpshiftLoad, kPostModify, kLoads, out(kDm), in(kS), inout(kP), in(kM), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps4xDmPostIncrementSign0, "vlda.ups.4x $a, $b, upssign0, [$c], #$d", kLda, "ccc dddd 11 aaa bb 011110",
    kUpshiftLoad, kPostIncrement, kLoads, out(kDm), in(kS), inout(kP), in(kSigned4Times64), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps4xDmWalk2dSign0, "vlda.2d.ups.4x $a, $b, upssign0, [$c], $d", kLda, "ccc ddd 100 aaa bb 011110",
    kUpshiftLoad, kWalk2d, kLoads, out(kDm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps4xDmWalk3dSign0, "vlda.3d.ups.4x $a, $b, upssign0, [$c], $d", kLda, "ccc . dd 110 aaa bb 011110",
    kUpshiftLoad, kWalk3d, kLoads, out(kDm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVldaUps4xDmIndexedSign1, "vlda.ups.4x $a, $b, upssign1, [$c, $d]", kLda, "ccc ddd 000 aaa bb 111110",
    kUpshiftLoad, kIndexed, kLoads, out(kDm), in(kS), in(kP), in(kDj), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps4xDmOffsetSign1, "vlda.ups.4x $a, $b, upssign1, [$c, #$d]", kLda, "ccc dddd 01 aaa bb 111110",
    kUpshiftLoad, kOffset, kLoads, out(kDm), in(kS), in(kP), in(kSigned4Times64), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps4xDmPostModifySign1, "vlda.ups.4x $a, $b, upssign1, [$c], $d", kLda, "ccc ddd 010 aaa bb 111110",
    kUpshiftLoad, kPostModify, kLoads, out(kDm), in(kS), inout(kP), in(kM), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps4xDmPostIncrementSign1, "vlda.ups.4x $a, $b, upssign1, [$c], #$d", kLda, "ccc dddd 11 aaa bb 111110",
    kUpshiftLoad, kPostIncrement, kLoads, out(kDm), in(kS), inout(kP), in(kSigned4Times64), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps4xDmWalk2dSign1, "vlda.2d.ups.4x $a, $b, upssign1, [$c], $d", kLda, "ccc ddd 100 aaa bb 111110",
    kUpshiftLoad, kWalk2d, kLoads, out(kDm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVldaUps4xDmWalk3dSign1, "vlda.3d.ups.4x $a, $b, upssign1, [$c], $d", kLda, "ccc . dd 110 aaa bb 111110",
    kUpshiftLoad, kWalk3d, kLoads, out(kDm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))

HEDDLE_FORM(kVldbWIndexed, "vldb $a, [$b, $c]", kLdb, "bbb ccc 000 aaaaa 001",
    kLoadB, kIndexed, kLoads, out(kW), in(kP), in(kDj))
HEDDLE_FORM(kVldbWOffset, "vldb $a, [$b, #$c]", kLdb, "bbb cccc 01 aaaaa 001",
    kLoadB, kOffset, kLoads, out(kW), in(kP), in(kSigned4Times32))
HEDDLE_FORM(kVldbWPostModify, "vldb $a, [$b], $c", kLdb, "bbb ccc 010 aaaaa 001",
    kLoadB, kPostModify, kLoads, out(kW), inout(kP), in(kM))
HEDDLE_FORM(kVldbWPostIncrement, "vldb $a, [$b], #$c", kLdb, "bbb cccc 11 aaaaa 001",
    kLoadB, kPostIncrement, kLoads, out(kW), inout(kP), in(kSigned4Times32))
HEDDLE_FORM(kVldbWWalk2d, "vldb.2d $a, [$b], $c", kLdb, "bbb ccc 100 aaaaa 001",
    kLoadB, kWalk2d, kLoads, out(kW), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kVldbWWalk3d, "vldb.3d $a, [$b], $c", kLdb, "bbb . cc 110 aaaaa 001",
    kLoadB, kWalk3d, kLoads, out(kW), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kVldbXIndexed, "vldb $a, [$b, $c]", kLdb, "bbb ccc 000 aaaa 1101",
    kLoadB, kIndexed, kLoads, out(kX), in(kP), in(kDj))
HEDDLE_FORM(kVldbXOffset, "vldb $a, [$b, #$c]", kLdb, "bbb cccc 01 aaaa 1101",
    kLoadB, kOffset, kLoads, out(kX), in(kP), in(kSigned4Times64))
HEDDLE_FORM(kVldbXPostModify, "vldb $a, [$b], $c", kLdb, "bbb ccc 010 aaaa 1101",
    kLoadB, kPostModify, kLoads, out(kX), inout(kP), in(kM))
HEDDLE_FORM(kVldbXPostIncrement, "vldb $a, [$b], #$c", kLdb, "bbb cccc 11 aaaa 1101",
    kLoadB, kPostIncrement, kLoads, out(kX), inout(kP), in(kSigned4Times64))
HEDDLE_FORM(kVldbXWalk2d, "vldb.2d $a, [$b], $c", kLdb, "bbb ccc 100 aaaa 1101",
    kLoadB, kWalk2d, kLoads, out(kX), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kVldbXWalk3d, "vldb.3d $a, [$b], $c", kLdb, "bbb . cc 110 aaaa 1101",
    kLoadB, kWalk3d, kLoads, out(kX), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kVldb128Indexed, "vldb.128 $a, [$b, $c]", kLdb, "bbb ccc 000 aaaaa 000",
    kLoadB, kIndexed, kLoads, out(kW), in(kP), in(kDj))
HEDDLE_FORM(kVldb128Offset, "vldb.128 $a, [$b, #$c]", kLdb, "bbb cccc 01 aaaaa 000",
    kLoadB, kOffset, kLoads, out(kW), in(kP), in(kSigned4Times16))
HEDDLE_FORM(kVldb128PostModify, "vldb.128 $a, [$b], $c", kLdb, "bbb ccc 010 aaaaa 000",
    kLoadB, kPostModify, kLoads, out(kW), inout(kP), in(kM))
HEDDLE_FORM(kVldb128PostIncrement, "vldb.128 $a, [$b], #$c", kLdb, "bbb cccc 11 aaaaa 000",
    kLoadB, kPostIncrement, kLoads, out(kW), inout(kP), in(kSigned4Times16))
HEDDLE_FORM(kVldb128Walk2d, "vldb.2d.128 $a, [$b], $c", kLdb, "bbb ccc 100 aaaaa 000",
    kLoadB, kWalk2d, kLoads, out(kW), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kVldb128Walk3d, "vldb.3d.128 $a, [$b], $c", kLdb, "bbb . cc 110 aaaaa 000",
    kLoadB, kWalk3d, kLoads, out(kW), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kVldb4x16Hi, "vldb.4x16.hi $a, $b", kLdb, "bbbbb 1001 aaaaa 100",
    kTableLoad, kNone, kLoads, out(kW), in(kW))
HEDDLE_FORM(kVldb4x16Lo, "vldb.4x16.lo $a, $b", kLdb, "bbbbb 0001 aaaaa 100",
    kTableLoad, kNone, kLoads, out(kW), in(kW))
HEDDLE_FORM(kVldb4x32Hi, "vldb.4x32.hi $a, $b", kLdb, "bbbbb 1011 aaaaa 100",
    kTableLoad, kNone, kLoads, out(kW), in(kW))
HEDDLE_FORM(kVldb4x32Lo, "vldb.4x32.lo $a, $b", kLdb, "bbbbb 0011 aaaaa 100",
    kTableLoad, kNone, kLoads, out(kW), in(kW))
HEDDLE_FORM(kVldb4x64Hi, "vldb.4x64.hi $a, $b", kLdb, "bbbbb 1101 aaaaa 100",
    kTableLoad, kNone, kLoads, out(kW), in(kW))
HEDDLE_FORM(kVldb4x64Lo, "vldb.4x64.lo $a, $b", kLdb, "bbbbb 0101 aaaaa 100",
    kTableLoad, kNone, kLoads, out(kW), in(kW))
HEDDLE_FORM(kVldbFill512, "vldb.fill.512 [$a, $b, $c]", kLdb, "10 a ...101....0101",
    kFifoLoad, kNone, kLoads, inout(kFifoPointer), inout(kLoadFifo, 'a'), inout(kFifoPosition, 'a'))
HEDDLE_FORM(kVldbFillx512, "vldb.fillx.512 [$a, $b, $c]", kLdb, "01 a ...101....0101",
    kUntabled, kNone, kLoads, inout(kFifoPointer), inout(kLoadFifo, 'a'), inout(kFifoPosition, 'a'), in(kR0 + 30), inout(kLfe))
HEDDLE_FORM(kVldbPop512, "vldb.pop.512 $a, [$b, $c, $d]", kLdb, "00 b ...000 aaaa 0101",
    kFifoLoad, kNone, kLoads, out(kX), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop512PostModify, "vldb.pop.512 $a, [$b, $c, $d, $e]", kLdb, "01 b eee 010 aaaa 0101",
    kFifoLoad, kPostModify, kLoads, out(kX), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kM), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop512Walk2d, "vldb.pop.512.2d $a, [$b, $c, $d, $e]", kLdb, "11 b eee 100 aaaa 0101",
    kFifoLoad, kWalk2d, kLoads, out(kX), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kD), out(kDc, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop512Walk3d, "vldb.pop.512.3d $a, [$b, $c, $d, $e]", kLdb, "00 b . ee 100 aaaa 0101",
    kFifoLoad, kWalk3d, kLoads, out(kX), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kDLow), out(kDcLow, 'e'), in(kDHigh, 'e'), out(kDcHigh, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop544, "vldb.pop.544 $a, [$b, $c, $d]", kLdb, "11 b ...000 aaaa 0101",
    kUntabled, kNone, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop544PostModify, "vldb.pop.544 $a, [$b, $c, $d, $e]", kLdb, "00 b eee 110 aaaa 0101",
    kUntabled, kPostModify, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kM), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop544Walk2d, "vldb.pop.544.2d $a, [$b, $c, $d, $e]", kLdb, "10 b eee 010 aaaa 0101",
    kUntabled, kWalk2d, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kD), out(kDc, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop544Walk3d, "vldb.pop.544.3d $a, [$b, $c, $d, $e]", kLdb, "01 b . ee 100 aaaa 0101",
    kUntabled, kWalk3d, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kDLow), out(kDcLow, 'e'), in(kDHigh, 'e'), out(kDcHigh, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop576, "vldb.pop.576 $a, [$b, $c, $d]", kLdb, "01 b ...000 aaaa 0101",
    kFifoLoad, kNone, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop576PostModify, "vldb.pop.576 $a, [$b, $c, $d, $e]", kLdb, "11 b eee 010 aaaa 0101",
    kFifoLoad, kPostModify, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kM), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop576Walk2d, "vldb.pop.576.2d $a, [$b, $c, $d, $e]", kLdb, "00 b eee 010 aaaa 0101",
    kFifoLoad, kWalk2d, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kD), out(kDc, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop576Walk3d, "vldb.pop.576.3d $a, [$b, $c, $d, $e]", kLdb, "10 b . ee 100 aaaa 0101",
    kFifoLoad, kWalk3d, kLoads, out(kEx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kDLow), out(kDcLow, 'e'), in(kDHigh, 'e'), out(kDcHigh, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop640, "vldb.pop.640 $a, [$b, $c, $d]", kLdb, "10 b ...110 aa ..0101",
    kUntabled, kNone, kLoads, out(kQx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop640PostModify, "vldb.pop.640 $a, [$b, $c, $d, $e]", kLdb, "11 b eee 001 aa ..0101",
    kUntabled, kPostModify, kLoads, out(kQx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kM), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop640Walk2d, "vldb.pop.640.2d $a, [$b, $c, $d, $e]", kLdb, "10 b eee 001 aa ..0101",
    kUntabled, kWalk2d, kLoads, out(kQx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kD), out(kDc, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop640Walk3d, "vldb.pop.640.3d $a, [$b, $c, $d, $e]", kLdb, "11 b . ee 110 aa ..0101",
    kUntabled, kWalk3d, kLoads, out(kQx), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kDLow), out(kDcLow, 'e'), in(kDHigh, 'e'), out(kDcHigh, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop704, "vldb.pop.704 $a, [$b, $c, $d]", kLdb, "01 b ...110 aa ..0101",
    kUntabled, kNone, kLoads, out(kQex), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop704PostModify, "vldb.pop.704 $a, [$b, $c, $d, $e]", kLdb, "00 b eee 101 aa ..0101",
    kUntabled, kPostModify, kLoads, out(kQex), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kM), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop704Walk2d, "vldb.pop.704.2d $a, [$b, $c, $d, $e]", kLdb, "01 b eee 001 aa ..0101",
    kUntabled, kWalk2d, kLoads, out(kQex), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kD), out(kDc, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPop704Walk3d, "vldb.pop.704.3d $a, [$b, $c, $d, $e]", kLdb, "00 b . ee 001 aa ..0101",
    kUntabled, kWalk3d, kLoads, out(kQex), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kDLow), out(kDcLow, 'e'), in(kDHigh, 'e'), out(kDcHigh, 'e'), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbPopx512, "vldb.popx.512 $a, [$b, $c, $d]", kLdb, "10 b ...000 aaaa 0101",
    kUntabled, kNone, kLoads, out(kX), inout(kFifoPointer), inout(kLoadFifo, 'b'), inout(kFifoPosition, 'b'), in(kR0 + 30), inout(kLfe), out(kSrFifoUnderflow))
HEDDLE_FORM(kVldbUnpackXIndexedSign0, "vldb.unpack $a, unpacksign0, [$b, $c]", kLdb, "bbb ccc 000 aaaa 0010",
    kLoadB, kIndexed, kLoads, out(kX), in(kP), in(kDj), in(kCrUnpackSize), in(kUnpackSign0))
HEDDLE_FORM(kVldbUnpackXOffsetSign0, "vldb.unpack $a, unpacksign0, [$b, #$c]", kLdb, "bbb cccc 01 aaaa 0010",
    kLoadB, kOffset, kLoads, out(kX), in(kP), in(kSigned4Times32), in(kCrUnpackSize), in(kUnpackSign0))
HEDDLE_FORM(kVldbUnpackXPostModifySign0, "vldb.unpack $a, unpacksign0, [$b], $c", kLdb, "bbb ccc 010 aaaa 0010",
    kLoadB, kPostModify, kLoads, out(kX), inout(kP), in(kM), in(kCrUnpackSize), in(kUnpackSign0))
HEDDLE_FORM(kVldbUnpackXPostIncrementSign0, "vldb.unpack $a, unpacksign0, [$b], #$c", kLdb, "bbb cccc 11 aaaa 0010",
    kLoadB, kPostIncrement, kLoads, out(kX), inout(kP), in(kSigned4Times32), in(kCrUnpackSize), in(kUnpackSign0))
HEDDLE_FORM(kVldbUnpackXWalk2dSign0, "vldb.2d.unpack $a, unpacksign0, [$b], $c", kLdb, "bbb ccc 100 aaaa 0010",
    kLoadB, kWalk2d, kLoads, out(kX), inout(kP), in(kD), out(kDc, 'c'), in(kCrUnpackSize), in(kUnpackSign0))
HEDDLE_FORM(kVldbUnpackXWalk3dSign0, "vldb.3d.unpack $a, unpacksign0, [$b], $c", kLdb, "bbb . cc 110 aaaa 0010",
    kLoadB, kWalk3d, kLoads, out(kX), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'), in(kCrUnpackSize), in(kUnpackSign0))
HEDDLE_FORM(kVldbUnpackXIndexedSign1, "vldb.unpack $a, unpacksign1, [$b, $c]", kLdb, "bbb ccc 000 aaaa 1010",
    kLoadB, kIndexed, kLoads, out(kX), in(kP), in(kDj), in(kCrUnpackSize), in(kUnpackSign0 + 1))
HEDDLE_FORM(kVldbUnpackXOffsetSign1, "vldb.unpack $a, unpacksign1, [$b, #$c]", kLdb, "bbb cccc 01 aaaa 1010",
    kLoadB, kOffset, kLoads, out(kX), in(kP), in(kSigned4Times32), in(kCrUnpackSize), in(kUnpackSign0 + 1))
HEDDLE_FORM(kVldbUnpackXPostModifySign1, "vldb.unpack $a, unpacksign1, [$b], $c", kLdb, "bbb ccc 010 aaaa 1010",
    kLoadB, kPostModify, kLoads, out(kX), inout(kP), in(kM), in(kCrUnpackSize), in(kUnpackSign0 + 1))
HEDDLE_FORM(kVldbUnpackXPostIncrementSign1, "vldb.unpack $a, unpacksign1, [$b], #$c", kLdb, "bbb cccc 11 aaaa 1010",
    kLoadB, kPostIncrement, kLoads, out(kX), inout(kP), in(kSigned4Times32), in(kCrUnpackSize), in(kUnpackSign0 + 1))
HEDDLE_FORM(kVldbUnpackXWalk2dSign1, "vldb.2d.unpack $a, unpacksign1, [$b], $c", kLdb, "bbb ccc 100 aaaa 1010",
    kLoadB, kWalk2d, kLoads, out(kX), inout(kP), in(kD), out(kDc, 'c'), in(kCrUnpackSize), in(kUnpackSign0 + 1))
HEDDLE_FORM(kVldbUnpackXWalk3dSign1, "vldb.3d.unpack $a, unpacksign1, [$b], $c", kLdb, "bbb . cc 110 aaaa 1010",
    kLoadB, kWalk3d, kLoads, out(kX), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'), in(kCrUnpackSize), in(kUnpackSign0 + 1))
HEDDLE_FORM(kVldbUnpackYIndexedSign0, "vldb.unpack $a, unpacksign0, [$b, $c]", kLdb, "bbb ccc 000 aaa .0011",
    kLoadB, kIndexed, kLoads, out(kY), in(kP), in(kDj), in(kCrUnpackSize), in(kUnpackSign0))
HEDDLE_FORM(kVldbUnpackYOffsetSign0, "vldb.unpack $a, unpacksign0, [$b, #$c]", kLdb, "bbb cccc 01 aaa .0011",
    kLoadB, kOffset, kLoads, out(kY), in(kP), in(kSigned4Times64), in(kCrUnpackSize), in(kUnpackSign0))
HEDDLE_FORM(kVldbUnpackYPostModifySign0, "vldb.unpack $a, unpacksign0, [$b], $c", kLdb, "bbb ccc 010 aaa .0011",
    kLoadB, kPostModify, kLoads, out(kY), inout(kP), in(kM), in(kCrUnpackSize), in(kUnpackSign0))
HEDDLE_FORM(kVldbUnpackYPostIncrementSign0, "vldb.unpack $a, unpacksign0, [$b], #$c", kLdb, "bbb cccc 11 aaa .0011",
    kLoadB, kPostIncrement, kLoads, out(kY), inout(kP), in(kSigned4Times64), in(kCrUnpackSize), in(kUnpackSign0))
HEDDLE_FORM(kVldbUnpackYWalk2dSign0, "vldb.2d.unpack $a, unpacksign0, [$b], $c", kLdb, "bbb ccc 100 aaa .0011",
    kLoadB, kWalk2d, kLoads, out(kY), inout(kP), in(kD), out(kDc, 'c'), in(kCrUnpackSize), in(kUnpackSign0))
HEDDLE_FORM(kVldbUnpackYWalk3dSign0, "vldb.3d.unpack $a, unpacksign0, [$b], $c", kLdb, "bbb . cc 110 aaa .0011",
    kLoadB, kWalk3d, kLoads, out(kY), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'), in(kCrUnpackSize), in(kUnpackSign0))
HEDDLE_FORM(kVldbUnpackYIndexedSign1, "vldb.unpack $a, unpacksign1, [$b, $c]", kLdb, "bbb ccc 000 aaa .1011",
    kLoadB, kIndexed, kLoads, out(kY), in(kP), in(kDj), in(kCrUnpackSize), in(kUnpackSign0 + 1))
HEDDLE_FORM(kVldbUnpackYOffsetSign1, "vldb.unpack $a, unpacksign1, [$b, #$c]", kLdb, "bbb cccc 01 aaa .1011",
    kLoadB, kOffset, kLoads, out(kY), in(kP), in(kSigned4Times64), in(kCrUnpackSize), in(kUnpackSign0 + 1))
HEDDLE_FORM(kVldbUnpackYPostModifySign1, "vldb.unpack $a, unpacksign1, [$b], $c", kLdb, "bbb ccc 010 aaa .1011",
    kLoadB, kPostModify, kLoads, out(kY), inout(kP), in(kM), in(kCrUnpackSize), in(kUnpackSign0 + 1))
HEDDLE_FORM(kVldbUnpackYPostIncrementSign1, "vldb.unpack $a, unpacksign1, [$b], #$c", kLdb, "bbb cccc 11 aaa .1011",
    kLoadB, kPostIncrement, kLoads, out(kY), inout(kP), in(kSigned4Times64), in(kCrUnpackSize), in(kUnpackSign0 + 1))
HEDDLE_FORM(kVldbUnpackYWalk2dSign1, "vldb.2d.unpack $a, unpacksign1, [$b], $c", kLdb, "bbb ccc 100 aaa .1011",
    kLoadB, kWalk2d, kLoads, out(kY), inout(kP), in(kD), out(kDc, 'c'), in(kCrUnpackSize), in(kUnpackSign0 + 1))
HEDDLE_FORM(kVldbUnpackYWalk3dSign1, "vldb.3d.unpack $a, unpacksign1, [$b], $c", kLdb, "bbb . cc 110 aaa .1011",
    kLoadB, kWalk3d, kLoads, out(kY), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'), in(kCrUnpackSize), in(kUnpackSign0 + 1))

HEDDLE_FORM(kVlt16Sign0, "vlt.16 $a, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 0001010011",
    kVectorMove, kNone, 0, out(kRHigh), in(kX), in(kX), in(kVaddSign0))
HEDDLE_FORM(kVlt16Sign1, "vlt.16 $a, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 0101010011",
    kVectorMove, kNone, 0, out(kRHigh), in(kX), in(kX), in(kVaddSign0 + 1))
HEDDLE_FORM(kVlt32Sign0, "vlt.32 $a, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 0010010011",
    kVectorMove, kNone, 0, out(kRHigh), in(kX), in(kX), in(kVaddSign0))
HEDDLE_FORM(kVlt32Sign1, "vlt.32 $a, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 0110010011",
    kVectorMove, kNone, 0, out(kRHigh), in(kX), in(kX), in(kVaddSign0 + 1))
HEDDLE_FORM(kVlt8Sign0, "vlt.8 $a, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 0000010011",
    kVectorMove, kNone, 0, out(kPair), in(kX), in(kX), in(kVaddSign0))
HEDDLE_FORM(kVlt8Sign1, "vlt.8 $a, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 0100010011",
    kVectorMove, kNone, 0, out(kPair), in(kX), in(kX), in(kVaddSign0 + 1))
HEDDLE_FORM(kVltBf16, "vlt.bf16 $a, $b, $c", kMv, "aaaa bbbb cccc 0001100111",
    kVectorMove, kNone, 0, out(kRHigh), in(kX), in(kX))

HEDDLE_FORM(kVmacXQx, "vmac $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc dd ..10001.0",
    kUntabled, kNone, 0, out(kDm), in(kDm), in(kX), in(kQx), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVmacXQy, "vmac $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc d ..101001.0",
    kUntabled, kNone, 0, out(kDm), in(kDm), in(kX), in(kQy), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVmacXX, "vmac $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc dddd 00001.0",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kX), in(kX), in(kR))
HEDDLE_FORM(kVmacXY, "vmac $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc ddd 001001.0",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kX), in(kY), in(kR))
HEDDLE_FORM(kVmacYQx, "vmac $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 1 dd ..11001.0",
    kUntabled, kNone, 0, out(kDm), in(kDm), in(kY), in(kQx), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVmacYQy, "vmac $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 0 d ..110101.0",
    kUntabled, kNone, 0, out(kDm), in(kDm), in(kY), in(kQy), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVmacYX, "vmac $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 0 dddd 11001.0",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kY), in(kX), in(kR))
HEDDLE_FORM(kVmacYY, "vmac $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 0 ddd 010101.0",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kY), in(kY), in(kR))
HEDDLE_FORM(kVmacFExEx, "vmac.f $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc dddd 01001.1",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kEx), in(kEx), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVmacFExEy, "vmac.f $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc ddd .00101.1",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kEx), in(kEy), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVmacFExQey, "vmac.f $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc d ...10101.1",
    kUntabled, kNone, 0, out(kDm), in(kDm), in(kEx), in(kQey), in(kR), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask))
HEDDLE_FORM(kVmacFEyQex, "vmac.f $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc . dd ..11001.1",
    kUntabled, kNone, 0, out(kDm), in(kDm), in(kEy), in(kQex), in(kR), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask))
HEDDLE_FORM(kVmacFXX, "vmac.f $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc dddd 00001.1",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kX), in(kX), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVmacFYY, "vmac.f $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc . ddd .10001.1",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kY), in(kY), in(kR), out(kSrFpFlags), in(kCrFpMask))

HEDDLE_FORM(kVmaxLt16Sign0, "vmax_lt.16 $a, r16, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 0110000010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0))
HEDDLE_FORM(kVmaxLt16Sign1, "vmax_lt.16 $a, r16, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 0110010010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0 + 1))
HEDDLE_FORM(kVmaxLt32Sign0, "vmax_lt.32 $a, r16, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 0010000010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0))
HEDDLE_FORM(kVmaxLt32Sign1, "vmax_lt.32 $a, r16, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 0010010010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0 + 1))
HEDDLE_FORM(kVmaxLt8Sign0, "vmax_lt.8 $a, r17:r16, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 1010000010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kPair0 + 8), in(kVaddSign0))
HEDDLE_FORM(kVmaxLt8Sign1, "vmax_lt.8 $a, r17:r16, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 1010010010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kPair0 + 8), in(kVaddSign0 + 1))
HEDDLE_FORM(kVmaxLtBf16, "vmax_lt.bf16 $a, r16, $b, $c", kMv, "aaaa bbbb cccc 1101100111",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16))

HEDDLE_FORM(kVmaxdiffLt16Sign0, "vmaxdiff_lt.16 $a, r16, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 0100000010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0))
HEDDLE_FORM(kVmaxdiffLt16Sign1, "vmaxdiff_lt.16 $a, r16, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 0100010010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0 + 1))
HEDDLE_FORM(kVmaxdiffLt32Sign0, "vmaxdiff_lt.32 $a, r16, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 0000000010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0))
HEDDLE_FORM(kVmaxdiffLt32Sign1, "vmaxdiff_lt.32 $a, r16, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 0000010010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0 + 1))
HEDDLE_FORM(kVmaxdiffLt8Sign0, "vmaxdiff_lt.8 $a, r17:r16, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 1000000010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kPair0 + 8), in(kVaddSign0))
HEDDLE_FORM(kVmaxdiffLt8Sign1, "vmaxdiff_lt.8 $a, r17:r16, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 1000010010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kPair0 + 8), in(kVaddSign0 + 1))

HEDDLE_FORM(kVminGe16Sign0, "vmin_ge.16 $a, r16, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 0101100010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0))
HEDDLE_FORM(kVminGe16Sign1, "vmin_ge.16 $a, r16, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 0101110010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0 + 1))
HEDDLE_FORM(kVminGe32Sign0, "vmin_ge.32 $a, r16, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 0001100010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0))
HEDDLE_FORM(kVminGe32Sign1, "vmin_ge.32 $a, r16, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 0001110010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0 + 1))
HEDDLE_FORM(kVminGe8Sign0, "vmin_ge.8 $a, r17:r16, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 1001100010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kPair0 + 8), in(kVaddSign0))
HEDDLE_FORM(kVminGe8Sign1, "vmin_ge.8 $a, r17:r16, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 1001110010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kPair0 + 8), in(kVaddSign0 + 1))
HEDDLE_FORM(kVminGeBf16, "vmin_ge.bf16 $a, r16, $b, $c", kMv, "aaaa bbbb cccc 0101100111",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16))

HEDDLE_FORM(kVmovBmCascade, "vmov $a, scd", kLda, "......000 aaaaa 111011",
    kUntabled, kNone, kSideEffect, out(kBm), in(kCrScdEnable))
HEDDLE_FORM(kVmovBmToCascade, "vmov mcd, $a", kSt, "...110... aaaaa ..0100",
    kUntabled, kNone, kSideEffect, in(kBm), in(kCrMcdEnable))
HEDDLE_FORM(kVmovCascadeAt, "vmov $a, scd, r31", kLda, "......001 aaa ..111011",
    kUntabled, kNone, kSideEffect, out(kDm), in(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVmovCascadeStep, "vmov $a, scd, r31++", kLda, "......101 aaa ..111011",
    kUntabled, kNone, kSideEffect, out(kDm), inout(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVmovCmCm, "vmov $a, $b", kMv, "aaaa .. bbbb 010001010111",
    kVectorMove, kNone, 0, out(kCm), in(kCm))
HEDDLE_FORM(kVmovExEx, "vmov $a, $b", kMv, "aaaa .. bbbb ..1011100111",
    kVectorMove, kNone, 0, out(kEx), in(kEx))
HEDDLE_FORM(kVmovQQ, "vmov $a, $b", kMv, "00 aa .100 bb .10111100111",
    kVectorMove, kNone, 0, out(kQ), in(kQ))
HEDDLE_FORM(kVmovQW, "vmov $a, $b", kMv, "00 aa .1 bbbbb 01100010111",
    kVectorMove, kNone, 0, out(kQ), in(kW))
HEDDLE_FORM(kVmovQexQex, "vmov $a, $b", kMv, "00 aa ..00 bb ..0000010111",
    kVectorMove, kNone, 0, out(kQex), in(kQex))
HEDDLE_FORM(kVmovQxQx, "vmov $a, $b", kMv, "00 aa ..00 bb ..1000010111",
    kVectorMove, kNone, 0, out(kQx), in(kQx))
HEDDLE_FORM(kVmovVector512Vector512, "vmov $a, $b", kMv, "aaaaaa bbbbbb 0010010111",
    kVectorMove, kNone, 0, out(kVector512), in(kVector512))
HEDDLE_FORM(kVmovWQ, "vmov $a, $b", kMv, "aaaaa 000 bb .11111100111",
    kVectorMove, kNone, 0, out(kW), in(kQ))
HEDDLE_FORM(kVmovWW, "vmov $a, $b", kMv, "aaaaa 0 bbbbb 00100010111",
    kVectorMove, kNone, 0, out(kW), in(kW))
HEDDLE_FORM(kVmovXCascade, "vmov $a, scd", kLda, "......100 aaaa .111011",
    kUntabled, kNone, kSideEffect, out(kX), in(kCrScdEnable))
HEDDLE_FORM(kVmovXToCascade, "vmov mcd, $a", kSt, "...111... aaaa ...0100",
    kUntabled, kNone, kSideEffect, in(kX), in(kCrMcdEnable))
HEDDLE_FORM(kVmov0CmCascade, "vmov.0 $a, scd", kLda, "......010 aaaa 0111011",
    kUntabled, kNone, kSideEffect, out(kCm), in(kCrScdEnable))
HEDDLE_FORM(kVmov0DmCascade, "vmov.0 $a, scd", kLda, "......110 aaa 00111011",
    kUntabled, kNone, kSideEffect, out(kDm), in(kCrScdEnable))
HEDDLE_FORM(kVmov1CmCascade, "vmov.1 $a, scd", kLda, "......010 aaaa 1111011",
    kUntabled, kNone, kSideEffect, out(kCm), in(kCrScdEnable))
HEDDLE_FORM(kVmov1DmCascade, "vmov.1 $a, scd", kLda, "......110 aaa 01111011",
    kUntabled, kNone, kSideEffect, out(kDm), in(kCrScdEnable))
HEDDLE_FORM(kVmov2Cascade, "vmov.2 $a, scd", kLda, "......110 aaa 10111011",
    kUntabled, kNone, kSideEffect, out(kDm), in(kCrScdEnable))
HEDDLE_FORM(kVmov3Cascade, "vmov.3 $a, scd", kLda, "......110 aaa 11111011",
    kUntabled, kNone, kSideEffect, out(kDm), in(kCrScdEnable))
HEDDLE_FORM(kVmovD, "vmov.d $a, $b", kVec, "..... aaa bbb .......011101.0",
    kAccumulate, kNone, 0, out(kDm), in(kDm))

HEDDLE_FORM(kVmscXQx, "vmsc $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc dd ..10011.0",
    kUntabled, kNone, 0, out(kDm), in(kDm), in(kX), in(kQx), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVmscXQy, "vmsc $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc d ..101011.0",
    kUntabled, kNone, 0, out(kDm), in(kDm), in(kX), in(kQy), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVmscXX, "vmsc $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc dddd 00011.0",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kX), in(kX), in(kR))
HEDDLE_FORM(kVmscXY, "vmsc $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc ddd 001011.0",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kX), in(kY), in(kR))
HEDDLE_FORM(kVmscYQx, "vmsc $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 1 dd ..11011.0",
    kUntabled, kNone, 0, out(kDm), in(kDm), in(kY), in(kQx), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVmscYQy, "vmsc $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 0 d ..110111.0",
    kUntabled, kNone, 0, out(kDm), in(kDm), in(kY), in(kQy), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVmscYX, "vmsc $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 0 dddd 11011.0",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kY), in(kX), in(kR))
HEDDLE_FORM(kVmscYY, "vmsc $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc 0 ddd 010111.0",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kY), in(kY), in(kR))
HEDDLE_FORM(kVmscFExEx, "vmsc.f $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc dddd 01011.1",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kEx), in(kEx), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVmscFExEy, "vmsc.f $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc ddd .00111.1",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kEx), in(kEy), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVmscFExQey, "vmsc.f $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc d ...10111.1",
    kUntabled, kNone, 0, out(kDm), in(kDm), in(kEx), in(kQey), in(kR), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask))
HEDDLE_FORM(kVmscFEyQex, "vmsc.f $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc . dd ..11011.1",
    kUntabled, kNone, 0, out(kDm), in(kDm), in(kEy), in(kQex), in(kR), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask))
HEDDLE_FORM(kVmscFXX, "vmsc.f $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb cccc dddd 00011.1",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kX), in(kX), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVmscFYY, "vmsc.f $a, $b, $c, $d, $e", kVec, "eeeee aaa bbb ccc . ddd .10011.1",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kY), in(kY), in(kR), out(kSrFpFlags), in(kCrFpMask))

HEDDLE_FORM(kVmulXQx, "vmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb cc ..10001.0",
    kUntabled, kNone, 0, out(kDm), in(kX), in(kQx), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVmulXQy, "vmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb c ..101001.0",
    kUntabled, kNone, 0, out(kDm), in(kX), in(kQy), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVmulXX, "vmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb cccc 00001.0",
    kAccumulate, kNone, 0, out(kDm), in(kX), in(kX), in(kR))
HEDDLE_FORM(kVmulXY, "vmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb ccc 001001.0",
    kAccumulate, kNone, 0, out(kDm), in(kX), in(kY), in(kR))
HEDDLE_FORM(kVmulYQx, "vmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbb 1 cc ..11001.0",
    kUntabled, kNone, 0, out(kDm), in(kY), in(kQx), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVmulYQy, "vmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbb 0 c ..110101.0",
    kUntabled, kNone, 0, out(kDm), in(kY), in(kQy), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVmulYX, "vmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbb 0 cccc 11001.0",
    kAccumulate, kNone, 0, out(kDm), in(kY), in(kX), in(kR))
HEDDLE_FORM(kVmulYY, "vmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbb 0 ccc 010101.0",
    kAccumulate, kNone, 0, out(kDm), in(kY), in(kY), in(kR))
HEDDLE_FORM(kVmulFExEx, "vmul.f $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb cccc 01001.1",
    kAccumulate, kNone, 0, out(kDm), in(kEx), in(kEx), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVmulFExEy, "vmul.f $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb ccc .00101.1",
    kAccumulate, kNone, 0, out(kDm), in(kEx), in(kEy), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVmulFExQey, "vmul.f $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb c ...10101.1",
    kUntabled, kNone, 0, out(kDm), in(kEx), in(kQey), in(kR), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask))
HEDDLE_FORM(kVmulFEyQex, "vmul.f $a, $b, $c, $d", kVec, "ddddd aaa 111 bbb . cc ..11001.1",
    kUntabled, kNone, 0, out(kDm), in(kEy), in(kQex), in(kR), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask))
HEDDLE_FORM(kVmulFXX, "vmul.f $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb cccc 00001.1",
    kAccumulate, kNone, 0, out(kDm), in(kX), in(kX), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVmulFYY, "vmul.f $a, $b, $c, $d", kVec, "ddddd aaa 111 bbb . ccc .10001.1",
    kAccumulate, kNone, 0, out(kDm), in(kY), in(kY), in(kR), out(kSrFpFlags), in(kCrFpMask))

HEDDLE_FORM(kVneg, "vneg $a, $b, $c", kVec, "ccccc aaa bbb .......011111.0",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kR))
HEDDLE_FORM(kVnegF, "vneg.f $a, $b, $c", kVec, "ccccc aaa bbb .......011111.1",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVnegGtz16, "vneg_gtz.16 $a, r16, $b", kMv, "aaaa bbbb 01100001010111",
    kVectorMove, kNone, 0, out(kX), in(kX), out(kR0 + 16))
HEDDLE_FORM(kVnegGtz32, "vneg_gtz.32 $a, r16, $b", kMv, "aaaa bbbb 00100001010111",
    kVectorMove, kNone, 0, out(kX), in(kX), out(kR0 + 16))
HEDDLE_FORM(kVnegGtz8, "vneg_gtz.8 $a, r17:r16, $b", kMv, "aaaa bbbb 10100001010111",
    kVectorMove, kNone, 0, out(kX), in(kX), out(kPair0 + 8))

HEDDLE_FORM(kVnegmulXQx, "vnegmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb cc ..10011.0",
    kUntabled, kNone, 0, out(kDm), in(kX), in(kQx), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVnegmulXQy, "vnegmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb c ..101011.0",
    kUntabled, kNone, 0, out(kDm), in(kX), in(kQy), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVnegmulXX, "vnegmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb cccc 00011.0",
    kAccumulate, kNone, 0, out(kDm), in(kX), in(kX), in(kR))
HEDDLE_FORM(kVnegmulXY, "vnegmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb ccc 001011.0",
    kAccumulate, kNone, 0, out(kDm), in(kX), in(kY), in(kR))
HEDDLE_FORM(kVnegmulYQx, "vnegmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbb 1 cc ..11011.0",
    kUntabled, kNone, 0, out(kDm), in(kY), in(kQx), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVnegmulYQy, "vnegmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbb 0 c ..110111.0",
    kUntabled, kNone, 0, out(kDm), in(kY), in(kQy), in(kR), out(kSrSparseOverflow))
HEDDLE_FORM(kVnegmulYX, "vnegmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbb 0 cccc 11011.0",
    kAccumulate, kNone, 0, out(kDm), in(kY), in(kX), in(kR))
HEDDLE_FORM(kVnegmulYY, "vnegmul $a, $b, $c, $d", kVec, "ddddd aaa 111 bbb 0 ccc 010111.0",
    kAccumulate, kNone, 0, out(kDm), in(kY), in(kY), in(kR))
HEDDLE_FORM(kVnegmulFExEx, "vnegmul.f $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb cccc 01011.1",
    kAccumulate, kNone, 0, out(kDm), in(kEx), in(kEx), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVnegmulFExEy, "vnegmul.f $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb ccc .00111.1",
    kAccumulate, kNone, 0, out(kDm), in(kEx), in(kEy), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVnegmulFExQey, "vnegmul.f $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb c ...10111.1",
    kUntabled, kNone, 0, out(kDm), in(kEx), in(kQey), in(kR), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask))
HEDDLE_FORM(kVnegmulFEyQex, "vnegmul.f $a, $b, $c, $d", kVec, "ddddd aaa 111 bbb . cc ..11011.1",
    kUntabled, kNone, 0, out(kDm), in(kEy), in(kQex), in(kR), out(kSrFpFlags), out(kSrSparseOverflow), in(kCrFpMask))
HEDDLE_FORM(kVnegmulFXX, "vnegmul.f $a, $b, $c, $d", kVec, "ddddd aaa 111 bbbb cccc 00011.1",
    kAccumulate, kNone, 0, out(kDm), in(kX), in(kX), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVnegmulFYY, "vnegmul.f $a, $b, $c, $d", kVec, "ddddd aaa 111 bbb . ccc .10011.1",
    kAccumulate, kNone, 0, out(kDm), in(kY), in(kY), in(kR), out(kSrFpFlags), in(kCrFpMask))

HEDDLE_FORM(kVpackWXSign0, "vpack $a, $b, packsign0", kSt, "aaaaa 0110 bbbb 0101100",
    kPack, kNone, 0, out(kW), in(kX), in(kCrPackSize), in(kCrSat), in(kPackSign0))
HEDDLE_FORM(kVpackWXSign1, "vpack $a, $b, packsign1", kSt, "aaaaa 0110 bbbb 1101100",
    kPack, kNone, 0, out(kW), in(kX), in(kCrPackSize), in(kCrSat), in(kPackSign0 + 1))
HEDDLE_FORM(kVpackXYSign0, "vpack $a, $b, packsign0", kSt, "aaaa .0001 bbb .0101100",
    kPack, kNone, 0, out(kX), in(kY), in(kCrPackSize), in(kCrSat), in(kPackSign0))
HEDDLE_FORM(kVpackXYSign1, "vpack $a, $b, packsign1", kSt, "aaaa .0001 bbb .1101100",
    kPack, kNone, 0, out(kX), in(kY), in(kCrPackSize), in(kCrSat), in(kPackSign0 + 1))

HEDDLE_FORM(kVpushHi16, "vpush.hi.16 $a, $b, $c", kMv, "aaaa bbbb ccccc 010111011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kR))
HEDDLE_FORM(kVpushHi32, "vpush.hi.32 $a, $b, $c", kMv, "aaaa bbbb ccccc 100111011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kR))
HEDDLE_FORM(kVpushHi64, "vpush.hi.64 $a, $b, $c", kMv, "aaaa bbbb cccc .110111011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kPair))
HEDDLE_FORM(kVpushHi8, "vpush.hi.8 $a, $b, $c", kMv, "aaaa bbbb ccccc 000111011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kR))
HEDDLE_FORM(kVpushLo16, "vpush.lo.16 $a, $b, $c", kMv, "aaaa bbbbb cccc 011111011",
    kVectorMove, kNone, 0, out(kX), in(kR), in(kX))
HEDDLE_FORM(kVpushLo32, "vpush.lo.32 $a, $b, $c", kMv, "aaaa bbbbb cccc 101111011",
    kVectorMove, kNone, 0, out(kX), in(kR), in(kX))
HEDDLE_FORM(kVpushLo64, "vpush.lo.64 $a, $b, $c", kMv, "aaaa bbbb . cccc 111111011",
    kVectorMove, kNone, 0, out(kX), in(kPair), in(kX))
HEDDLE_FORM(kVpushLo8, "vpush.lo.8 $a, $b, $c", kMv, "aaaa bbbbb cccc 001111011",
    kVectorMove, kNone, 0, out(kX), in(kR), in(kX))

HEDDLE_FORM(kVsel16, "vsel.16 $a, $b, $c, $d", kMv, "aaaa bbbb cccc dddd 010001",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), in(kRHigh))
HEDDLE_FORM(kVsel32, "vsel.32 $a, $b, $c, $d", kMv, "aaaa bbbb cccc dddd 000001",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), in(kRHigh))
HEDDLE_FORM(kVsel8, "vsel.8 $a, $b, $c, $d", kMv, "aaaa bbbb cccc dddd 100001",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), in(kPair))

HEDDLE_FORM(kVshift, "vshift $a, $b, $c, $d", kMv, "aaaa bbbb cccc ddddd 10110",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), in(kR))
HEDDLE_FORM(kVshiftAlign, "vshift.align $a, $b, $c, $d, r30", kMv, "aaaa bbbb dddd cc 10100111",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kS), in(kX), in(kR0 + 30))

HEDDLE_FORM(kVshuffleBmLowXX, "vshuffle $a, $b, $c, $d", kMv, "aaaa bbbb cccc ddddd 01110",
    kVectorMove, kNone, 0, out(kBmLow), in(kX), in(kX), in(kR))
HEDDLE_FORM(kVshuffleExExEx, "vshuffle $a, $b, $c, $d", kMv, "aaaa bbbb cccc ddddd 11110",
    kVectorMove, kNone, 0, out(kEx), in(kEx), in(kEx), in(kR))
HEDDLE_FORM(kVshuffleXXX, "vshuffle $a, $b, $c, $d", kMv, "aaaa bbbb cccc ddddd 00011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), in(kR))

HEDDLE_FORM(kVsrs2xWBmSign0, "vsrs.2x $a, $b, $c, srssign0", kSt, "aaaaa 0 cc 0 bbbbb 001100",
    kShiftRound, kNone, 0, out(kW), in(kBm), in(kS), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVsrs2xWBmSign1, "vsrs.2x $a, $b, $c, srssign1", kSt, "aaaaa 0 cc 1 bbbbb 001100",
    kShiftRound, kNone, 0, out(kW), in(kBm), in(kS), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVsrs2xXCmSign0, "vsrs.2x $a, $b, $c, srssign0", kSt, "aaaa 01 cc 0 bbbb 1001100",
    kShiftRound, kNone, 0, out(kX), in(kCm), in(kS), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVsrs2xXCmSign1, "vsrs.2x $a, $b, $c, srssign1", kSt, "aaaa 01 cc 1 bbbb 1001100",
    kShiftRound, kNone, 0, out(kX), in(kCm), in(kS), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVsrs4xWCmSign0, "vsrs.4x $a, $b, $c, srssign0", kSt, "aaaaa 1 cc 0 bbbb 0001100",
    kShiftRound, kNone, 0, out(kW), in(kCm), in(kS), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVsrs4xWCmSign1, "vsrs.4x $a, $b, $c, srssign1", kSt, "aaaaa 1 cc 1 bbbb 0001100",
    kShiftRound, kNone, 0, out(kW), in(kCm), in(kS), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVsrs4xXDmSign0, "vsrs.4x $a, $b, $c, srssign0", kSt, "aaaa 11 cc 0 bbb .1001100",
    kShiftRound, kNone, 0, out(kX), in(kDm), in(kS), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVsrs4xXDmSign1, "vsrs.4x $a, $b, $c, srssign1", kSt, "aaaa 11 cc 1 bbb .1001100",
    kShiftRound, kNone, 0, out(kX), in(kDm), in(kS), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))

HEDDLE_FORM(kVstBmIndexed, "vst $a, [$b, $c]", kSt, "bbb ccc 000 aaaaa 001101",
    kStore, kIndexed, kStores, in(kBm), in(kP), in(kDj))
HEDDLE_FORM(kVstBmOffset, "vst $a, [$b, #$c]", kSt, "bbb cccc 01 aaaaa 001101",
    kStore, kOffset, kStores, in(kBm), in(kP), in(kSigned4Times64))
HEDDLE_FORM(kVstBmPostModify, "vst $a, [$b], $c", kSt, "bbb ccc 010 aaaaa 001101",
    kStore, kPostModify, kStores, in(kBm), inout(kP), in(kM))
HEDDLE_FORM(kVstBmPostIncrement, "vst $a, [$b], #$c", kSt, "bbb cccc 11 aaaaa 001101",
    kStore, kPostIncrement, kStores, in(kBm), inout(kP), in(kSigned4Times64))
HEDDLE_FORM(kVstBmWalk2d, "vst.2d $a, [$b], $c", kSt, "bbb ccc 100 aaaaa 001101",
    kStore, kWalk2d, kStores, in(kBm), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kVstBmWalk3d, "vst.3d $a, [$b], $c", kSt, "bbb . cc 110 aaaaa 001101",
    kStore, kWalk3d, kStores, in(kBm), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kVstBmStack, "vst $a, [sp, #$b]", kSt, "bbbbbbbbb aaaaa 101101",
    kStore, kStack, kStores, in(kBm), in(kNegative9Times64), in(kSp))
HEDDLE_FORM(kVstFifoHalfIndexed, "vst $a, [$b, $c]", kSt, "bbb ccc 000 aaa 01010110",
    kStore, kIndexed, kStores, in(kFifoHalf), in(kP), in(kDj))
HEDDLE_FORM(kVstFifoHalfOffset, "vst $a, [$b, #$c]", kSt, "bbb cccc 01 aaa 01010110",
    kStore, kOffset, kStores, in(kFifoHalf), in(kP), in(kSigned4Times64))
HEDDLE_FORM(kVstFifoHalfPostModify, "vst $a, [$b], $c", kSt, "bbb ccc 010 aaa 01010110",
    kStore, kPostModify, kStores, in(kFifoHalf), inout(kP), in(kM))
HEDDLE_FORM(kVstFifoHalfPostIncrement, "vst $a, [$b], #$c", kSt, "bbb cccc 11 aaa 01010110",
    kStore, kPostIncrement, kStores, in(kFifoHalf), inout(kP), in(kSigned4Times64))
HEDDLE_FORM(kVstFifoHalfWalk2d, "vst.2d $a, [$b], $c", kSt, "bbb ccc 100 aaa 01010110",
    kStore, kWalk2d, kStores, in(kFifoHalf), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kVstFifoHalfWalk3d, "vst.3d $a, [$b], $c", kSt, "bbb . cc 110 aaa 01010110",
    kStore, kWalk3d, kStores, in(kFifoHalf), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kVstFifoHalfStack, "vst $a, [sp, #$b]", kSt, "bbbbbbbbb aaa 11010110",
    kStore, kStack, kStores, in(kFifoHalf), in(kNegative9Times64), in(kSp))
HEDDLE_FORM(kVstWIndexed, "vst $a, [$b, $c]", kSt, "bbb ccc 000 aaaaa 010101",
    kStore, kIndexed, kStores, in(kW), in(kP), in(kDj))
HEDDLE_FORM(kVstWOffset, "vst $a, [$b, #$c]", kSt, "bbb cccc 01 aaaaa 010101",
    kStore, kOffset, kStores, in(kW), in(kP), in(kSigned4Times32))
HEDDLE_FORM(kVstWPostModify, "vst $a, [$b], $c", kSt, "bbb ccc 010 aaaaa 010101",
    kStore, kPostModify, kStores, in(kW), inout(kP), in(kM))
HEDDLE_FORM(kVstWPostIncrement, "vst $a, [$b], #$c", kSt, "bbb cccc 11 aaaaa 010101",
    kStore, kPostIncrement, kStores, in(kW), inout(kP), in(kSigned4Times32))
HEDDLE_FORM(kVstWWalk2d, "vst.2d $a, [$b], $c", kSt, "bbb ccc 100 aaaaa 010101",
    kStore, kWalk2d, kStores, in(kW), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kVstWWalk3d, "vst.3d $a, [$b], $c", kSt, "bbb . cc 110 aaaaa 010101",
    kStore, kWalk3d, kStores, in(kW), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kVstWStack, "vst $a, [sp, #$b]", kSt, "bbbbbbbbb aaaaa 110101",
    kStore, kStack, kStores, in(kW), in(kNegative9Times32), in(kSp))
HEDDLE_FORM(kVstXIndexed, "vst $a, [$b, $c]", kSt, "bbb ccc 000 aaaa 0100110",
    kStore, kIndexed, kStores, in(kX), in(kP), in(kDj))
HEDDLE_FORM(kVstXOffset, "vst $a, [$b, #$c]", kSt, "bbb cccc 01 aaaa 0100110",
    kStore, kOffset, kStores, in(kX), in(kP), in(kSigned4Times64))
HEDDLE_FORM(kVstXPostModify, "vst $a, [$b], $c", kSt, "bbb ccc 010 aaaa 0100110",
    kStore, kPostModify, kStores, in(kX), inout(kP), in(kM))
HEDDLE_FORM(kVstXPostIncrement, "vst $a, [$b], #$c", kSt, "bbb cccc 11 aaaa 0100110",
    kStore, kPostIncrement, kStores, in(kX), inout(kP), in(kSigned4Times64))
HEDDLE_FORM(kVstXWalk2d, "vst.2d $a, [$b], $c", kSt, "bbb ccc 100 aaaa 0100110",
    kStore, kWalk2d, kStores, in(kX), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kVstXWalk3d, "vst.3d $a, [$b], $c", kSt, "bbb . cc 110 aaaa 0100110",
    kStore, kWalk3d, kStores, in(kX), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kVstXStack, "vst $a, [sp, #$b]", kSt, "bbbbbbbbb aaaa 1100110",
    kStore, kStack, kStores, in(kX), in(kNegative9Times64), in(kSp))
HEDDLE_FORM(kVst128Indexed, "vst.128 $a, [$b, $c]", kSt, "bbb ccc 000 aaaaa 011100",
    kStore, kIndexed, kStores, in(kW), in(kP), in(kDj))
HEDDLE_FORM(kVst128Offset, "vst.128 $a, [$b, #$c]", kSt, "bbb cccc 01 aaaaa 011100",
    kStore, kOffset, kStores, in(kW), in(kP), in(kSigned4Times16))
HEDDLE_FORM(kVst128PostModify, "vst.128 $a, [$b], $c", kSt, "bbb ccc 010 aaaaa 011100",
    kStore, kPostModify, kStores, in(kW), inout(kP), in(kM))
HEDDLE_FORM(kVst128PostIncrement, "vst.128 $a, [$b], #$c", kSt, "bbb cccc 11 aaaaa 011100",
    kStore, kPostIncrement, kStores, in(kW), inout(kP), in(kSigned4Times16))
HEDDLE_FORM(kVst128Walk2d, "vst.2d.128 $a, [$b], $c", kSt, "bbb ccc 100 aaaaa 011100",
    kStore, kWalk2d, kStores, in(kW), inout(kP), in(kD), out(kDc, 'c'))
HEDDLE_FORM(kVst128Walk3d, "vst.3d.128 $a, [$b], $c", kSt, "bbb . cc 110 aaaaa 011100",
    kStore, kWalk3d, kStores, in(kW), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'))
HEDDLE_FORM(kVst128Stack, "vst.128 $a, [sp, #$b]", kSt, "bbbbbbbbb aaaaa 111100",
    kStore, kStack, kStores, in(kW), in(kNegative9Times16), in(kSp))
HEDDLE_FORM(kVstConvBf16Fp32BmIndexed, "vst.conv.bf16.fp32 $a, [$b, $c]", kSt, "bbb ccc 000 aaaaa 100101",
    kRoundFloatStore, kIndexed, kStores, in(kBm), in(kP), in(kDj), out(kSrF2fFlags), in(kCrF2fMask), in(kCrRnd))
HEDDLE_FORM(kVstConvBf16Fp32BmOffset, "vst.conv.bf16.fp32 $a, [$b, #$c]", kSt, "bbb cccc 01 aaaaa 100101",
    kRoundFloatStore, kOffset, kStores, in(kBm), in(kP), in(kSigned4Times32), out(kSrF2fFlags), in(kCrF2fMask), in(kCrRnd))
HEDDLE_FORM(kVstConvBf16Fp32BmPostModify, "vst.conv.bf16.fp32 $a, [$b], $c", kSt, "bbb ccc 010 aaaaa 100101",
    kRoundFloatStore, kPostModify, kStores, in(kBm), inout(kP), in(kM), out(kSrF2fFlags), in(kCrF2fMask), in(kCrRnd))
HEDDLE_FORM(kVstConvBf16Fp32BmPostIncrement, "vst.conv.bf16.fp32 $a, [$b], #$c", kSt, "bbb cccc 11 aaaaa 100101",
    kRoundFloatStore, kPostIncrement, kStores, in(kBm), inout(kP), in(kSigned4Times32), out(kSrF2fFlags), in(kCrF2fMask), in(kCrRnd))
HEDDLE_FORM(kVstConvBf16Fp32BmWalk2d, "vst.2d.conv.bf16.fp32 $a, [$b], $c", kSt, "bbb ccc 100 aaaaa 100101",
    kRoundFloatStore, kWalk2d, kStores, in(kBm), inout(kP), in(kD), out(kDc, 'c'), out(kSrF2fFlags), in(kCrF2fMask), in(kCrRnd))
HEDDLE_FORM(kVstConvBf16Fp32BmWalk3d, "vst.3d.conv.bf16.fp32 $a, [$b], $c", kSt, "bbb . cc 110 aaaaa 100101",
    kRoundFloatStore, kWalk3d, kStores, in(kBm), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'), out(kSrF2fFlags), in(kCrF2fMask), in(kCrRnd))
HEDDLE_FORM(kVstConvBf16Fp32CmIndexed, "vst.conv.bf16.fp32 $a, [$b, $c]", kSt, "bbb ccc 000 aaaa 1000110",
    kRoundFloatStore, kIndexed, kStores, in(kCm), in(kP), in(kDj), out(kSrF2fFlags), in(kCrF2fMask), in(kCrRnd))
HEDDLE_FORM(kVstConvBf16Fp32CmOffset, "vst.conv.bf16.fp32 $a, [$b, #$c]", kSt, "bbb cccc 01 aaaa 1000110",
    kRoundFloatStore, kOffset, kStores, in(kCm), in(kP), in(kSigned4Times64), out(kSrF2fFlags), in(kCrF2fMask), in(kCrRnd))
HEDDLE_FORM(kVstConvBf16Fp32CmPostModify, "vst.conv.bf16.fp32 $a, [$b], $c", kSt, "bbb ccc 010 aaaa 1000110",
    kRoundFloatStore, kPostModify, kStores, in(kCm), inout(kP), in(kM), out(kSrF2fFlags), in(kCrF2fMask), in(kCrRnd))
HEDDLE_FORM(kVstConvBf16Fp32CmPostIncrement, "vst.conv.bf16.fp32 $a, [$b], #$c", kSt, "bbb cccc 11 aaaa 1000110",
    kRoundFloatStore, kPostIncrement, kStores, in(kCm), inout(kP), in(kSigned4Times64), out(kSrF2fFlags), in(kCrF2fMask), in(kCrRnd))
HEDDLE_FORM(kVstConvBf16Fp32CmWalk2d, "vst.2d.conv.bf16.fp32 $a, [$b], $c", kSt, "bbb ccc 100 aaaa 1000110",
    kRoundFloatStore, kWalk2d, kStores, in(kCm), inout(kP), in(kD), out(kDc, 'c'), out(kSrF2fFlags), in(kCrF2fMask), in(kCrRnd))
HEDDLE_FORM(kVstConvBf16Fp32CmWalk3d, "vst.3d.conv.bf16.fp32 $a, [$b], $c", kSt, "bbb . cc 110 aaaa 1000110",
    kRoundFloatStore, kWalk3d, kStores, in(kCm), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'), out(kSrF2fFlags), in(kCrF2fMask), in(kCrRnd))
HEDDLE_FORM(kVstFlush512, "vst.flush.512 [p2, sf, r26]", kSt, "000..........0000110",
    kFifoStore, kNone, kStores, inout(kSf), inout(kP0 + 2), inout(kR0 + 26), out(kSrFifoOverflow))
HEDDLE_FORM(kVstFlush512PostModify, "vst.flush.512 [p2, sf, r26, $a]", kSt, "110 aaa .......0000110",
    kFifoStore, kPostModify, kStores, in(kM), inout(kSf), inout(kP0 + 2), inout(kR0 + 26), out(kSrFifoOverflow))
HEDDLE_FORM(kVstFlush512Walk2d, "vst.flush.512.2d [p2, sf, r26, $a]", kSt, "010 aaa .......0000110",
    kFifoStore, kWalk2d, kStores, in(kD), out(kDc, 'a'), inout(kSf), inout(kP0 + 2), inout(kR0 + 26), out(kSrFifoOverflow))
HEDDLE_FORM(kVstFlush512Walk3d, "vst.flush.512.3d [p2, sf, r26, $a]", kSt, "1000 aa .......0000110",
    kFifoStore, kWalk3d, kStores, in(kDLow), out(kDcLow, 'a'), in(kDHigh, 'a'), out(kDcHigh, 'a'), inout(kSf), inout(kP0 + 2), inout(kR0 + 26), out(kSrFifoOverflow))
HEDDLE_FORM(kVstFlush512Conv, "vst.flush.512.conv [p2, sf, r26]", kSt, "001..........0000110",
    kFifoStore, kNone, kStores, inout(kSf), inout(kP0 + 2), inout(kR0 + 26), out(kSrFifoOverflow))
HEDDLE_FORM(kVstFlush512ConvPostModify, "vst.flush.512.conv [p2, sf, r26, $a]", kSt, "111 aaa .......0000110",
    kFifoStore, kPostModify, kStores, in(kM), inout(kSf), inout(kP0 + 2), inout(kR0 + 26), out(kSrFifoOverflow))
HEDDLE_FORM(kVstFlush512ConvWalk2d, "vst.flush.512.conv.2d [p2, sf, r26, $a]", kSt, "011 aaa .......0000110",
    kFifoStore, kWalk2d, kStores, in(kD), out(kDc, 'a'), inout(kSf), inout(kP0 + 2), inout(kR0 + 26), out(kSrFifoOverflow))
HEDDLE_FORM(kVstFlush512ConvWalk3d, "vst.flush.512.conv.3d [p2, sf, r26, $a]", kSt, "1010 aa .......0000110",
    kFifoStore, kWalk3d, kStores, in(kDLow), out(kDcLow, 'a'), in(kDHigh, 'a'), out(kDcHigh, 'a'), inout(kSf), inout(kP0 + 2), inout(kR0 + 26), out(kSrFifoOverflow))
HEDDLE_FORM(kVstPackXIndexedSign0, "vst.pack $a, packsign0, [$b, $c]", kSt, "bbb ccc 000 aaaa 0000101",
    kStore, kIndexed, kStores, in(kX), in(kP), in(kDj), in(kCrPackSize), in(kCrSat), in(kPackSign0))
HEDDLE_FORM(kVstPackXOffsetSign0, "vst.pack $a, packsign0, [$b, #$c]", kSt, "bbb cccc 01 aaaa 0000101",
    kStore, kOffset, kStores, in(kX), in(kP), in(kSigned4Times32), in(kCrPackSize), in(kCrSat), in(kPackSign0))
HEDDLE_FORM(kVstPackXPostModifySign0, "vst.pack $a, packsign0, [$b], $c", kSt, "bbb ccc 010 aaaa 0000101",
    kStore, kPostModify, kStores, in(kX), inout(kP), in(kM), in(kCrPackSize), in(kCrSat), in(kPackSign0))
HEDDLE_FORM(kVstPackXPostIncrementSign0, "vst.pack $a, packsign0, [$b], #$c", kSt, "bbb cccc 11 aaaa 0000101",
    kStore, kPostIncrement, kStores, in(kX), inout(kP), in(kSigned4Times32), in(kCrPackSize), in(kCrSat), in(kPackSign0))
HEDDLE_FORM(kVstPackXWalk2dSign0, "vst.2d.pack $a, packsign0, [$b], $c", kSt, "bbb ccc 100 aaaa 0000101",
    kStore, kWalk2d, kStores, in(kX), inout(kP), in(kD), out(kDc, 'c'), in(kCrPackSize), in(kCrSat), in(kPackSign0))
HEDDLE_FORM(kVstPackXWalk3dSign0, "vst.3d.pack $a, packsign0, [$b], $c", kSt, "bbb . cc 110 aaaa 0000101",
    kStore, kWalk3d, kStores, in(kX), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'), in(kCrPackSize), in(kCrSat), in(kPackSign0))
HEDDLE_FORM(kVstPackXIndexedSign1, "vst.pack $a, packsign1, [$b, $c]", kSt, "bbb ccc 000 aaaa 1000101",
    kStore, kIndexed, kStores, in(kX), in(kP), in(kDj), in(kCrPackSize), in(kCrSat), in(kPackSign0 + 1))
HEDDLE_FORM(kVstPackXOffsetSign1, "vst.pack $a, packsign1, [$b, #$c]", kSt, "bbb cccc 01 aaaa 1000101",
    kStore, kOffset, kStores, in(kX), in(kP), in(kSigned4Times32), in(kCrPackSize), in(kCrSat), in(kPackSign0 + 1))
HEDDLE_FORM(kVstPackXPostModifySign1, "vst.pack $a, packsign1, [$b], $c", kSt, "bbb ccc 010 aaaa 1000101",
    kStore, kPostModify, kStores, in(kX), inout(kP), in(kM), in(kCrPackSize), in(kCrSat), in(kPackSign0 + 1))
HEDDLE_FORM(kVstPackXPostIncrementSign1, "vst.pack $a, packsign1, [$b], #$c", kSt, "bbb cccc 11 aaaa 1000101",
    kStore, kPostIncrement, kStores, in(kX), inout(kP), in(kSigned4Times32), in(kCrPackSize), in(kCrSat), in(kPackSign0 + 1))
HEDDLE_FORM(kVstPackXWalk2dSign1, "vst.2d.pack $a, packsign1, [$b], $c", kSt, "bbb ccc 100 aaaa 1000101",
    kStore, kWalk2d, kStores, in(kX), inout(kP), in(kD), out(kDc, 'c'), in(kCrPackSize), in(kCrSat), in(kPackSign0 + 1))
HEDDLE_FORM(kVstPackXWalk3dSign1, "vst.3d.pack $a, packsign1, [$b], $c", kSt, "bbb . cc 110 aaaa 1000101",
    kStore, kWalk3d, kStores, in(kX), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'), in(kCrPackSize), in(kCrSat), in(kPackSign0 + 1))
HEDDLE_FORM(kVstPackYIndexedSign0, "vst.pack $a, packsign0, [$b, $c]", kSt, "bbb ccc 000 aaa .0011101",
    kStore, kIndexed, kStores, in(kY), in(kP), in(kDj), in(kCrPackSize), in(kCrSat), in(kPackSign0))
HEDDLE_FORM(kVstPackYOffsetSign0, "vst.pack $a, packsign0, [$b, #$c]", kSt, "bbb cccc 01 aaa .0011101",
    kStore, kOffset, kStores, in(kY), in(kP), in(kSigned4Times64), in(kCrPackSize), in(kCrSat), in(kPackSign0))
HEDDLE_FORM(kVstPackYPostModifySign0, "vst.pack $a, packsign0, [$b], $c", kSt, "bbb ccc 010 aaa .0011101",
    kStore, kPostModify, kStores, in(kY), inout(kP), in(kM), in(kCrPackSize), in(kCrSat), in(kPackSign0))
HEDDLE_FORM(kVstPackYPostIncrementSign0, "vst.pack $a, packsign0, [$b], #$c", kSt, "bbb cccc 11 aaa .0011101",
    kStore, kPostIncrement, kStores, in(kY), inout(kP), in(kSigned4Times64), in(kCrPackSize), in(kCrSat), in(kPackSign0))
HEDDLE_FORM(kVstPackYWalk2dSign0, "vst.2d.pack $a, packsign0, [$b], $c", kSt, "bbb ccc 100 aaa .0011101",
    kStore, kWalk2d, kStores, in(kY), inout(kP), in(kD), out(kDc, 'c'), in(kCrPackSize), in(kCrSat), in(kPackSign0))
HEDDLE_FORM(kVstPackYWalk3dSign0, "vst.3d.pack $a, packsign0, [$b], $c", kSt, "bbb . cc 110 aaa .0011101",
    kStore, kWalk3d, kStores, in(kY), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'), in(kCrPackSize), in(kCrSat), in(kPackSign0))
HEDDLE_FORM(kVstPackYIndexedSign1, "vst.pack $a, packsign1, [$b, $c]", kSt, "bbb ccc 000 aaa .1011101",
    kStore, kIndexed, kStores, in(kY), in(kP), in(kDj), in(kCrPackSize), in(kCrSat), in(kPackSign0 + 1))
HEDDLE_FORM(kVstPackYOffsetSign1, "vst.pack $a, packsign1, [$b, #$c]", kSt, "bbb cccc 01 aaa .1011101",
    kStore, kOffset, kStores, in(kY), in(kP), in(kSigned4Times64), in(kCrPackSize), in(kCrSat), in(kPackSign0 + 1))
HEDDLE_FORM(kVstPackYPostModifySign1, "vst.pack $a, packsign1, [$b], $c", kSt, "bbb ccc 010 aaa .1011101",
    kStore, kPostModify, kStores, in(kY), inout(kP), in(kM), in(kCrPackSize), in(kCrSat), in(kPackSign0 + 1))
HEDDLE_FORM(kVstPackYPostIncrementSign1, "vst.pack $a, packsign1, [$b], #$c", kSt, "bbb cccc 11 aaa .1011101",
    kStore, kPostIncrement, kStores, in(kY), inout(kP), in(kSigned4Times64), in(kCrPackSize), in(kCrSat), in(kPackSign0 + 1))
HEDDLE_FORM(kVstPackYWalk2dSign1, "vst.2d.pack $a, packsign1, [$b], $c", kSt, "bbb ccc 100 aaa .1011101",
    kStore, kWalk2d, kStores, in(kY), inout(kP), in(kD), out(kDc, 'c'), in(kCrPackSize), in(kCrSat), in(kPackSign0 + 1))
HEDDLE_FORM(kVstPackYWalk3dSign1, "vst.3d.pack $a, packsign1, [$b], $c", kSt, "bbb . cc 110 aaa .1011101",
    kStore, kWalk3d, kStores, in(kY), inout(kP), in(kDLow), out(kDcLow, 'c'), in(kDHigh, 'c'), out(kDcHigh, 'c'), in(kCrPackSize), in(kCrSat), in(kPackSign0 + 1))
HEDDLE_FORM(kVstPush512, "vst.push.512 $a, [p2, sf, r26]", kSt, "100100... aaaa 0000110",
    kFifoStore, kNone, kStores, in(kX), inout(kSf), inout(kP0 + 2), inout(kR0 + 26), out(kSrFifoOverflow))
HEDDLE_FORM(kVstPush544, "vst.push.544 $a, [p2, sf, r26]", kSt, "100101... aaaa 0000110",
    kUntabled, kNone, kStores, in(kEx), inout(kSf), inout(kP0 + 2), inout(kR0 + 26), out(kSrFifoOverflow))
HEDDLE_FORM(kVstPush544ConvBfp16ebs16Ebs8, "vst.push.544.conv.bfp16ebs16.ebs8 $a, [p2, sf, r26]", kSt, "101101... aaaa 0000110",
    kUntabled, kNone, kStores, in(kEx), inout(kSf), inout(kP0 + 2), inout(kR0 + 26), out(kSrF2bFlags), out(kSrFifoOverflow), in(kCrF2bMask), in(kCrRnd))
HEDDLE_FORM(kVstPush544ConvBfp16ebs16Fp32, "vst.push.544.conv.bfp16ebs16.fp32 $a, [p2, sf, r26]", kSt, "101110... aaa .0000110",
    kUntabled, kNone, kStores, in(kDm), inout(kSf), inout(kP0 + 2), inout(kR0 + 26), out(kSrF2bFlags), out(kSrFifoOverflow), in(kCrF2bMask), in(kCrRnd))
HEDDLE_FORM(kVstPush576, "vst.push.576 $a, [p2, sf, r26]", kSt, "100110... aaaa 0000110",
    kFifoStore, kNone, kStores, in(kEx), inout(kSf), inout(kP0 + 2), inout(kR0 + 26), out(kSrFifoOverflow))
HEDDLE_FORM(kVstPush576ConvBfp16ebs8Fp32, "vst.push.576.conv.bfp16ebs8.fp32 $a, [p2, sf, r26]", kSt, "101100... aaa .0000110",
    kFifoStore, kNone, kStores, in(kDm), inout(kSf), inout(kP0 + 2), inout(kR0 + 26), out(kSrF2bFlags), out(kSrFifoOverflow), in(kCrF2bMask), in(kCrRnd))
HEDDLE_FORM(kVstSrs2xBmIndexedSign0, "vst.srs.2x $a, $b, srssign0, [$c, $d]", kSt, "ccc ddd 000 aaaaa bb 0001",
    kShiftRoundStore, kIndexed, kStores, in(kBm), in(kS), in(kP), in(kDj), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs2xBmOffsetSign0, "vst.srs.2x $a, $b, srssign0, [$c, #$d]", kSt, "ccc dddd 01 aaaaa bb 0001",
    kShiftRoundStore, kOffset, kStores, in(kBm), in(kS), in(kP), in(kSigned4Times32), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs2xBmPostModifySign0, "vst.srs.2x $a, $b, srssign0, [$c], $d", kSt, "ccc ddd 010 aaaaa bb 0001",
    kShiftRoundStore, kPostModify, kStores, in(kBm), in(kS), inout(kP), in(kM), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs2xBmPostIncrementSign0, "vst.srs.2x $a, $b, srssign0, [$c], #$d", kSt, "ccc dddd 11 aaaaa bb 0001",
    kShiftRoundStore, kPostIncrement, kStores, in(kBm), in(kS), inout(kP), in(kSigned4Times32), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs2xBmWalk2dSign0, "vst.2d.srs.2x $a, $b, srssign0, [$c], $d", kSt, "ccc ddd 100 aaaaa bb 0001",
    kShiftRoundStore, kWalk2d, kStores, in(kBm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs2xBmWalk3dSign0, "vst.3d.srs.2x $a, $b, srssign0, [$c], $d", kSt, "ccc . dd 110 aaaaa bb 0001",
    kShiftRoundStore, kWalk3d, kStores, in(kBm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs2xBmIndexedSign1, "vst.srs.2x $a, $b, srssign1, [$c, $d]", kSt, "ccc ddd 000 aaaaa bb 1001",
    kShiftRoundStore, kIndexed, kStores, in(kBm), in(kS), in(kP), in(kDj), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs2xBmOffsetSign1, "vst.srs.2x $a, $b, srssign1, [$c, #$d]", kSt, "ccc dddd 01 aaaaa bb 1001",
    kShiftRoundStore, kOffset, kStores, in(kBm), in(kS), in(kP), in(kSigned4Times32), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs2xBmPostModifySign1, "vst.srs.2x $a, $b, srssign1, [$c], $d", kSt, "ccc ddd 010 aaaaa bb 1001",
    kShiftRoundStore, kPostModify, kStores, in(kBm), in(kS), inout(kP), in(kM), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs2xBmPostIncrementSign1, "vst.srs.2x $a, $b, srssign1, [$c], #$d", kSt, "ccc dddd 11 aaaaa bb 1001",
    kShiftRoundStore, kPostIncrement, kStores, in(kBm), in(kS), inout(kP), in(kSigned4Times32), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs2xBmWalk2dSign1, "vst.2d.srs.2x $a, $b, srssign1, [$c], $d", kSt, "ccc ddd 100 aaaaa bb 1001",
    kShiftRoundStore, kWalk2d, kStores, in(kBm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs2xBmWalk3dSign1, "vst.3d.srs.2x $a, $b, srssign1, [$c], $d", kSt, "ccc . dd 110 aaaaa bb 1001",
    kShiftRoundStore, kWalk3d, kStores, in(kBm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs2xCmIndexedSign0, "vst.srs.2x $a, $b, srssign0, [$c, $d]", kSt, "ccc ddd 000 aaaa 1 bb 0000",
    kShiftRoundStore, kIndexed, kStores, in(kCm), in(kS), in(kP), in(kDj), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs2xCmOffsetSign0, "vst.srs.2x $a, $b, srssign0, [$c, #$d]", kSt, "ccc dddd 01 aaaa 1 bb 0000",
    kShiftRoundStore, kOffset, kStores, in(kCm), in(kS), in(kP), in(kSigned4Times64), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs2xCmPostModifySign0, "vst.srs.2x $a, $b, srssign0, [$c], $d", kSt, "ccc ddd 010 aaaa 1 bb 0000",
    kShiftRoundStore, kPostModify, kStores, in(kCm), in(kS), inout(kP), in(kM), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs2xCmPostIncrementSign0, "vst.srs.2x $a, $b, srssign0, [$c], #$d", kSt, "ccc dddd 11 aaaa 1 bb 0000",
    kShiftRoundStore, kPostIncrement, kStores, in(kCm), in(kS), inout(kP), in(kSigned4Times64), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs2xCmWalk2dSign0, "vst.2d.srs.2x $a, $b, srssign0, [$c], $d", kSt, "ccc ddd 100 aaaa 1 bb 0000",
    kShiftRoundStore, kWalk2d, kStores, in(kCm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs2xCmWalk3dSign0, "vst.3d.srs.2x $a, $b, srssign0, [$c], $d", kSt, "ccc . dd 110 aaaa 1 bb 0000",
    kShiftRoundStore, kWalk3d, kStores, in(kCm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs2xCmIndexedSign1, "vst.srs.2x $a, $b, srssign1, [$c, $d]", kSt, "ccc ddd 000 aaaa 1 bb 1000",
    kShiftRoundStore, kIndexed, kStores, in(kCm), in(kS), in(kP), in(kDj), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs2xCmOffsetSign1, "vst.srs.2x $a, $b, srssign1, [$c, #$d]", kSt, "ccc dddd 01 aaaa 1 bb 1000",
    kShiftRoundStore, kOffset, kStores, in(kCm), in(kS), in(kP), in(kSigned4Times64), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs2xCmPostModifySign1, "vst.srs.2x $a, $b, srssign1, [$c], $d", kSt, "ccc ddd 010 aaaa 1 bb 1000",
    kShiftRoundStore, kPostModify, kStores, in(kCm), in(kS), inout(kP), in(kM), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs2xCmPostIncrementSign1, "vst.srs.2x $a, $b, srssign1, [$c], #$d", kSt, "ccc dddd 11 aaaa 1 bb 1000",
    kShiftRoundStore, kPostIncrement, kStores, in(kCm), in(kS), inout(kP), in(kSigned4Times64), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs2xCmWalk2dSign1, "vst.2d.srs.2x $a, $b, srssign1, [$c], $d", kSt, "ccc ddd 100 aaaa 1 bb 1000",
    kShiftRoundStore, kWalk2d, kStores, in(kCm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs2xCmWalk3dSign1, "vst.3d.srs.2x $a, $b, srssign1, [$c], $d", kSt, "ccc . dd 110 aaaa 1 bb 1000",
    kShiftRoundStore, kWalk3d, kStores, in(kCm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs4xCmIndexedSign0, "vst.srs.4x $a, $b, srssign0, [$c, $d]", kSt, "ccc ddd 000 aaaa 0 bb 0000",
    kShiftRoundStore, kIndexed, kStores, in(kCm), in(kS), in(kP), in(kDj), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs4xCmOffsetSign0, "vst.srs.4x $a, $b, srssign0, [$c, #$d]", kSt, "ccc dddd 01 aaaa 0 bb 0000",
    kShiftRoundStore, kOffset, kStores, in(kCm), in(kS), in(kP), in(kSigned4Times32), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs4xCmPostModifySign0, "vst.srs.4x $a, $b, srssign0, [$c], $d", kSt, "ccc ddd 010 aaaa 0 bb 0000",
    kShiftRoundStore, kPostModify, kStores, in(kCm), in(kS), inout(kP), in(kM), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs4xCmPostIncrementSign0, "vst.srs.4x $a, $b, srssign0, [$c], #$d", kSt, "ccc dddd 11 aaaa 0 bb 0000",
    kShiftRoundStore, kPostIncrement, kStores, in(kCm), in(kS), inout(kP), in(kSigned4Times32), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs4xCmWalk2dSign0, "vst.2d.srs.4x $a, $b, srssign0, [$c], $d", kSt, "ccc ddd 100 aaaa 0 bb 0000",
    kShiftRoundStore, kWalk2d, kStores, in(kCm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs4xCmWalk3dSign0, "vst.3d.srs.4x $a, $b, srssign0, [$c], $d", kSt, "ccc . dd 110 aaaa 0 bb 0000",
    kShiftRoundStore, kWalk3d, kStores, in(kCm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs4xCmIndexedSign1, "vst.srs.4x $a, $b, srssign1, [$c, $d]", kSt, "ccc ddd 000 aaaa 0 bb 1000",
    kShiftRoundStore, kIndexed, kStores, in(kCm), in(kS), in(kP), in(kDj), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs4xCmOffsetSign1, "vst.srs.4x $a, $b, srssign1, [$c, #$d]", kSt, "ccc dddd 01 aaaa 0 bb 1000",
    kShiftRoundStore, kOffset, kStores, in(kCm), in(kS), in(kP), in(kSigned4Times32), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs4xCmPostModifySign1, "vst.srs.4x $a, $b, srssign1, [$c], $d", kSt, "ccc ddd 010 aaaa 0 bb 1000",
    kShiftRoundStore, kPostModify, kStores, in(kCm), in(kS), inout(kP), in(kM), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs4xCmPostIncrementSign1, "vst.srs.4x $a, $b, srssign1, [$c], #$d", kSt, "ccc dddd 11 aaaa 0 bb 1000",
    kShiftRoundStore, kPostIncrement, kStores, in(kCm), in(kS), inout(kP), in(kSigned4Times32), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs4xCmWalk2dSign1, "vst.2d.srs.4x $a, $b, srssign1, [$c], $d", kSt, "ccc ddd 100 aaaa 0 bb 1000",
    kShiftRoundStore, kWalk2d, kStores, in(kCm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs4xCmWalk3dSign1, "vst.3d.srs.4x $a, $b, srssign1, [$c], $d", kSt, "ccc . dd 110 aaaa 0 bb 1000",
    kShiftRoundStore, kWalk3d, kStores, in(kCm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs4xDmIndexedSign0, "vst.srs.4x $a, $b, srssign0, [$c, $d]", kSt, "ccc ddd 000 aaa .. bb 0010",
    kShiftRoundStore, kIndexed, kStores, in(kDm), in(kS), in(kP), in(kDj), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs4xDmOffsetSign0, "vst.srs.4x $a, $b, srssign0, [$c, #$d]", kSt, "ccc dddd 01 aaa .. bb 0010",
    kShiftRoundStore, kOffset, kStores, in(kDm), in(kS), in(kP), in(kSigned4Times64), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs4xDmPostModifySign0, "vst.srs.4x $a, $b, srssign0, [$c], $d", kSt, "ccc ddd 010 aaa .. bb 0010",
    kShiftRoundStore, kPostModify, kStores, in(kDm), in(kS), inout(kP), in(kM), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs4xDmPostIncrementSign0, "vst.srs.4x $a, $b, srssign0, [$c], #$d", kSt, "ccc dddd 11 aaa .. bb 0010",
    kShiftRoundStore, kPostIncrement, kStores, in(kDm), in(kS), inout(kP), in(kSigned4Times64), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs4xDmWalk2dSign0, "vst.2d.srs.4x $a, $b, srssign0, [$c], $d", kSt, "ccc ddd 100 aaa .. bb 0010",
    kShiftRoundStore, kWalk2d, kStores, in(kDm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs4xDmWalk3dSign0, "vst.3d.srs.4x $a, $b, srssign0, [$c], $d", kSt, "ccc . dd 110 aaa .. bb 0010",
    kShiftRoundStore, kWalk3d, kStores, in(kDm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0))
HEDDLE_FORM(kVstSrs4xDmIndexedSign1, "vst.srs.4x $a, $b, srssign1, [$c, $d]", kSt, "ccc ddd 000 aaa .. bb 1010",
    kShiftRoundStore, kIndexed, kStores, in(kDm), in(kS), in(kP), in(kDj), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs4xDmOffsetSign1, "vst.srs.4x $a, $b, srssign1, [$c, #$d]", kSt, "ccc dddd 01 aaa .. bb 1010",
    kShiftRoundStore, kOffset, kStores, in(kDm), in(kS), in(kP), in(kSigned4Times64), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs4xDmPostModifySign1, "vst.srs.4x $a, $b, srssign1, [$c], $d", kSt, "ccc ddd 010 aaa .. bb 1010",
    kShiftRoundStore, kPostModify, kStores, in(kDm), in(kS), inout(kP), in(kM), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs4xDmPostIncrementSign1, "vst.srs.4x $a, $b, srssign1, [$c], #$d", kSt, "ccc dddd 11 aaa .. bb 1010",
    kShiftRoundStore, kPostIncrement, kStores, in(kDm), in(kS), inout(kP), in(kSigned4Times64), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs4xDmWalk2dSign1, "vst.2d.srs.4x $a, $b, srssign1, [$c], $d", kSt, "ccc ddd 100 aaa .. bb 1010",
    kShiftRoundStore, kWalk2d, kStores, in(kDm), in(kS), inout(kP), in(kD), out(kDc, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))
HEDDLE_FORM(kVstSrs4xDmWalk3dSign1, "vst.3d.srs.4x $a, $b, srssign1, [$c], $d", kSt, "ccc . dd 110 aaa .. bb 1010",
    kShiftRoundStore, kWalk3d, kStores, in(kDm), in(kS), inout(kP), in(kDLow), out(kDcLow, 'd'), in(kDHigh, 'd'), out(kDcHigh, 'd'), out(kSrSrsOverflow), in(kCrRnd), in(kCrSrsMode), in(kCrSat), in(kSrsSign0 + 1))

HEDDLE_FORM(kVsub, "vsub $a, $b, $c, $d", kVec, "ddddd aaa bbb ccc ....111111.0",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kDm), in(kR))
HEDDLE_FORM(kVsubCascadeAt, "vsub $a, $b, scd[r31], $c", kVec, "ccccc aaa bbb 110....111111.0",
    kUntabled, kNone, kSideEffect, out(kDm), in(kDm), in(kR), in(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVsubCascadeStep, "vsub $a, $b, scd[r31++], $c", kVec, "ccccc aaa bbb 111....111111.0",
    kUntabled, kNone, kSideEffect, out(kDm), in(kDm), in(kR), inout(kR0 + 31), in(kCrScdEnable))
HEDDLE_FORM(kVsub16, "vsub.16 $a, $b, $c", kMv, "aaaa bbbb cccc 1011101011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX))
HEDDLE_FORM(kVsub32, "vsub.32 $a, $b, $c", kMv, "aaaa bbbb cccc 1101101011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX))
HEDDLE_FORM(kVsub8, "vsub.8 $a, $b, $c", kMv, "aaaa bbbb cccc 1001101011",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX))
HEDDLE_FORM(kVsubF, "vsub.f $a, $b, $c, $d", kVec, "ddddd aaa bbb ccc ....111111.1",
    kAccumulate, kNone, 0, out(kDm), in(kDm), in(kDm), in(kR), out(kSrFpFlags), in(kCrFpMask))
HEDDLE_FORM(kVsubFCascadeAt, "vsub.f $a, $b, scd[r31], $c", kVec, "ccccc aaa bbb 110....111111.1",
    kUntabled, kNone, kSideEffect, out(kDm), in(kDm), in(kR), in(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVsubFCascadeStep, "vsub.f $a, $b, scd[r31++], $c", kVec, "ccccc aaa bbb 111....111111.1",
    kUntabled, kNone, kSideEffect, out(kDm), in(kDm), in(kR), inout(kR0 + 31), out(kSrFpFlags), in(kCrFpMask), in(kCrScdEnable))
HEDDLE_FORM(kVsubGe16Sign0, "vsub_ge.16 $a, r16, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 0101000010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0))
HEDDLE_FORM(kVsubGe16Sign1, "vsub_ge.16 $a, r16, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 0101010010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0 + 1))
HEDDLE_FORM(kVsubGe32Sign0, "vsub_ge.32 $a, r16, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 0001000010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0))
HEDDLE_FORM(kVsubGe32Sign1, "vsub_ge.32 $a, r16, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 0001010010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0 + 1))
HEDDLE_FORM(kVsubGe8Sign0, "vsub_ge.8 $a, r17:r16, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 1001000010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kPair0 + 8), in(kVaddSign0))
HEDDLE_FORM(kVsubGe8Sign1, "vsub_ge.8 $a, r17:r16, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 1001010010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kPair0 + 8), in(kVaddSign0 + 1))
HEDDLE_FORM(kVsubLt16Sign0, "vsub_lt.16 $a, r16, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 0100100010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0))
HEDDLE_FORM(kVsubLt16Sign1, "vsub_lt.16 $a, r16, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 0100110010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0 + 1))
HEDDLE_FORM(kVsubLt32Sign0, "vsub_lt.32 $a, r16, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 0000100010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0))
HEDDLE_FORM(kVsubLt32Sign1, "vsub_lt.32 $a, r16, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 0000110010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kR0 + 16), in(kVaddSign0 + 1))
HEDDLE_FORM(kVsubLt8Sign0, "vsub_lt.8 $a, r17:r16, $b, $c, vaddsign0", kMv, "aaaa bbbb cccc 1000100010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kPair0 + 8), in(kVaddSign0))
HEDDLE_FORM(kVsubLt8Sign1, "vsub_lt.8 $a, r17:r16, $b, $c, vaddsign1", kMv, "aaaa bbbb cccc 1000110010",
    kVectorMove, kNone, 0, out(kX), in(kX), in(kX), out(kPair0 + 8), in(kVaddSign0 + 1))

HEDDLE_FORM(kVtanh, "vtanh $a, $b", kMv, "aaaaa bbbbb 111110010111",
    kVectorMoveLowBypass, kNone, 0, out(kW), in(kBm))

HEDDLE_FORM(kVunpackXWSign0, "vunpack $a, $b, unpacksign0", kLdb, "bbbbb .010 aaaa 0100",
    kUnpack, kNone, 0, out(kX), in(kW), in(kCrUnpackSize), in(kUnpackSign0))
HEDDLE_FORM(kVunpackXWSign1, "vunpack $a, $b, unpacksign1", kLdb, "bbbbb .010 aaaa 1100",
    kUnpack, kNone, 0, out(kX), in(kW), in(kCrUnpackSize), in(kUnpackSign0 + 1))
HEDDLE_FORM(kVunpackYXSign0, "vunpack $a, $b, unpacksign0", kLdb, "bbbb ..110 aaa .0100",
    kUnpack, kNone, 0, out(kY), in(kX), in(kCrUnpackSize), in(kUnpackSign0))
HEDDLE_FORM(kVunpackYXSign1, "vunpack $a, $b, unpacksign1", kLdb, "bbbb ..110 aaa .1100",
    kUnpack, kNone, 0, out(kY), in(kX), in(kCrUnpackSize), in(kUnpackSign0 + 1))

HEDDLE_FORM(kVups2xBmWSign0, "vups.2x $a, $b, $c, upssign0", kMv, "aaaaa . bbbbb cc 010000111",
    kUpshift, kNone, 0, out(kBm), in(kW), in(kS), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVups2xBmWSign1, "vups.2x $a, $b, $c, upssign1", kMv, "aaaaa . bbbbb cc 110000111",
    kUpshift, kNone, 0, out(kBm), in(kW), in(kS), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVups2xCmXSign0, "vups.2x $a, $b, $c, upssign0", kMv, "aaaa .. bbbb . cc 011000111",
    kUpshift, kNone, 0, out(kCm), in(kX), in(kS), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVups2xCmXSign1, "vups.2x $a, $b, $c, upssign1", kMv, "aaaa .. bbbb . cc 111000111",
    kUpshift, kNone, 0, out(kCm), in(kX), in(kS), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVups4xCmWSign0, "vups.4x $a, $b, $c, upssign0", kMv, "aaaa .. bbbbb cc 001000111",
    kUpshift, kNone, 0, out(kCm), in(kW), in(kS), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVups4xCmWSign1, "vups.4x $a, $b, $c, upssign1", kMv, "aaaa .. bbbbb cc 101000111",
    kUpshift, kNone, 0, out(kCm), in(kW), in(kS), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
HEDDLE_FORM(kVups4xDmXSign0, "vups.4x $a, $b, $c, upssign0", kMv, "aaa ... bbbb . cc 000100111",
    kUpshift, kNone, 0, out(kDm), in(kX), in(kS), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0))
HEDDLE_FORM(kVups4xDmXSign1, "vups.4x $a, $b, $c, upssign1", kMv, "aaa ... bbbb . cc 100100111",
    kUpshift, kNone, 0, out(kDm), in(kX), in(kS), out(kSrUpsOverflow), in(kCrSat), in(kCrUpsMode), in(kUpsSign0 + 1))
