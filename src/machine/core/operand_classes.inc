// What an instruction's field can name, and with which code.
//
// A register class lists runs {first register, count, its code, step between codes}. An immediate
// class gives the range of its field and the factor between field and value.
//
// The facts are from AIE2PRegisterInfo.td, AIE2PImmOperands.td and AIE2PMCCodeEmitterGen.inc in
// Xilinx/llvm-aie at commit 1b54f072 (Apache-2.0 WITH LLVM-exception, (c) 2024 Advanced Micro
// Devices, Inc.).

HEDDLE_REGISTER_CLASS(kR, {kR0, 32, 0})
HEDDLE_REGISTER_CLASS(kRHigh, {kR0 + 16, 16, 0})
HEDDLE_REGISTER_CLASS(kFifoPosition, {kR0 + 24, 2, 0})
HEDDLE_REGISTER_CLASS(kPair, {kPair0, 16, 0})
HEDDLE_REGISTER_CLASS(kP, {kP0, 8, 0})
HEDDLE_REGISTER_CLASS(kFifoPointer, {kP0, 2, 0})
HEDDLE_REGISTER_CLASS(kM, {kM0, 8, 0})
HEDDLE_REGISTER_CLASS(kDj, {kDj0, 8, 0})
HEDDLE_REGISTER_CLASS(kDc, {kDc0, 8, 0})
HEDDLE_REGISTER_CLASS(kDcLow, {kDc0, 4, 0})
HEDDLE_REGISTER_CLASS(kDcHigh, {kDc0 + 4, 4, 0})
HEDDLE_REGISTER_CLASS(kD, {kD0, 8, 0})
HEDDLE_REGISTER_CLASS(kDLow, {kD0, 4, 0})
HEDDLE_REGISTER_CLASS(kDHigh, {kD0 + 4, 4, 0})
HEDDLE_REGISTER_CLASS(kS, {kS0, 4, 0})
HEDDLE_REGISTER_CLASS(kAddressTarget, {kP0, 8, 4, 8}, {kM0, 8, 3, 8}, {kDn0, 8, 2, 8},
    {kDj0, 8, 1, 8}, {kDc0, 8, 0, 8})
HEDDLE_REGISTER_CLASS(kAddressSource, {kR0, 32, 0, 4}, {kP0, 8, 2, 16}, {kM0, 8, 13, 16},
    {kDn0, 8, 9, 16}, {kDj0, 8, 5, 16}, {kDc0, 8, 1, 16})
HEDDLE_REGISTER_CLASS(kAluTarget, {kR0, 32, 0, 2}, {kLc, 1, 1})
HEDDLE_REGISTER_CLASS(kLoadConstantTarget, {kR0, 32, 0, 4}, {kP0, 8, 13, 16}, {kM0, 8, 2, 16},
    {kDn0, 8, 6, 16}, {kDj0, 8, 10, 16}, {kDc0, 8, 14, 16}, {kLc, 1, 21})
HEDDLE_REGISTER_CLASS(kSpillable, {kR0, 32, 2, 4}, {kP0, 8, 3, 16}, {kM0, 8, 0, 16},
    {kDn0, 8, 4, 16}, {kDj0, 8, 8, 16}, {kDc0, 8, 12, 16}, {kEh0, 12, 1, 8}, {kEl0, 12, 5, 8},
    {kLr, 1, 7})
HEDDLE_REGISTER_CLASS(kStreamSource, {kR0, 32, 0, 4}, {kP0, 8, 13, 16}, {kM0, 8, 2, 16},
    {kDn0, 8, 6, 16}, {kDj0, 8, 10, 16}, {kDc0, 8, 14, 16})
