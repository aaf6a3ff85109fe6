// The vector rows of machine.cpp's table. A mnemonic that ends in .s or .u has signed or unsigned
// lanes, and one that ends in .x, .w or .bm moves a register of that class.

Row("part", "V:V#", {}, codegen::kTakesPart),
Row("part", "r:l#", {}, codegen::kTakesPart),
Row("join", "V:",     {}, codegen::kJoinsParts),
Row("join", "V:V",    {}, codegen::kJoinsParts),
Row("join", "V:VV",   {}, codegen::kJoinsParts),
Row("join", "d:bbb",  {}, codegen::kJoinsParts),
Row("join", "d:bbbb", {}, codegen::kJoinsParts),
Row("join", "l:r",    {}, codegen::kJoinsParts),
Row("join", "l:rr",   {}, codegen::kJoinsParts),
Row("vmov", "X:X", {{{kVmovVector512Vector512, "R0"}}}),
Row("vclr", "d:",  {{{kVclr, "R"}}}),

HEDDLE_LOADS("vlda.x", kVldaX, "x", 64),
HEDDLE_LOADS("vldb.x", kVldbX, "x", 64),
HEDDLE_LOADS("vlda.w", kVldaW, "w", 32),
HEDDLE_LOADS("vldb.w", kVldbW, "w", 32),
HEDDLE_LOADS("vlda.128", kVlda128, "w", 16),
HEDDLE_LOADS("vldb.128", kVldb128, "w", 16),
HEDDLE_LOADS("vlda.bm", kVldaBm, "b", 64),
HEDDLE_STORES("vst.x", kVstX, "x", 64),
HEDDLE_STORES("vst.w", kVstW, "w", 32),
HEDDLE_STORES("vst.128", kVst128, "w", 16),
HEDDLE_STORES("vst.bm", kVstBm, "b", 64),
Row("vldb.4x16.lo", "w:w", {{{kVldb4x16Lo, "R0"}}}, kLoads, 2),
Row("vldb.4x16.hi", "w:w", {{{kVldb4x16Hi, "R0"}}}, kLoads, 2),
Row("vldb.4x32.lo", "w:w", {{{kVldb4x32Lo, "R0"}}}, kLoads, 4),
Row("vldb.4x32.hi", "w:w", {{{kVldb4x32Hi, "R0"}}}, kLoads, 4),

