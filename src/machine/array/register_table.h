// The tables behind registers.h. They are in a header so that the encoders can look their fields up
// by name while they are compiled; nothing outside this folder includes it.
//
// Names, offsets and fields are those of aie-rt (MIT licence), driver/src/global/xaie2pgbl_params.h
// at commit 3640b76. Trace, event routing, interrupts, ECC reporting and the debug views of vector
// registers are left out.
#pragma once

#include "machine/array/registers.h"

namespace heddle::machine::table {

using enum RegisterRole;

// clang-format off

// Layouts: {name, lowest bit, width}. One that several kinds of tile share is named for the first.
namespace layout {

inline constexpr RegisterField kDatamemory[] = {{"DATA", 0, 32}};
inline constexpr RegisterField kTimerControl[] = {{"RESET_EVENT", 8, 7}, {"RESET", 31, 1}};
inline constexpr RegisterField kEventGenerate[] = {{"EVENT", 0, 7}};
inline constexpr RegisterField kTimerLow[] = {{"TIMERLOW", 0, 32}};
inline constexpr RegisterField kTimerHigh[] = {{"TIMERHIGH", 0, 32}};
inline constexpr RegisterField kZeroisation[] = {kMemoryZeroisation};
inline constexpr RegisterField kComputeDmaBd0[] = {
    {"BUFFER_LENGTH", 0, 14}, {"BASE_ADDRESS", 14, 14}};
inline constexpr RegisterField kComputeDmaBd1[] = {
    {"PACKET_TYPE", 16, 3}, {"PACKET_ID", 19, 5}, {"OUT_OF_ORDER_BD_ID", 24, 6},
    {"ENABLE_PACKET", 30, 1}, {"ENABLE_COMPRESSION", 31, 1}};
inline constexpr RegisterField kComputeDmaBd2[] = {{"D0_STEPSIZE", 0, 13}, {"D1_STEPSIZE", 13, 13}};
inline constexpr RegisterField kComputeDmaBd3[] = {
    {"D2_STEPSIZE", 0, 13}, {"D0_WRAP", 13, 8}, {"D1_WRAP", 21, 8}};
inline constexpr RegisterField kComputeDmaBd4[] = {
    {"ITERATION_STEPSIZE", 0, 13}, {"ITERATION_WRAP", 13, 6}, {"ITERATION_CURRENT", 19, 6}};
inline constexpr RegisterField kComputeDmaBd5[] = {
    {"LOCK_ACQ_ID", 0, 4}, {"LOCK_ACQ_VALUE", 5, 7}, {"LOCK_ACQ_ENABLE", 12, 1},
    {"LOCK_REL_ID", 13, 4}, {"LOCK_REL_VALUE", 18, 7}, {"VALID_BD", 25, 1}, {"USE_NEXT_BD", 26, 1},
    {"NEXT_BD", 27, 4}, {"TLAST_SUPPRESS", 31, 1}};
inline constexpr RegisterField kComputeDmaS2mmCtrl[] = {
    {"RESET", 1, 1}, {"ENABLE_OUT_OF_ORDER", 3, 1}, {"DECOMPRESSION_ENABLE", 4, 1},
    {"CONTROLLER_ID", 8, 8}, {"FOT_MODE", 16, 2}};
inline constexpr RegisterField kComputeDmaS2mmStartQueue[] = {
    {"START_BD_ID", 0, 4}, {"REPEAT_COUNT", 16, 8}, {"ENABLE_TOKEN_ISSUE", 31, 1}};
inline constexpr RegisterField kComputeDmaMm2sCtrl[] = {
    {"RESET", 1, 1}, {"COMPRESSION_ENABLE", 4, 1}, {"CONTROLLER_ID", 8, 8}};
inline constexpr RegisterField kComputeDmaS2mmStatus[] = {
    {"STATUS", 0, 2}, {"STALLED_LOCK_ACQ", 2, 1}, {"STALLED_LOCK_REL", 3, 1},
    {"STALLED_STREAM_STARVATION", 4, 1}, {"STALLED_TCT_OR_COUNT_FIFO_FULL", 5, 1},
    {"ERROR_BD_UNAVAILABLE", 10, 1}, {"ERROR_BD_INVALID", 11, 1},
    {"ERROR_FOT_LENGTH_EXCEEDED", 12, 1}, {"ERROR_FOT_BDS_PER_TASK", 13, 1},
    {"TASK_QUEUE_OVERFLOW", 18, 1}, {"CHANNEL_RUNNING", 19, 1}, {"TASK_QUEUE_SIZE", 20, 3},
    {"CUR_BD", 24, 4}};
inline constexpr RegisterField kComputeDmaMm2sStatus[] = {
    {"STATUS", 0, 2}, {"STALLED_LOCK_ACQ", 2, 1}, {"STALLED_LOCK_REL", 3, 1},
    {"STALLED_STREAM_BACKPRESSURE", 4, 1}, {"STALLED_TCT", 5, 1}, {"ERROR_BD_INVALID", 11, 1},
    {"TASK_QUEUE_OVERFLOW", 18, 1}, {"CHANNEL_RUNNING", 19, 1}, {"TASK_QUEUE_SIZE", 20, 3},
    {"CUR_BD", 24, 4}};
inline constexpr RegisterField kComputeDmaS2mmCurrentWriteCount[] = {
    {"CURRENT_WRITE_COUNT", 0, 14}};
inline constexpr RegisterField kDmaS2mmFotCountFifoPop[] = {
    {"WRITE_COUNT", 0, 18}, {"BD_ID", 24, 6}, {"LAST_IN_TASK", 30, 1}, {"VALID", 31, 1}};
inline constexpr RegisterField kLockValue[] = {{"LOCK_VALUE", 0, 6}};
inline constexpr RegisterField kLockFlags16[] = {{"ONE_BIT_PER_LOCK", 0, 16}};
inline constexpr RegisterField kProgramMemory[] = {{"A", 0, 32}};
inline constexpr RegisterField kValue20[] = {{"REGISTER_VALUE", 0, 20}};
inline constexpr RegisterField kValue32[] = {{"REGISTER_VALUE", 0, 32}};
inline constexpr RegisterField kCoreCr1[] = {
    {"SATURATION_MODE", 0, 2}, {"ROUND_MODE", 2, 4}, {"FLOAT_MAC_ZERO_MASK", 6, 1},
    {"FLOAT_MAC_INFINITY_MASK", 7, 1}, {"FLOAT_MAC_INVALID_MASK", 8, 1},
    {"FLOAT_MAC_TINY_MASK", 9, 1}, {"FLOAT_MAC_HUGE_MASK", 10, 1}, {"MCD_ENABLE", 11, 1},
    {"SCD_ENABLE", 12, 1}, {"BFLOAT_TO_INT_ZERO_MASK", 18, 1},
    {"BFLOAT_TO_INT_INVALID_MASK", 20, 1}, {"BFLOAT_TO_INT_TINY_MASK", 21, 1},
    {"BFLOAT_TO_INT_HUGE_MASK", 22, 1}, {"FLOAT_TO_BFLOAT_ZERO_MASK", 23, 1},
    {"FLOAT_TO_BFLOAT_INFINITY_MASK", 24, 1}, {"FLOAT_TO_BFLOAT_INVALID_MASK", 25, 1},
    {"FLOAT_TO_BFLOAT_TINY_MASK", 26, 1}, {"FLOAT_TO_BFLOAT_HUGE_MASK", 27, 1},
    {"UNPACKSIZE", 28, 1}, {"SRS_MODE", 29, 1}, {"UPS_MODE", 30, 1}, {"PACKSIZE", 31, 1}};
inline constexpr RegisterField kCoreCr2[] = {
    {"VADD_SIGN0", 0, 1}, {"VADD_SIGN1", 1, 1}, {"UNPACK_SIGN0", 2, 1}, {"UNPACK_SIGN1", 3, 1},
    {"PACK_SIGN0", 4, 1}, {"PACK_SIGN1", 5, 1}, {"UPS_SIGN0", 6, 1}, {"UPS_SIGN1", 7, 1},
    {"SRS_SIGN0", 8, 1}, {"SRS_SIGN1", 9, 1}};
inline constexpr RegisterField kCoreSr[] = {
    {"CARRY", 0, 1}, {"SS0_SUCCESS", 1, 1}, {"SS0_TLAST", 2, 1}, {"MS0_SUCCESS", 3, 1},
    {"SRS_OVERFLOW", 4, 1}, {"UPS_OVERFLOW", 5, 1}, {"FLOAT_MAC_ZERO_FLAG", 7, 1},
    {"FLOAT_MAC_INFINITY_FLAG", 8, 1}, {"FLOAT_MAC_INVALID_FLAG", 9, 1},
    {"FLOAT_MAC_TINY_FLAG", 10, 1}, {"FLOAT_MAC_HUGE_FLAG", 11, 1},
    {"BFLOAT_TO_INT_ZERO_FLAG", 12, 1}, {"BFLOAT_TO_INT_INVALID_FLAG", 14, 1},
    {"BFLOAT_TO_INT_TINY_FLAG", 15, 1}, {"BFLOAT_TO_INT_HUGE_FLAG", 16, 1},
    {"FLOAT_TO_BFLOAT_ZERO_FLAG", 17, 1}, {"FLOAT_TO_BFLOAT_INFINITY_FLAG", 18, 1},
    {"FLOAT_TO_BFLOAT_INVALID_FLAG", 19, 1}, {"FLOAT_TO_BFLOAT_TINY_FLAG", 20, 1},
    {"FLOAT_TO_BFLOAT_HUGE_FLAG", 21, 1}, {"SPARSE_OVERFLOW", 22, 1}, {"FIFO_OVERFLOW", 23, 1},
    {"FIFO_UNDERFLOW", 24, 1}};
inline constexpr RegisterField kValue6[] = {{"REGISTER_VALUE", 0, 6}};
inline constexpr RegisterField kPerformanceControl0[] = {
    {"CNT0_START_EVENT", 0, 7}, {"CNT0_STOP_EVENT", 8, 7}, {"CNT1_START_EVENT", 16, 7},
    {"CNT1_STOP_EVENT", 24, 7}};
inline constexpr RegisterField kPerformanceControl1[] = {
    {"CNT2_START_EVENT", 0, 7}, {"CNT2_STOP_EVENT", 8, 7}, {"CNT3_START_EVENT", 16, 7},
    {"CNT3_STOP_EVENT", 24, 7}};
inline constexpr RegisterField kPerformanceControl2[] = {
    {"CNT0_RESET_EVENT", 0, 7}, {"CNT1_RESET_EVENT", 8, 7}, {"CNT2_RESET_EVENT", 16, 7},
    {"CNT3_RESET_EVENT", 24, 7}};
inline constexpr RegisterField kPerformanceCounter[] = {{"COUNTER0_VALUE", 0, 32}};
inline constexpr RegisterField kCoreControl[] = {kCoreEnable, kCoreReset};
inline constexpr RegisterField kCoreStatus[] = {
    kCoreEnable, kCoreReset, {"MEMORY_STALL_S", 2, 1}, {"MEMORY_STALL_W", 3, 1},
    {"MEMORY_STALL_N", 4, 1}, {"MEMORY_STALL_E", 5, 1}, {"LOCK_STALL_S", 6, 1},
    {"LOCK_STALL_W", 7, 1}, {"LOCK_STALL_N", 8, 1}, {"LOCK_STALL_E", 9, 1},
    {"STREAM_STALL_SS0", 10, 1}, {"STREAM_STALL_MS0", 12, 1}, {"CASCADE_STALL_SCD", 14, 1},
    {"CASCADE_STALL_MCD", 15, 1}, {"DEBUG_HALT", 16, 1}, {"ECC_ERROR_STALL", 17, 1},
    {"ECC_SCRUBBING_STALL", 18, 1}, {"ERROR_HALT", 19, 1}, kCoreDone,
    {"CORE_PROCESSOR_BUS_STALL", 21, 1}};
inline constexpr RegisterField kEnableEvents[] = {
    {"ENABLE_EVENT", 0, 7}, {"ENABLE_EVENT_OCCURRED", 7, 1}, {"DISABLE_EVENT", 8, 7},
    {"DISABLE_EVENT_OCCURRED", 15, 1}};
inline constexpr RegisterField kResetEvent[] = {{"RESET_EVENT", 0, 7}};
inline constexpr RegisterField kDebugControl0[] = {
    {"DEBUG_HALT_BIT", 0, 1}, {"SINGLE_STEP_COUNT", 2, 4}};
inline constexpr RegisterField kDebugControl1[] = {
    {"DEBUG_RESUME_CORE_EVENT", 0, 7}, {"DEBUG_SINGLESTEP_CORE_EVENT", 8, 7},
    {"DEBUG_HALT_CORE_EVENT0", 16, 7}, {"DEBUG_HALT_CORE_EVENT1", 24, 7}};
inline constexpr RegisterField kDebugControl2[] = {
    {"PC_EVENT_HALT", 0, 1}, {"MEMORY_STALL_HALT", 1, 1}, {"LOCK_STALL_HALT", 2, 1},
    {"STREAM_STALL_HALT", 3, 1}};
inline constexpr RegisterField kDebugStatus[] = {
    {"DEBUG_HALTED", 0, 1}, {"PC_EVENT_HALTED", 1, 1}, {"MEMORY_STALL_HALTED", 2, 1},
    {"LOCK_STALL_HALTED", 3, 1}, {"STREAM_STALL_HALTED", 4, 1}, {"DEBUG_EVENT0_HALTED", 5, 1},
    {"DEBUG_EVENT1_HALTED", 6, 1}};
inline constexpr RegisterField kErrorHaltControl[] = {{"ERROR_HALT", 0, 1}};
inline constexpr RegisterField kErrorHaltEvent[] = {{"ERROR_HALT_CORE_EVENT", 0, 7}};
inline constexpr RegisterField kCoreProcessorBus[] = {{"ENABLE", 0, 1}, {"SLVERR_ON_ACCESS", 2, 1}};
inline constexpr RegisterField kEccControl[] = {
    {"STALL_CORE_CONTROL", 0, 1}, {"UNSTALL_CORE", 1, 1}};
inline constexpr RegisterField kAccumulatorControl[] = {{"INPUT", 0, 1}, {"OUTPUT", 1, 1}};
inline constexpr RegisterField kMasterConfig[] = {
    {"CONFIGURATION", 0, 7}, {"DROP_HEADER", 7, 1}, {"PACKET_ENABLE", 30, 1},
    {"MASTER_ENABLE", 31, 1}};
inline constexpr RegisterField kSlaveConfig[] = {{"PACKET_ENABLE", 30, 1}, {"SLAVE_ENABLE", 31, 1}};
inline constexpr RegisterField kSlaveSlot[] = {
    {"ARBIT", 0, 3}, {"MSEL", 4, 2}, {"ENABLE", 8, 1}, {"MASK", 16, 5}, {"ID", 24, 5}};
inline constexpr RegisterField kMergeArbSlave01[] = {
    {"SLAVE_ID_0", 0, 5}, {"PACKET_COUNT_0", 8, 6}, {"SLAVE_ID_1", 16, 5},
    {"PACKET_COUNT_1", 24, 6}};
inline constexpr RegisterField kMergeArbSlave23[] = {
    {"SLAVE_ID_2", 0, 5}, {"PACKET_COUNT_2", 8, 6}, {"SLAVE_ID_3", 16, 5},
    {"PACKET_COUNT_3", 24, 6}};
inline constexpr RegisterField kMergeArbCtrl[] = {{"ENABLE", 0, 1}};
inline constexpr RegisterField kTileControlPacketHandlerStatus[] = {
    {"FIRST_HEADER_PARITY_ERROR", 0, 1}, {"SECOND_HEADER_PARITY_ERROR", 1, 1},
    {"SLVERR_ON_ACCESS", 2, 1}, {"TLAST_ERROR", 3, 1}};
inline constexpr RegisterField kAdaptiveClockGateStatus[] = {{"ACTIVE", 0, 1}};
inline constexpr RegisterField kAdaptiveClockGateAbortPeriod[] = {{"ABORT_PERIOD", 0, 4}};
inline constexpr RegisterField kLockRequest[] = {{"REQUEST_RESULT", 0, 1}};
inline constexpr RegisterField kComputeModuleClockControl[] = {
    {"STREAM_SWITCH_CLOCK_ENABLE", 0, 1}, {"MEMORY_MODULE_CLOCK_ENABLE", 1, 1},
    {"CORE_MODULE_CLOCK_ENABLE", 2, 1}, {"STREAM_SWITCH_ADAPTIVE_CLOCK_GATE", 4, 1},
    {"DMA_ADAPTIVE_CLOCK_GATE", 5, 1}};
inline constexpr RegisterField kComputeModuleResetControl[] = {
    {"STREAM_SWITCH_RESET", 0, 1}, {"MEMORY_MODULE_RESET", 1, 1}, {"CORE_MODULE_RESET", 2, 1}};
inline constexpr RegisterField kTileControl[] = {
    {"ISOLATE_FROM_SOUTH", 0, 1}, {"ISOLATE_FROM_WEST", 1, 1}, {"ISOLATE_FROM_NORTH", 2, 1},
    {"ISOLATE_FROM_EAST", 3, 1}};
inline constexpr RegisterField kMemoryTimerControl[] = {{"RESET_EVENT", 8, 8}, {"RESET", 31, 1}};
inline constexpr RegisterField kMemoryEventGenerate[] = {{"EVENT", 0, 8}};
inline constexpr RegisterField kMemoryControl[] = {
    kMemoryZeroisation, {"MEMORY_INTERLEAVING", 1, 1}};
inline constexpr RegisterField kMemoryDmaBd0[] = {
    {"BUFFER_LENGTH", 0, 17}, {"OUT_OF_ORDER_BD_ID", 17, 6}, {"PACKET_ID", 23, 5},
    {"PACKET_TYPE", 28, 3}, {"ENABLE_PACKET", 31, 1}};
inline constexpr RegisterField kMemoryDmaBd1[] = {
    {"BASE_ADDRESS", 0, 19}, {"USE_NEXT_BD", 19, 1}, {"NEXT_BD", 20, 6}, {"D0_PAD_BEFORE", 26, 6}};
inline constexpr RegisterField kMemoryDmaBd2[] = {
    {"D0_STEPSIZE", 0, 17}, {"D0_WRAP", 17, 10}, {"TLAST_SUPPRESS", 31, 1}};
inline constexpr RegisterField kMemoryDmaBd3[] = {
    {"D1_STEPSIZE", 0, 17}, {"D1_WRAP", 17, 10}, {"D1_PAD_BEFORE", 27, 5}};
inline constexpr RegisterField kMemoryDmaBd4[] = {
    {"D2_STEPSIZE", 0, 17}, {"D2_WRAP", 17, 10}, {"D2_PAD_BEFORE", 27, 4},
    {"ENABLE_COMPRESSION", 31, 1}};
inline constexpr RegisterField kMemoryDmaBd5[] = {
    {"D3_STEPSIZE", 0, 17}, {"D0_PAD_AFTER", 17, 6}, {"D1_PAD_AFTER", 23, 5},
    {"D2_PAD_AFTER", 28, 4}};
inline constexpr RegisterField kMemoryDmaBd6[] = {
    {"ITERATION_STEPSIZE", 0, 17}, {"ITERATION_WRAP", 17, 6}, {"ITERATION_CURRENT", 23, 6}};
inline constexpr RegisterField kMemoryDmaBd7[] = {
    {"LOCK_ACQ_ID", 0, 8}, {"LOCK_ACQ_VALUE", 8, 7}, {"LOCK_ACQ_ENABLE", 15, 1},
    {"LOCK_REL_ID", 16, 8}, {"LOCK_REL_VALUE", 24, 7}, {"VALID_BD", 31, 1}};
inline constexpr RegisterField kMemoryDmaS2mmStartQueue[] = {
    {"START_BD_ID", 0, 6}, {"REPEAT_COUNT", 16, 8}, {"ENABLE_TOKEN_ISSUE", 31, 1}};
inline constexpr RegisterField kMemoryDmaS2mmStatus[] = {
    {"STATUS", 0, 2}, {"STALLED_LOCK_ACQ", 2, 1}, {"STALLED_LOCK_REL", 3, 1},
    {"STALLED_STREAM_STARVATION", 4, 1}, {"STALLED_TCT_OR_COUNT_FIFO_FULL", 5, 1},
    {"ERROR_LOCK_ACCESS_TO_UNAVAILABLE", 8, 1}, {"ERROR_DM_ACCESS_TO_UNAVAILABLE", 9, 1},
    {"ERROR_BD_UNAVAILABLE", 10, 1}, {"ERROR_BD_INVALID", 11, 1},
    {"ERROR_FOT_LENGTH_EXCEEDED", 12, 1}, {"ERROR_FOT_BDS_PER_TASK", 13, 1},
    {"TASK_QUEUE_OVERFLOW", 18, 1}, {"CHANNEL_RUNNING", 19, 1}, {"TASK_QUEUE_SIZE", 20, 3},
    {"CUR_BD", 24, 6}};
inline constexpr RegisterField kMemoryDmaMm2sStatus[] = {
    {"STATUS", 0, 2}, {"STALLED_LOCK_ACQ", 2, 1}, {"STALLED_LOCK_REL", 3, 1},
    {"STALLED_STREAM_BACKPRESSURE", 4, 1}, {"STALLED_TCT", 5, 1},
    {"ERROR_LOCK_ACCESS_TO_UNAVAILABLE", 8, 1}, {"ERROR_DM_ACCESS_TO_UNAVAILABLE", 9, 1},
    {"ERROR_BD_UNAVAILABLE", 10, 1}, {"ERROR_BD_INVALID", 11, 1}, {"TASK_QUEUE_OVERFLOW", 18, 1},
    {"CHANNEL_RUNNING", 19, 1}, {"TASK_QUEUE_SIZE", 20, 3}, {"CUR_BD", 24, 6}};
inline constexpr RegisterField kMemoryDmaS2mmCurrentWriteCount[] = {{"CURRENT_WRITE_COUNT", 0, 17}};
inline constexpr RegisterField kDmaMm2sConstantPadValue[] = {{"CONSTANT_PAD_VALUE", 0, 32}};
inline constexpr RegisterField kLockFlags32[] = {{"ONE_BIT_PER_LOCK", 0, 32}};
inline constexpr RegisterField kMemoryModuleClockControl[] = {
    {"STREAM_SWITCH_CLOCK_ENABLE", 0, 1}, {"MEMORY_MODULE_CLOCK_ENABLE", 1, 1},
    {"STREAM_SWITCH_ADAPTIVE_CLOCK_GATE", 4, 1}, {"DMA_ADAPTIVE_CLOCK_GATE", 5, 1}};
inline constexpr RegisterField kMemoryModuleResetControl[] = {
    {"STREAM_SWITCH_RESET", 0, 1}, {"MEMORY_RESET", 1, 1}};
inline constexpr RegisterField kShimDmaBd0[] = {{"BUFFER_LENGTH", 0, 32}};
inline constexpr RegisterField kShimDmaBd1[] = {{"BASE_ADDRESS_LOW", 2, 30}};
inline constexpr RegisterField kShimDmaBd2[] = {
    {"BASE_ADDRESS_HIGH", 0, 16}, {"PACKET_TYPE", 16, 3}, {"PACKET_ID", 19, 5},
    {"OUT_OF_ORDER_BD_ID", 24, 6}, {"ENABLE_PACKET", 30, 1}};
inline constexpr RegisterField kShimDmaBd3[] = {
    {"D0_STEPSIZE", 0, 20}, {"D0_WRAP", 20, 10}, {"SECURE_ACCESS", 30, 1}};
inline constexpr RegisterField kShimDmaBd4[] = {
    {"D1_STEPSIZE", 0, 20}, {"D1_WRAP", 20, 10}, {"BURST_LENGTH", 30, 2}};
inline constexpr RegisterField kShimDmaBd5[] = {
    {"D2_STEPSIZE", 0, 20}, {"AXQOS", 20, 4}, {"AXCACHE", 24, 4}, {"SMID", 28, 4}};
inline constexpr RegisterField kShimDmaBd6[] = {
    {"ITERATION_STEPSIZE", 0, 20}, {"ITERATION_WRAP", 20, 6}, {"ITERATION_CURRENT", 26, 6}};
inline constexpr RegisterField kShimDmaS2mmCtrl[] = {
    {"PAUSE_MEM", 1, 1}, {"PAUSE_STREAM", 2, 1}, {"ENABLE_OUT_OF_ORDER", 3, 1},
    {"CONTROLLER_ID", 8, 8}, {"FOT_MODE", 16, 2}};
inline constexpr RegisterField kShimDmaMm2sCtrl[] = {
    {"PAUSE_MEM", 1, 1}, {"PAUSE_STREAM", 2, 1}, {"CONTROLLER_ID", 8, 8}};
inline constexpr RegisterField kShimDmaS2mmStatus[] = {
    {"STATUS", 0, 2}, {"STALLED_LOCK_ACQ", 2, 1}, {"STALLED_LOCK_REL", 3, 1},
    {"STALLED_STREAM_STARVATION", 4, 1}, {"STALLED_TCT_OR_COUNT_FIFO_FULL", 5, 1},
    {"ERROR_BD_UNAVAILABLE", 10, 1}, {"ERROR_BD_INVALID", 11, 1},
    {"ERROR_FOT_LENGTH_EXCEEDED", 12, 1}, {"ERROR_FOT_BDS_PER_TASK", 13, 1},
    {"AXI_MM_DECODE_ERROR", 16, 1}, {"AXI_MM_SLAVE_ERROR", 17, 1}, {"TASK_QUEUE_OVERFLOW", 18, 1},
    {"CHANNEL_RUNNING", 19, 1}, {"TASK_QUEUE_SIZE", 20, 3}, {"CUR_BD", 24, 4}};
inline constexpr RegisterField kShimDmaMm2sStatus[] = {
    {"STATUS", 0, 2}, {"STALLED_LOCK_ACQ", 2, 1}, {"STALLED_LOCK_REL", 3, 1},
    {"STALLED_STREAM_BACKPRESSURE", 4, 1}, {"STALLED_TCT", 5, 1}, {"ERROR_BD_INVALID", 11, 1},
    {"AXI_MM_DECODE_ERROR", 16, 1}, {"AXI_MM_SLAVE_ERROR", 17, 1}, {"TASK_QUEUE_OVERFLOW", 18, 1},
    {"CHANNEL_RUNNING", 19, 1}, {"TASK_QUEUE_SIZE", 20, 3}, {"CUR_BD", 24, 4}};
inline constexpr RegisterField kShimDmaS2mmCurrentWriteCount[] = {{"CURRENT_WRITE_COUNT", 0, 18}};
inline constexpr RegisterField kMeAximmConfig[] = {
    {"MASTER_SEL", 0, 1}, {"SLAVE_SEL", 1, 1}, {"SLVERR_BLOCK", 2, 1}, {"DECERR_BLOCK", 3, 1}};
inline constexpr RegisterField kMuxConfig[] = {
    {"SOUTH2", 8, 2}, {"SOUTH3", 10, 2}, {"SOUTH6", 12, 2}, {"SOUTH7", 14, 2}};
inline constexpr RegisterField kDemuxConfig[] = {
    {"SOUTH2", 4, 2}, {"SOUTH3", 6, 2}, {"SOUTH4", 8, 2}, {"SOUTH5", 10, 2}};
inline constexpr RegisterField kModuleClockControl0[] = {
    {"STREAM_SWITCH_CLOCK_ENABLE", 0, 1}, {"PL_INTERFACE_CLOCK_ENABLE", 1, 1},
    {"CTE_CLOCK_ENABLE", 3, 1}, {"STREAM_SWITCH_ADAPTIVE_CLOCK_GATE", 4, 1},
    {"DMA_ADAPTIVE_CLOCK_GATE", 5, 1}};
inline constexpr RegisterField kModuleClockControl1[] = {{"NOC_MODULE_CLOCK_ENABLE", 0, 1}};
inline constexpr RegisterField kModuleResetControl0[] = {
    {"STREAM_SWITCH_RESET", 0, 1}, {"PL_INTERFACE_RESET", 1, 1}, {"CTE_MODULE_RESET", 3, 1}};
inline constexpr RegisterField kModuleResetControl1[] = {{"NOC_MODULE_RESET", 0, 1}};
inline constexpr RegisterField kColumnClockControl[] = {{"CLOCK_BUFFER_ENABLE", 0, 1}};
inline constexpr RegisterField kColumnResetControl[] = {{"RESET", 0, 1}};

}  // namespace layout

// Registers: {name, role, offset, count, stride, layout, value after reset}.

inline constexpr TileRegister kShimRegisters[] = {
    {"LOCK_VALUE", kLockValue, 0x14000, 16, 16, layout::kLockValue},
    {"LOCKS_OVERFLOW", kErrorFlags, 0x14120, 1, 0, layout::kLockFlags16},
    {"LOCKS_UNDERFLOW", kErrorFlags, 0x14128, 1, 0, layout::kLockFlags16},
    {"DMA_BD_0", kDescriptor, 0x1D000, 16, 32, layout::kShimDmaBd0},
    {"DMA_BD_1", kDescriptor, 0x1D004, 16, 32, layout::kShimDmaBd1},
    {"DMA_BD_2", kDescriptor, 0x1D008, 16, 32, layout::kShimDmaBd2},
    {"DMA_BD_3", kDescriptor, 0x1D00C, 16, 32, layout::kShimDmaBd3},
    {"DMA_BD_4", kDescriptor, 0x1D010, 16, 32, layout::kShimDmaBd4},
    {"DMA_BD_5", kDescriptor, 0x1D014, 16, 32, layout::kShimDmaBd5},
    {"DMA_BD_6", kDescriptor, 0x1D018, 16, 32, layout::kShimDmaBd6},
    {"DMA_BD_7", kDescriptor, 0x1D01C, 16, 32, layout::kComputeDmaBd5},
    {"DMA_S2MM_CTRL", kS2mmControl, 0x1D200, 2, 8, layout::kShimDmaS2mmCtrl},
    {"DMA_S2MM_TASK_QUEUE", kS2mmQueue, 0x1D204, 2, 8, layout::kComputeDmaS2mmStartQueue},
    {"DMA_MM2S_CTRL", kMm2sControl, 0x1D210, 2, 8, layout::kShimDmaMm2sCtrl},
    {"DMA_MM2S_TASK_QUEUE", kMm2sQueue, 0x1D214, 2, 8, layout::kComputeDmaS2mmStartQueue},
    {"DMA_S2MM_STATUS", kS2mmStatus, 0x1D220, 2, 4, layout::kShimDmaS2mmStatus},
    {"DMA_MM2S_STATUS", kMm2sStatus, 0x1D228, 2, 4, layout::kShimDmaMm2sStatus},
    {"DMA_S2MM_CURRENT_WRITE_COUNT", kS2mmWriteCount, 0x1D230, 2, 4,
     layout::kShimDmaS2mmCurrentWriteCount},
    {"DMA_S2MM_FOT_COUNT_FIFO_POP", kS2mmCountFifo, 0x1D238, 2, 4, layout::kDmaS2mmFotCountFifoPop},
    {"ME_AXIMM_CONFIG", kPassive, 0x1E020, 1, 0, layout::kMeAximmConfig},
    {"MUX_CONFIG", kMux, 0x1F000, 1, 0, layout::kMuxConfig},
    {"DEMUX_CONFIG", kDemux, 0x1F004, 1, 0, layout::kDemuxConfig},
    {"TIMER_CONTROL", kSystem, 0x34000, 1, 0, layout::kTimerControl},
    {"EVENT_GENERATE", kPassive, 0x34008, 1, 0, layout::kEventGenerate},
    {"TIMER_LOW", kTimerLow, 0x340F8, 1, 0, layout::kTimerLow},
    {"TIMER_HIGH", kTimerHigh, 0x340FC, 1, 0, layout::kTimerHigh},
    {"STREAM_SWITCH_MASTER_CONFIG", kMasterConfig, 0x3F000, 22, 4, layout::kMasterConfig},
    {"STREAM_SWITCH_SLAVE_CONFIG", kSlaveConfig, 0x3F100, 23, 4, layout::kSlaveConfig},
    {"STREAM_SWITCH_SLAVE_SLOT", kSlaveSlot, 0x3F200, 92, 4, layout::kSlaveSlot},
    {"STREAM_SWITCH_DETERMINISTIC_MERGE_ARB_SLAVE0_1", kMergeFirstSlaves, 0x3F800, 2, 16,
     layout::kMergeArbSlave01},
    {"STREAM_SWITCH_DETERMINISTIC_MERGE_ARB_SLAVE2_3", kMergeLastSlaves, 0x3F804, 2, 16,
     layout::kMergeArbSlave23},
    {"STREAM_SWITCH_DETERMINISTIC_MERGE_ARB_CTRL", kMergeControl, 0x3F808, 2, 16,
     layout::kMergeArbCtrl},
    {"CONTROL_PACKET_HANDLER_STATUS", kErrorFlags, 0x3FF30, 1, 0,
     layout::kTileControlPacketHandlerStatus},
    {"STREAM_SWITCH_ADAPTIVE_CLOCK_GATE_STATUS", kPassive, 0x3FF34, 1, 0,
     layout::kAdaptiveClockGateStatus},
    {"STREAM_SWITCH_ADAPTIVE_CLOCK_GATE_ABORT_PERIOD", kPassive, 0x3FF38, 1, 0,
     layout::kAdaptiveClockGateAbortPeriod, 0x7},
    {"LOCK_REQUEST", kLockRequest, 0x40000, 1, 0, layout::kLockRequest},
    {"MODULE_CLOCK_CONTROL_0", kSystem, 0xFFF00, 1, 0, layout::kModuleClockControl0, 0x3B},
    {"MODULE_CLOCK_CONTROL_1", kSystem, 0xFFF04, 1, 0, layout::kModuleClockControl1, 0x1},
    {"MODULE_RESET_CONTROL_0", kSystem, 0xFFF10, 1, 0, layout::kModuleResetControl0},
    {"MODULE_RESET_CONTROL_1", kSystem, 0xFFF14, 1, 0, layout::kModuleResetControl1},
    {"COLUMN_CLOCK_CONTROL", kSystem, 0xFFF20, 1, 0, layout::kColumnClockControl},
    {"COLUMN_RESET_CONTROL", kSystem, 0xFFF28, 1, 0, layout::kColumnResetControl},
    {"TILE_CONTROL", kSystem, 0xFFF40, 1, 0, layout::kTileControl, 0xF},
};

inline constexpr TileRegister kMemoryRegisters[] = {
    {"DATAMEMORY", kDataMemory, 0x00000, 131072, 4, layout::kDatamemory},
    {"TIMER_CONTROL", kSystem, 0x94000, 1, 0, layout::kMemoryTimerControl},
    {"EVENT_GENERATE", kPassive, 0x94008, 1, 0, layout::kMemoryEventGenerate},
    {"TIMER_LOW", kTimerLow, 0x940F8, 1, 0, layout::kTimerLow},
    {"TIMER_HIGH", kTimerHigh, 0x940FC, 1, 0, layout::kTimerHigh},
    {"MEMORY_CONTROL", kDataMemoryControl, 0x96048, 1, 0, layout::kMemoryControl, 0x2},
    {"DMA_BD_0", kDescriptor, 0xA0000, 48, 32, layout::kMemoryDmaBd0},
    {"DMA_BD_1", kDescriptor, 0xA0004, 48, 32, layout::kMemoryDmaBd1},
    {"DMA_BD_2", kDescriptor, 0xA0008, 48, 32, layout::kMemoryDmaBd2},
    {"DMA_BD_3", kDescriptor, 0xA000C, 48, 32, layout::kMemoryDmaBd3},
    {"DMA_BD_4", kDescriptor, 0xA0010, 48, 32, layout::kMemoryDmaBd4},
    {"DMA_BD_5", kDescriptor, 0xA0014, 48, 32, layout::kMemoryDmaBd5},
    {"DMA_BD_6", kDescriptor, 0xA0018, 48, 32, layout::kMemoryDmaBd6},
    {"DMA_BD_7", kDescriptor, 0xA001C, 48, 32, layout::kMemoryDmaBd7},
    {"DMA_S2MM_CTRL", kS2mmControl, 0xA0600, 6, 8, layout::kComputeDmaS2mmCtrl},
    {"DMA_S2MM_START_QUEUE", kS2mmQueue, 0xA0604, 6, 8, layout::kMemoryDmaS2mmStartQueue},
    {"DMA_MM2S_CTRL", kMm2sControl, 0xA0630, 6, 8, layout::kComputeDmaMm2sCtrl},
    {"DMA_MM2S_START_QUEUE", kMm2sQueue, 0xA0634, 6, 8, layout::kMemoryDmaS2mmStartQueue},
    {"DMA_S2MM_STATUS", kS2mmStatus, 0xA0660, 6, 4, layout::kMemoryDmaS2mmStatus},
    {"DMA_MM2S_STATUS", kMm2sStatus, 0xA0680, 6, 4, layout::kMemoryDmaMm2sStatus},
    {"DMA_S2MM_CURRENT_WRITE_COUNT", kS2mmWriteCount, 0xA06B0, 6, 4,
     layout::kMemoryDmaS2mmCurrentWriteCount},
    {"DMA_S2MM_FOT_COUNT_FIFO_POP", kS2mmCountFifo, 0xA06C8, 6, 4, layout::kDmaS2mmFotCountFifoPop},
    {"DMA_MM2S_CONSTANT_PAD_VALUE", kMm2sPadValue, 0xA06E0, 6, 4, layout::kDmaMm2sConstantPadValue},
    {"STREAM_SWITCH_MASTER_CONFIG", kMasterConfig, 0xB0000, 17, 4, layout::kMasterConfig},
    {"STREAM_SWITCH_SLAVE_CONFIG", kSlaveConfig, 0xB0100, 18, 4, layout::kSlaveConfig},
    {"STREAM_SWITCH_SLAVE_SLOT", kSlaveSlot, 0xB0200, 72, 4, layout::kSlaveSlot},
    {"STREAM_SWITCH_DETERMINISTIC_MERGE_ARB_SLAVE0_1", kMergeFirstSlaves, 0xB0800, 2, 16,
     layout::kMergeArbSlave01},
    {"STREAM_SWITCH_DETERMINISTIC_MERGE_ARB_SLAVE2_3", kMergeLastSlaves, 0xB0804, 2, 16,
     layout::kMergeArbSlave23},
    {"STREAM_SWITCH_DETERMINISTIC_MERGE_ARB_CTRL", kMergeControl, 0xB0808, 2, 16,
     layout::kMergeArbCtrl},
    {"TILE_CONTROL_PACKET_HANDLER_STATUS", kErrorFlags, 0xB0F30, 1, 0,
     layout::kTileControlPacketHandlerStatus},
    {"STREAM_SWITCH_ADAPTIVE_CLOCK_GATE_STATUS", kPassive, 0xB0F34, 1, 0,
     layout::kAdaptiveClockGateStatus},
    {"STREAM_SWITCH_ADAPTIVE_CLOCK_GATE_ABORT_PERIOD", kPassive, 0xB0F38, 1, 0,
     layout::kAdaptiveClockGateAbortPeriod, 0x7},
    {"LOCK_VALUE", kLockValue, 0xC0000, 64, 16, layout::kLockValue},
    {"LOCKS_OVERFLOW", kErrorFlags, 0xC0420, 2, 4, layout::kLockFlags32},
    {"LOCKS_UNDERFLOW", kErrorFlags, 0xC0428, 2, 4, layout::kLockFlags32},
    {"LOCK_REQUEST", kLockRequest, 0xD0000, 1, 0, layout::kLockRequest},
    {"MODULE_CLOCK_CONTROL", kSystem, 0xFFF00, 1, 0, layout::kMemoryModuleClockControl, 0x33},
    {"MODULE_RESET_CONTROL", kSystem, 0xFFF10, 1, 0, layout::kMemoryModuleResetControl},
    {"TILE_CONTROL", kSystem, 0xFFF20, 1, 0, layout::kTileControl, 0xF},
};

inline constexpr TileRegister kComputeRegisters[] = {
    {"DATAMEMORY", kDataMemory, 0x00000, 16384, 4, layout::kDatamemory},
    {"MEMORY_TIMER_CONTROL", kSystem, 0x14000, 1, 0, layout::kTimerControl},
    {"MEMORY_EVENT_GENERATE", kPassive, 0x14008, 1, 0, layout::kEventGenerate},
    {"MEMORY_TIMER_LOW", kTimerLow, 0x140F8, 1, 0, layout::kTimerLow},
    {"MEMORY_TIMER_HIGH", kTimerHigh, 0x140FC, 1, 0, layout::kTimerHigh},
    {"DATA_MEMORY_CONTROL", kDataMemoryControl, 0x16010, 1, 0, layout::kZeroisation},
    {"DMA_BD_0", kDescriptor, 0x1D000, 16, 32, layout::kComputeDmaBd0},
    {"DMA_BD_1", kDescriptor, 0x1D004, 16, 32, layout::kComputeDmaBd1},
    {"DMA_BD_2", kDescriptor, 0x1D008, 16, 32, layout::kComputeDmaBd2},
    {"DMA_BD_3", kDescriptor, 0x1D00C, 16, 32, layout::kComputeDmaBd3},
    {"DMA_BD_4", kDescriptor, 0x1D010, 16, 32, layout::kComputeDmaBd4},
    {"DMA_BD_5", kDescriptor, 0x1D014, 16, 32, layout::kComputeDmaBd5},
    {"DMA_S2MM_CTRL", kS2mmControl, 0x1DE00, 2, 8, layout::kComputeDmaS2mmCtrl},
    {"DMA_S2MM_START_QUEUE", kS2mmQueue, 0x1DE04, 2, 8, layout::kComputeDmaS2mmStartQueue},
    {"DMA_MM2S_CTRL", kMm2sControl, 0x1DE10, 2, 8, layout::kComputeDmaMm2sCtrl},
    {"DMA_MM2S_START_QUEUE", kMm2sQueue, 0x1DE14, 2, 8, layout::kComputeDmaS2mmStartQueue},
    {"DMA_S2MM_STATUS", kS2mmStatus, 0x1DF00, 2, 4, layout::kComputeDmaS2mmStatus},
    {"DMA_MM2S_STATUS", kMm2sStatus, 0x1DF10, 2, 4, layout::kComputeDmaMm2sStatus},
    {"DMA_S2MM_CURRENT_WRITE_COUNT", kS2mmWriteCount, 0x1DF18, 2, 4,
     layout::kComputeDmaS2mmCurrentWriteCount},
    {"DMA_S2MM_FOT_COUNT_FIFO_POP", kS2mmCountFifo, 0x1DF20, 2, 4, layout::kDmaS2mmFotCountFifoPop},
    {"LOCK_VALUE", kLockValue, 0x1F000, 16, 16, layout::kLockValue},
    {"LOCKS_OVERFLOW", kErrorFlags, 0x1F120, 1, 0, layout::kLockFlags16},
    {"LOCKS_UNDERFLOW", kErrorFlags, 0x1F128, 1, 0, layout::kLockFlags16},
    {"PROGRAM_MEMORY", kProgramMemory, 0x20000, 4096, 4, layout::kProgramMemory},
    {"CORE_PC", kCorePc, 0x30E00, 1, 0, layout::kValue20},
    {"CORE_FC", kCoreState, 0x30E10, 1, 0, layout::kValue20},
    {"CORE_SP", kCoreState, 0x30E20, 1, 0, layout::kValue20},
    {"CORE_LR", kCoreState, 0x30E30, 1, 0, layout::kValue20},
    {"CORE_LS", kCoreState, 0x30E40, 1, 0, layout::kValue20},
    {"CORE_LE", kCoreState, 0x30E50, 1, 0, layout::kValue20, 0xFFFFF},
    {"CORE_LC", kCoreState, 0x30E60, 1, 0, layout::kValue32},
    {"CORE_CR1", kCoreState, 0x30E70, 1, 0, layout::kCoreCr1, 0x1800},
    {"CORE_CR2", kCoreState, 0x30E80, 1, 0, layout::kCoreCr2, 0x2AA},
    {"CORE_SR", kCoreState, 0x30E90, 1, 0, layout::kCoreSr},
    {"CORE_R", kCoreState, 0x31000, 32, 16, layout::kValue32},
    {"CORE_M", kCoreState, 0x31200, 8, 16, layout::kValue20},
    {"CORE_DN", kCoreState, 0x31280, 8, 16, layout::kValue20},
    {"CORE_DJ", kCoreState, 0x31300, 8, 16, layout::kValue20},
    {"CORE_DC", kCoreState, 0x31380, 8, 16, layout::kValue20},
    {"CORE_P", kCoreState, 0x31400, 8, 16, layout::kValue20},
    {"CORE_S", kCoreState, 0x31480, 4, 16, layout::kValue6},
    {"PERFORMANCE_CONTROL0", kPassive, 0x31500, 1, 0, layout::kPerformanceControl0},
    {"PERFORMANCE_CONTROL1", kPassive, 0x31504, 1, 0, layout::kPerformanceControl1},
    {"PERFORMANCE_CONTROL2", kPassive, 0x31508, 1, 0, layout::kPerformanceControl2},
    {"PERFORMANCE_COUNTER", kPerformanceCounter, 0x31520, 4, 4, layout::kPerformanceCounter},
    {"CORE_CONTROL", kCoreControl, 0x32000, 1, 0, layout::kCoreControl, 0x2},
    {"CORE_STATUS", kCoreStatus, 0x32004, 1, 0, layout::kCoreStatus, 0x2},
    {"ENABLE_EVENTS", kSystem, 0x32008, 1, 0, layout::kEnableEvents},
    {"RESET_EVENT", kSystem, 0x3200C, 1, 0, layout::kResetEvent},
    {"DEBUG_CONTROL0", kSystem, 0x32010, 1, 0, layout::kDebugControl0},
    {"DEBUG_CONTROL1", kSystem, 0x32014, 1, 0, layout::kDebugControl1},
    {"DEBUG_CONTROL2", kSystem, 0x32018, 1, 0, layout::kDebugControl2},
    {"DEBUG_STATUS", kSystem, 0x3201C, 1, 0, layout::kDebugStatus},
    {"ERROR_HALT_CONTROL", kSystem, 0x32030, 1, 0, layout::kErrorHaltControl},
    {"ERROR_HALT_EVENT", kSystem, 0x32034, 1, 0, layout::kErrorHaltEvent},
    {"CORE_PROCESSOR_BUS", kProcessorBus, 0x32038, 1, 0, layout::kCoreProcessorBus},
    {"ECC_CONTROL", kSystem, 0x32100, 1, 0, layout::kEccControl},
    {"CORE_TIMER_CONTROL", kSystem, 0x34000, 1, 0, layout::kTimerControl},
    {"CORE_EVENT_GENERATE", kPassive, 0x34008, 1, 0, layout::kEventGenerate},
    {"CORE_TIMER_LOW", kTimerLow, 0x340F8, 1, 0, layout::kTimerLow},
    {"CORE_TIMER_HIGH", kTimerHigh, 0x340FC, 1, 0, layout::kTimerHigh},
    {"ACCUMULATOR_CONTROL", kPassive, 0x36060, 1, 0, layout::kAccumulatorControl},
    {"PROGRAM_MEMORY_CONTROL", kProgramMemoryControl, 0x36070, 1, 0, layout::kZeroisation},
    {"STREAM_SWITCH_MASTER_CONFIG", kMasterConfig, 0x3F000, 23, 4, layout::kMasterConfig},
    {"STREAM_SWITCH_SLAVE_CONFIG", kSlaveConfig, 0x3F100, 25, 4, layout::kSlaveConfig},
    {"STREAM_SWITCH_SLAVE_SLOT", kSlaveSlot, 0x3F200, 100, 4, layout::kSlaveSlot},
    {"STREAM_SWITCH_DETERMINISTIC_MERGE_ARB_SLAVE0_1", kMergeFirstSlaves, 0x3F800, 2, 16,
     layout::kMergeArbSlave01},
    {"STREAM_SWITCH_DETERMINISTIC_MERGE_ARB_SLAVE2_3", kMergeLastSlaves, 0x3F804, 2, 16,
     layout::kMergeArbSlave23},
    {"STREAM_SWITCH_DETERMINISTIC_MERGE_ARB_CTRL", kMergeControl, 0x3F808, 2, 16,
     layout::kMergeArbCtrl},
    {"TILE_CONTROL_PACKET_HANDLER_STATUS", kErrorFlags, 0x3FF30, 1, 0,
     layout::kTileControlPacketHandlerStatus},
    {"STREAM_SWITCH_ADAPTIVE_CLOCK_GATE_STATUS", kPassive, 0x3FF34, 1, 0,
     layout::kAdaptiveClockGateStatus},
    {"STREAM_SWITCH_ADAPTIVE_CLOCK_GATE_ABORT_PERIOD", kPassive, 0x3FF38, 1, 0,
     layout::kAdaptiveClockGateAbortPeriod, 0x7},
    {"LOCK_REQUEST", kLockRequest, 0x40000, 1, 0, layout::kLockRequest},
    {"MODULE_CLOCK_CONTROL", kSystem, 0x60000, 1, 0, layout::kComputeModuleClockControl, 0x37},
    {"MODULE_RESET_CONTROL", kSystem, 0x60010, 1, 0, layout::kComputeModuleResetControl},
    {"TILE_CONTROL", kSystem, 0x60020, 1, 0, layout::kTileControl, 0xF},
};

// clang-format on

constexpr std::span<const TileRegister> registers(TileKind kind) {
  if (kind == TileKind::kShim) return kShimRegisters;
  if (kind == TileKind::kMemory) return kMemoryRegisters;
  return kComputeRegisters;
}

/// A field, and which of the registers with its role holds it.
struct PlacedField : RegisterField {
  uint8_t word = 0;
};

/// The field `name` of the registers with `role`; one of no width if this kind of tile has none.
consteval PlacedField optional_field(TileKind kind, RegisterRole role, std::string_view name) {
  uint8_t word = 0;
  for (const TileRegister& candidate : registers(kind)) {
    if (candidate.role != role) continue;
    for (const RegisterField& field : candidate.fields) {
      if (field.name == name) return {field, word};
    }
    ++word;
  }
  return {{name}};
}

/// The same, but a name that the tile lacks does not compile.
consteval PlacedField field(TileKind kind, RegisterRole role, std::string_view name) {
  const PlacedField found = optional_field(kind, role, name);
  if (found.width == 0) unreachable("no such field");
  return found;
}

}  // namespace heddle::machine::table