HEDDLE_REGISTER_CLASS(kMoveTarget, {kR0, 32, 1, 4}, {kP0, 8, 6, 16}, {kM0, 8, 0, 16},
    {kDn0, 8, 4, 16}, {kDj0, 8, 8, 16}, {kDc0, 8, 12, 16}, {kS0, 4, 14, 32}, {kSrCarry, 1, 2},
    {kSrSs0, 1, 98}, {kSrMs0, 1, 82}, {kSrSrsOverflow, 1, 90}, {kSrUpsOverflow, 1, 114},
    {kSrFifoOverflow, 1, 66}, {kSrFifoUnderflow, 1, 74}, {kSrSparseOverflow, 1, 106},
    {kSrFpFlags, 1, 50}, {kSrF2iFlags, 1, 26}, {kSrF2fFlags, 1, 18}, {kSrF2bFlags, 1, 10},
    {kSrFpNlf, 1, 58}, {kSrFixToFloat, 1, 42}, {kSrFloatToFix, 1, 34}, {kCrSat, 1, 39},
    {kCrRnd, 1, 123}, {kCrFpMask, 1, 107}, {kCrF2iMask, 1, 11}, {kCrF2fMask, 1, 115},
    {kCrF2bMask, 1, 51}, {kCrSrsMode, 1, 71}, {kCrUpsMode, 1, 103}, {kCrUnpackSize, 1, 23},
    {kCrPackSize, 1, 59}, {kCrScdEnable, 1, 7}, {kCrMcdEnable, 1, 91}, {kCrFpNlfMask, 1, 27},
    {kCrFixToFloatMask, 1, 43}, {kCrFloatToFixMask, 1, 75}, {kSrsSign0, 2, 62, 64},
    {kUpsSign0, 2, 3, 64}, {kPackSign0, 2, 30, 64}, {kUnpackSign0, 2, 35, 64},
    {kVaddSign0, 2, 19, 64}, {kLe, 1, 55}, {kLs, 1, 15}, {kLr, 1, 119}, {kSp, 1, 79}, {kLc, 1, 87})
HEDDLE_REGISTER_CLASS(kMoveSource, {kR0, 32, 1, 4}, {kP0, 8, 6, 16}, {kM0, 8, 0, 16},
    {kDn0, 8, 4, 16}, {kDj0, 8, 8, 16}, {kDc0, 8, 12, 16}, {kS0, 4, 14, 32}, {kSrCarry, 1, 2},
    {kSrSs0, 1, 98}, {kSrMs0, 1, 82}, {kSrSrsOverflow, 1, 90}, {kSrUpsOverflow, 1, 114},
    {kSrFifoOverflow, 1, 66}, {kSrFifoUnderflow, 1, 74}, {kSrSparseOverflow, 1, 106},
    {kSrFpFlags, 1, 50}, {kSrF2iFlags, 1, 26}, {kSrF2fFlags, 1, 18}, {kSrF2bFlags, 1, 10},
    {kSrFpNlf, 1, 58}, {kSrFixToFloat, 1, 42}, {kSrFloatToFix, 1, 34}, {kCrSat, 1, 39},
    {kCrRnd, 1, 123}, {kCrFpMask, 1, 107}, {kCrF2iMask, 1, 11}, {kCrF2fMask, 1, 115},
    {kCrF2bMask, 1, 51}, {kCrSrsMode, 1, 71}, {kCrUpsMode, 1, 103}, {kCrUnpackSize, 1, 23},
    {kCrPackSize, 1, 59}, {kCrScdEnable, 1, 7}, {kCrMcdEnable, 1, 91}, {kCrFpNlfMask, 1, 27},
    {kCrFixToFloatMask, 1, 43}, {kCrFloatToFixMask, 1, 75}, {kSrsSign0, 2, 62, 64},
    {kUpsSign0, 2, 3, 64}, {kPackSign0, 2, 30, 64}, {kUnpackSign0, 2, 35, 64},
    {kVaddSign0, 2, 19, 64}, {kLe, 1, 119}, {kLs, 1, 79}, {kLr, 1, 15}, {kSp, 1, 47}, {kLc, 1, 55},
    {kCoreId, 1, 87})
HEDDLE_REGISTER_CLASS(kControl, {kCrSat, 1, 14}, {kCrRnd, 1, 10}, {kCrFpMask, 1, 6},
    {kCrF2iMask, 1, 4}, {kCrF2fMask, 1, 2}, {kCrF2bMask, 1, 0}, {kCrSrsMode, 1, 12},
    {kCrUpsMode, 1, 16}, {kCrUnpackSize, 1, 18}, {kCrPackSize, 1, 8}, {kCrScdEnable, 1, 27},
    {kCrMcdEnable, 1, 11}, {kSrsSign0, 2, 3, 16}, {kUpsSign0, 2, 5, 16}, {kPackSign0, 2, 1, 16},
    {kUnpackSign0, 2, 7, 16}, {kVaddSign0, 2, 9, 16})
