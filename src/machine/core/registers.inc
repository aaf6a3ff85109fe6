// The register families of AIE2P: first register, name, count, bits in each.
//
// Names are from AIE2PRegisterInfo.td in Xilinx/llvm-aie (Apache-2.0 WITH LLVM-exception), widths
// from there and from xaie2pgbl_params.h in Xilinx/aie-rt (MIT). Where neither gives the width of
// a status or control register, it has 32 bits here.

// Scalars, and the address generators' pointers, modifiers, sizes, strides and counts
HEDDLE_REGISTERS(kR0, "r", 32, 32)
HEDDLE_REGISTERS(kP0, "p", 8, 20)
HEDDLE_REGISTERS(kM0, "m", 8, 20)
HEDDLE_REGISTERS(kDn0, "dn", 8, 20)
HEDDLE_REGISTERS(kDj0, "dj", 8, 20)
HEDDLE_REGISTERS(kDc0, "dc", 8, 20)

// Shift counts, and halves of shared exponents
HEDDLE_REGISTERS(kS0, "s", 4, 6)
HEDDLE_REGISTERS(kEl0, "el", 12, 32)
HEDDLE_REGISTERS(kEh0, "eh", 12, 32)

// Stack, return address, hardware loop and the tile's position
HEDDLE_REGISTERS(kSp, "sp", 1, 20)
HEDDLE_REGISTERS(kLr, "lr", 1, 20)
HEDDLE_REGISTERS(kLs, "ls", 1, 20)
HEDDLE_REGISTERS(kLe, "le", 1, 20)
HEDDLE_REGISTERS(kLc, "lc", 1, 32)
HEDDLE_REGISTERS(kCoreId, "core_id", 1, 32)

// Status
HEDDLE_REGISTERS(kSrCarry, "srcarry", 1, 1)
HEDDLE_REGISTERS(kSrSs0, "srss0", 1, 2)
HEDDLE_REGISTERS(kSrMs0, "srms0", 1, 1)
HEDDLE_REGISTERS(kSrSrsOverflow, "srsrs_of", 1, 1)
HEDDLE_REGISTERS(kSrUpsOverflow, "srups_of", 1, 1)
HEDDLE_REGISTERS(kSrFifoOverflow, "srfifo_of", 1, 1)
HEDDLE_REGISTERS(kSrFifoUnderflow, "srfifo_uf", 1, 1)
HEDDLE_REGISTERS(kSrSparseOverflow, "srsparse_of", 1, 1)
HEDDLE_REGISTERS(kSrFpFlags, "srfpflags", 1, 5)
HEDDLE_REGISTERS(kSrF2iFlags, "srf2iflags", 1, 5)
HEDDLE_REGISTERS(kSrF2fFlags, "srf2fflags", 1, 5)
HEDDLE_REGISTERS(kSrF2bFlags, "srf2bflags", 1, 32)
HEDDLE_REGISTERS(kSrFpNlf, "srfpnlf", 1, 32)
HEDDLE_REGISTERS(kSrFixToFloat, "srfpcnvfx2fl", 1, 32)
HEDDLE_REGISTERS(kSrFloatToFix, "srfpcnvfl2fx", 1, 32)

// Control
HEDDLE_REGISTERS(kCrSat, "crsat", 1, 2)
HEDDLE_REGISTERS(kCrRnd, "crrnd", 1, 4)
HEDDLE_REGISTERS(kCrFpMask, "crfpmask", 1, 5)
HEDDLE_REGISTERS(kCrF2iMask, "crf2imask", 1, 5)
HEDDLE_REGISTERS(kCrF2fMask, "crf2fmask", 1, 5)
HEDDLE_REGISTERS(kCrF2bMask, "crf2bmask", 1, 32)
HEDDLE_REGISTERS(kCrSrsMode, "crsrsmode", 1, 1)
HEDDLE_REGISTERS(kCrUpsMode, "crupsmode", 1, 1)
HEDDLE_REGISTERS(kCrUnpackSize, "crunpacksize", 1, 1)
HEDDLE_REGISTERS(kCrPackSize, "crpacksize", 1, 1)
HEDDLE_REGISTERS(kCrScdEnable, "crscden", 1, 1)
HEDDLE_REGISTERS(kCrMcdEnable, "crmcden", 1, 1)
HEDDLE_REGISTERS(kCrFpNlfMask, "crfpnlfmask", 1, 32)
HEDDLE_REGISTERS(kCrFixToFloatMask, "crfpcnvfx2flmask", 1, 32)
HEDDLE_REGISTERS(kCrFloatToFixMask, "crfpcnvfl2fxmask", 1, 32)
HEDDLE_REGISTERS(kSrsSign0, "srssign", 2, 1)
HEDDLE_REGISTERS(kUpsSign0, "upssign", 2, 1)
HEDDLE_REGISTERS(kPackSign0, "packsign", 2, 1)
HEDDLE_REGISTERS(kUnpackSign0, "unpacksign", 2, 1)
HEDDLE_REGISTERS(kVaddSign0, "vaddsign", 2, 1)

// Groups of the above
HEDDLE_REGISTERS(kPair0, "", 16, 64)
HEDDLE_REGISTERS(kD0, "d", 8, 80)

// Masks, vectors, and vectors with exponents or masks
HEDDLE_REGISTERS(kQ0, "q", 4, 128)
HEDDLE_REGISTERS(kWl0, "wl", 12, 256)
HEDDLE_REGISTERS(kWh0, "wh", 12, 256)
HEDDLE_REGISTERS(kX0, "x", 12, 512)
HEDDLE_REGISTERS(kY0, "y", 6, 1024)
HEDDLE_REGISTERS(kEx0, "ex", 12, 576)
HEDDLE_REGISTERS(kEy0, "ey", 6, 1152)
HEDDLE_REGISTERS(kQx0, "qx", 4, 640)
HEDDLE_REGISTERS(kQy0, "qy", 2, 1280)
HEDDLE_REGISTERS(kQex0, "qex", 4, 704)
HEDDLE_REGISTERS(kQey0, "qey", 2, 1408)

// Accumulators
HEDDLE_REGISTERS(kBmll0, "bmll", 5, 512)
HEDDLE_REGISTERS(kBmlh0, "bmlh", 5, 512)
HEDDLE_REGISTERS(kBmhl0, "bmhl", 5, 512)
HEDDLE_REGISTERS(kBmhh0, "bmhh", 5, 512)
HEDDLE_REGISTERS(kCml0, "cml", 5, 1024)
HEDDLE_REGISTERS(kCmh0, "cmh", 5, 1024)
HEDDLE_REGISTERS(kDm0, "dm", 5, 2048)

// Load and store FIFOs
HEDDLE_REGISTERS(kLfl0, "lfl", 2, 512)
HEDDLE_REGISTERS(kLfh0, "lfh", 2, 512)
HEDDLE_REGISTERS(kLf0, "lf", 2, 1024)
HEDDLE_REGISTERS(kLfe, "lfe", 1, 512)
HEDDLE_REGISTERS(kSfl, "sfl", 1, 512)
HEDDLE_REGISTERS(kSfh, "sfh", 1, 512)
HEDDLE_REGISTERS(kSf, "sf", 1, 1024)
