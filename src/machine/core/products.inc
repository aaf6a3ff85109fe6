// The dense modes of the multiplier. After its name, a row is a ProductShape: intrinsic; sums,
// precision and variant; bits of a and of b; rows, depth and columns; the strides of a and of b.

// Row-major matrices
HEDDLE_PRODUCT(kMatrix8By8,       "8x8_8x8", kInteger32, 1, 0,   8,  8,  8, 8, 8,  {8, 0, 1}, {0, 1, 8})
HEDDLE_PRODUCT(kMatrix8By8Flat,   "4x8_8x16", kInteger32, 1, 6,  8,  8,  4, 8, 16, {8, 0, 1}, {0, 1, 16})
HEDDLE_PRODUCT(kMatrix16By8,      "8x4_4x8", kInteger32, 2, 0,  16,  8,  8, 4, 8,  {4, 0, 1}, {0, 1, 8})
HEDDLE_PRODUCT(kMatrix16By16,     "8x2_2x8", kInteger32, 3, 0,  16, 16,  8, 2, 8,  {2, 0, 1}, {0, 1, 8})
HEDDLE_PRODUCT(kMatrix16By8Wide,  "4x8_8x8", kInteger64, 2, 0,  16,  8,  4, 8, 8,  {8, 0, 1}, {0, 1, 8})
HEDDLE_PRODUCT(kMatrix16By16Wide, "4x4_4x8", kInteger64, 3, 0,  16, 16,  4, 4, 8,  {4, 0, 1}, {0, 1, 8})
HEDDLE_PRODUCT(kMatrix32By16Wide, "4x2_2x8", kInteger64, 0, 0,  32, 16,  4, 2, 8,  {2, 0, 1}, {0, 1, 8})

// Lane by lane. With y registers, a depth of 2 adds the product of their upper halves.
HEDDLE_PRODUCT(kLanes8,      "elem_64", kInteger32, 1, 1,   8,  8,  1, 2, 64,  {0, 1, 64}, {0, 1, 64})
HEDDLE_PRODUCT(kLanes16,     "elem_64", kInteger32, 3, 1,  16, 16,  1, 1, 64,  {0, 1, 0},  {0, 1, 0})
HEDDLE_PRODUCT(kLanes16Wide, "elem_32", kInteger64, 3, 2,  16, 16,  1, 2, 32,  {0, 1, 32}, {0, 1, 32})
HEDDLE_PRODUCT(kLanesBfloat, "elem_64", kFloat,     3, 1,  16, 16,  1, 1, 64,  {0, 1, 0},  {0, 1, 0})

// b slides along a: as eight taps, or as eight taps for each of eight interleaved channels.
HEDDLE_PRODUCT(kTaps8,        "conv_64x8",    kInteger32, 1, 4,  8, 8,  1, 8, 64,  {0, 1, 1}, {0, 0, 1})
HEDDLE_PRODUCT(kChannelTaps8, "conv_8x8_8ch", kInteger32, 1, 2,  8, 8,  8, 8, 8,   {8, 1, 8}, {0, 1, 8})

// Of ex registers, in which each eight mantissas share an exponent. b is given transposed.
HEDDLE_PRODUCT(kMatrixBlockFloat, "8x8_8x8T", kFloat, 1, 0,  8, 8,  8, 8, 8,  {8, 0, 1}, {0, 8, 1})