HEDDLE_REGISTER_CLASS(kEl, {kEl0, 12, 0})
HEDDLE_REGISTER_CLASS(kEh, {kEh0, 12, 0})
HEDDLE_REGISTER_CLASS(kQ, {kQ0, 4, 0})
HEDDLE_REGISTER_CLASS(kW, {kWl0, 12, 1, 2}, {kWh0, 12, 0, 2})
HEDDLE_REGISTER_CLASS(kX, {kX0, 12, 0})
HEDDLE_REGISTER_CLASS(kY, {kY0, 6, 0})
HEDDLE_REGISTER_CLASS(kBm, {kBmll0, 5, 0, 4}, {kBmlh0, 5, 1, 4}, {kBmhl0, 5, 2, 4},
    {kBmhh0, 5, 3, 4})
HEDDLE_REGISTER_CLASS(kBmLow, {kBmll0, 4, 0, 4}, {kBmlh0, 4, 1, 4}, {kBmhl0, 4, 2, 4},
    {kBmhh0, 4, 3, 4})
HEDDLE_REGISTER_CLASS(kCm, {kCml0, 5, 0, 2}, {kCmh0, 5, 1, 2})
HEDDLE_REGISTER_CLASS(kDm, {kDm0, 5, 0})
HEDDLE_REGISTER_CLASS(kVector512, {kBmll0, 5, 0, 8}, {kBmlh0, 5, 2, 8}, {kBmhl0, 5, 4, 8},
    {kBmhh0, 5, 6, 8}, {kX0, 12, 1, 4}, {kLfl0, 2, 11, 32}, {kLfh0, 2, 3, 32}, {kLfe, 1, 19},
    {kSfl, 1, 27}, {kSfh, 1, 51})
HEDDLE_REGISTER_CLASS(kEx, {kEx0, 12, 0})
HEDDLE_REGISTER_CLASS(kEy, {kEy0, 6, 0})
HEDDLE_REGISTER_CLASS(kQx, {kQx0, 4, 0})
HEDDLE_REGISTER_CLASS(kQy, {kQy0, 2, 0})
HEDDLE_REGISTER_CLASS(kQex, {kQex0, 4, 0})
HEDDLE_REGISTER_CLASS(kQey, {kQey0, 2, 0})
HEDDLE_REGISTER_CLASS(kLoadFifo, {kLf0, 2, 0})
HEDDLE_REGISTER_CLASS(kFifoHalf, {kLfl0, 2, 1, 4}, {kLfh0, 2, 0, 4}, {kLfe, 1, 2}, {kSfl, 1, 3},
    {kSfh, 1, 6})

HEDDLE_IMMEDIATE_CLASS(kUnsigned1, 0, 1, 1)
HEDDLE_IMMEDIATE_CLASS(kUnsigned2, 0, 3, 1)
HEDDLE_IMMEDIATE_CLASS(kUnsigned3, 0, 7, 1)
HEDDLE_IMMEDIATE_CLASS(kUnsigned5, 0, 31, 1)
HEDDLE_IMMEDIATE_CLASS(kUnsigned6, 0, 63, 1)
HEDDLE_IMMEDIATE_CLASS(kProgramAddress, 0, 1048575, 1)
HEDDLE_IMMEDIATE_CLASS(kSigned4, -8, 7, 1)
HEDDLE_IMMEDIATE_CLASS(kSigned7, -64, 63, 1)
HEDDLE_IMMEDIATE_CLASS(kSigned8, -128, 127, 1)
HEDDLE_IMMEDIATE_CLASS(kSigned11, -1024, 1023, 1)
HEDDLE_IMMEDIATE_CLASS(kSigned32, INT32_MIN, INT32_MAX, 1)
HEDDLE_IMMEDIATE_CLASS(kSigned4Times2, -8, 7, 2)
HEDDLE_IMMEDIATE_CLASS(kSigned4Times4, -8, 7, 4)
HEDDLE_IMMEDIATE_CLASS(kSigned4Times16, -8, 7, 16)
HEDDLE_IMMEDIATE_CLASS(kSigned4Times32, -8, 7, 32)
HEDDLE_IMMEDIATE_CLASS(kSigned4Times64, -8, 7, 64)
HEDDLE_IMMEDIATE_CLASS(kSigned13Times64, -4096, 4095, 64)
HEDDLE_IMMEDIATE_CLASS(kNegative9Times4, -512, -1, 4)
HEDDLE_IMMEDIATE_CLASS(kNegative9Times16, -512, -1, 16)
HEDDLE_IMMEDIATE_CLASS(kNegative9Times32, -512, -1, 32)
HEDDLE_IMMEDIATE_CLASS(kNegative9Times64, -512, -1, 64)