// `n` is the sign register: it holds its own number.
#define HEDDLE_SIGNED_LANES(bits, mask, flags, sign, n)                                               \
  Row("vlt." #bits sign, mask ":xx", {{{kVlt##bits##Sign##n, "R01"}}}).reading(kAddModes[n]),         \
  Row("vge." #bits sign, mask ":xx", {{{kVge##bits##Sign##n, "R01"}}}).reading(kAddModes[n]),         \
  Row("vmin." #bits sign, "x:xx", {{{kVminGe##bits##Sign##n, "R01"}}}).reading(kAddModes[n], flags),  \
  Row("vmax." #bits sign, "x:xx", {{{kVmaxLt##bits##Sign##n, "R01"}}}).reading(kAddModes[n], flags),  \
  Row("vextract." #bits sign, "r:x#", {{{kVextract##bits##ImmSign##n, "R0#"}}}).reading(kAddModes[n]), \
  Row("vextract." #bits sign, "r:xr", {{{kVextract##bits##RSign##n, "R01"}}}).reading(kAddModes[n])
#define HEDDLE_LANES(bits, mask, flags)                                                           \
  Row("vadd." #bits, "x:xx", {{{kVadd##bits, "R01"}}}),                                           \
  Row("vsub." #bits, "x:xx", {{{kVsub##bits, "R01"}}}),                                           \
  Row("vabs." #bits ".s", "x:x", {{{kVabsGtz##bits##Sign1, "R0"}}}).reading(kAddModes[1], flags), \
  Row("veqz." #bits, mask ":x", {{{kVeqz##bits, "R0"}}}),                                         \
  Row("vsel." #bits, "x:xx" mask, {{{kVsel##bits, "R012"}}}),                                     \
  Row("vbcst." #bits, "x:r", {{{kVbcst##bits, "R0"}}}),                                           \
  Row("vextbcst." #bits, "x:x#", {{{kVextbcst##bits##Imm, "R0#"}}}),                              \
  Row("vinsert." #bits, "x:xrr", {{{kVinsert##bits, "R012"}}}).fixed(2, 29),                       \
  HEDDLE_SIGNED_LANES(bits, mask, flags, ".u", 0),                                                \
  HEDDLE_SIGNED_LANES(bits, mask, flags, ".s", 1)
HEDDLE_LANES(8, "l", kLongFlags),
HEDDLE_LANES(16, "h", kShortFlags),
HEDDLE_LANES(32, "h", kShortFlags),
#undef HEDDLE_LANES
#undef HEDDLE_SIGNED_LANES

Row("vband", "x:xx", {{{kVband, "R01"}}}),
Row("vbor",  "x:xx", {{{kVbor, "R01"}}}),
Row("vbcst.64",     "x:l",  {{{kVbcst64, "R0"}}}),
Row("vextbcst.64",  "x:x#", {{{kVextbcst64Imm, "R0#"}}}),
Row("vextbcst.128", "x:x#", {{{kVextbcst128Imm, "R0#"}}}),
Row("vextbcstshfl.16",  "x:xrr", {{{kVextbcstshfl16, "R012"}}}).fixed(2, 29),
Row("vextbcstshfl.32",  "x:xrr", {{{kVextbcstshfl32, "R012"}}}).fixed(2, 29),
Row("vextbcstshfl.64",  "x:xrr", {{{kVextbcstshfl64, "R012"}}}).fixed(2, 29),
Row("vextbcstshfl.128", "x:xrr", {{{kVextbcstshfl128, "R012"}}}).fixed(2, 29),
Row("vshift",   "x:xxr", {{{kVshift, "R012"}}}),
Row("vshuffle", "x:xxr", {{{kVshuffleXXX, "R012"}}}),

#define HEDDLE_CONVERSIONS(sign, n)                                                           \
  Row("vups.2x" sign, "b:ws", {{{kVups2xBmWSign##n, "R01"}}}).reading(kUpshiftModes[n]),      \
  Row("vups.2x" sign, "c:xs", {{{kVups2xCmXSign##n, "R01"}}}).reading(kUpshiftModes[n]),      \
  Row("vups.4x" sign, "c:ws", {{{kVups4xCmWSign##n, "R01"}}}).reading(kUpshiftModes[n]),      \
  Row("vups.4x" sign, "d:xs", {{{kVups4xDmXSign##n, "R01"}}}).reading(kUpshiftModes[n]),      \
  Row("vsrs.2x" sign, "w:bs", {{{kVsrs2xWBmSign##n, "R01"}}}).reading(kShiftRoundModes[n]),   \
  Row("vsrs.2x" sign, "x:cs", {{{kVsrs2xXCmSign##n, "R01"}}}).reading(kShiftRoundModes[n]),   \
  Row("vsrs.4x" sign, "w:cs", {{{kVsrs4xWCmSign##n, "R01"}}}).reading(kShiftRoundModes[n]),   \
  Row("vsrs.4x" sign, "x:ds", {{{kVsrs4xXDmSign##n, "R01"}}}).reading(kShiftRoundModes[n]),   \
  Row("vunpack" sign, "x:w",  {{{kVunpackXWSign##n, "R0"}}}).reading(kUnpackModes[n]),        \
  Row("vunpack" sign, "y:x",  {{{kVunpackYXSign##n, "R0"}}}).reading(kUnpackModes[n])
HEDDLE_CONVERSIONS(".u", 0),
HEDDLE_CONVERSIONS(".s", 1),
#undef HEDDLE_CONVERSIONS
Row("vconv.fp32.bf16", "b:w", {{{kVconvFp32Bf16BmW, "R0"}}}),
Row("vconv.fp32.bf16", "c:x", {{{kVconvFp32Bf16CmX, "R0"}}}),
Row("vconv.bf16.fp32", "w:b", {{{kVconvBf16Fp32WBm, "R0"}}}).reading(kRoundFloatModes),
Row("vconv.bf16.fp32", "x:c", {{{kVconvBf16Fp32XCm, "R0"}}}).reading(kRoundFloatModes),

// The last operand is the control word.
#define HEDDLE_PRODUCTS(name, form, sum, roles, modes)                    \
  Row(name, "d:" sum "xxr", {{{form##XX, roles}}}).reading(modes),        \
  Row(name, "d:" sum "yyr", {{{form##YY, roles}}}).reading(modes)
HEDDLE_PRODUCTS("vmul",    kVmul,    "",  "R012",  {}),
HEDDLE_PRODUCTS("vnegmul", kVnegmul, "",  "R012",  {}),
HEDDLE_PRODUCTS("vmac",    kVmac,    "d", "R0123", {}),
HEDDLE_PRODUCTS("vmsc",    kVmsc,    "d", "R0123", {}),
HEDDLE_PRODUCTS("vmul.f",  kVmulF,   "",  "R012",  kFloatModes),
HEDDLE_PRODUCTS("vmac.f",  kVmacF,   "d", "R0123", kFloatModes),
HEDDLE_PRODUCTS("vmsc.f",  kVmscF,   "d", "R0123", kFloatModes),
#undef HEDDLE_PRODUCTS
Row("vadd",   "d:ddr", {{{kVadd, "R012"}}}),
Row("vsub",   "d:ddr", {{{kVsub, "R012"}}}),
Row("vadd.f", "d:ddr", {{{kVaddF, "R012"}}}).reading(kFloatModes),
Row("vsub.f", "d:ddr", {{{kVsubF, "R012"}}}).reading(kFloatModes),
