#include "selftest/probes.h"

#include <bit>
#include <limits>

namespace heddle::selftest {
namespace {

constexpr float kNotANumber = std::numeric_limits<float>::quiet_NaN();

constexpr uint32_t negative(uint32_t magnitude) { return -magnitude; }
constexpr uint32_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }

std::vector<Probe> latency_probes() {
  return {
      {"one-core",
       "a core starts, takes a lock, adds two words and releases a lock",
       R"(lda r1, [p0, #0]
          lda r2, [p0, #4]
          idle 12
          add r0, r1, r2)",
       {1000, 234},
       {1234}},

      {"load-latency",
       "a load's register keeps its old value for six cycles, and no longer",
       R"(mov r8, #1
          lda r8, [p0, #0]
          idle 4
          or r0, r8, r8
          or r1, r8, r8
          or r2, r8, r8)",
       {2},
       {1, 1, 2}},

      {"multiply-latency",
       "a sum is ready after one cycle, and a product after two",
       R"(mov r9, #7
          add r8, r9, r9
          or r0, r8, r8
          mul r8, r9, r9
          or r1, r8, r8
          or r2, r8, r8)",
       {},
       {14, 14, 49}},

      {"memory-order",
       "a load sees a store of one cycle before, and not one of a cycle after",
       R"(mov r8, #5
          lda r0, [p0, #0]
          st r8, [p0, #0]
          lda r1, [p0, #0])",
       {4},
       {4, 5}},

      {"byte-store",
       "a byte store reads its register in cycle 7, and is over after seven cycles",
       R"(mov r8, #1
          st.s8 r8, [p0, #1]
          idle 4
          mov r8, #2
          mov r8, #3
          lda r0, [p0, #0])",
       {0x44332211},
       {0x44330211}},

      {"lock-distance",
       "four cycles between a lock and a load, a store or `done` are enough",
       "lda r0, [p0, #0]",
       {0x600DF00D},
       {0x600DF00D},
       true},
  };
}

std::vector<Probe> control_probes() {
  return {
      {"delay-slots",
       "five bundles run after a branch, whether or not it is taken",
       R"(jnz r15, #over
          idle 5
          add r0, r0, #1
          jz r15, #over
          add r1, r1, #1
          add r1, r1, #1
          add r1, r1, #1
          add r1, r1, #1
          add r1, r1, #1
          add r1, r1, #1
          .p2align 4
          over:)",
       {},
       {1, 5}},

      {"call",
       "a call returns to the bundle after its delay slots",
       R"(.p2align 4
          nopa; nopb; nops; jl #callee; nopv
          wide 5
          add r0, r0, #1
          j #over
          idle 5
          .p2align 4
          callee: ret lr
          add r1, r1, #1
          idle 4
          .p2align 4
          over:)",
       {},
       {1, 1}},

      {"load-over-branch",
       "a load stays in flight across a taken branch",
       R"(j #over
          idle 4
          lda r8, [p0, #0]
          mov r2, #1
          .p2align 4
          over:
          idle 5
          or r0, r8, r8
          or r1, r8, r8)",
       {3},
       {0, 3, 0}},

      {"load-over-stall",
       "loads in flight keep their places while a bank or a lock stalls the core",
       R"(lda r8, [p0, #0]
          lda r8, [p0, #4]; st r15, [p0, #12]
          lda r8, [p0, #8]; st r15, [p0, #12]
          idle 3
          rel #52, r29; mov r0, r8
          or r1, r8, r8
          or r2, r8, r8
          or r3, r8, r8)",
       {1, 2, 3, 4},
       {0, 1, 2, 3}},

      {"locks",
       "a lock counts, and a conditional acquire with r26 at zero does nothing",
       R"(mov r8, #3
          rel #52, r8
          mov r8, #-2
          idle 3
          acq #52, r8
          mov r26, #0
          idle 3
          acq.cond #52, r8, r26
          mov r8, #-1
          idle 3
          acq #52, r8
          mov r0, #1)",
       {},
       {1}},
  };
}

std::vector<Probe> loop_probes() {
  return {
      {"hardware-loop",
       "a loop runs lc times, when set up only 112 bytes before its last bundle",
       R"(movxm ls, #first
          movxm le, #last
          mov r8, #9
          .p2align 4
          nopa; nopb; nops; nopx; add.nc lc, r8, #0; nopv
          wide 5
          first: nopa; nopb; nops; add r0, r0, #1; nopm; nopv
          last: nopa; nopb; nops; add r1, r1, r0; nopm; nopv
          add r2, r2, #1)",
       {},
       {9, 45, 1}},

      {"shortest-loop",
       "a loop may be one bundle long, and may run just once",
       R"(movxm ls, #many
          movxm le, #many
          mov lc, #100
          .p2align 4
          wide 7
          many: nopa; nopb; nops; add r0, r0, #1; nopm; nopv
          movxm ls, #once
          movxm le, #once
          mov lc, #1
          .p2align 4
          wide 7
          once: nopa; nopb; nops; add r1, r1, #1; nopm; nopv)",
       {},
       {100, 1}},

      {"loop-after-loop",
       "a loop may be set up, lc first, or a branch taken, as soon as one ends",
       R"(movxm ls, #first
          movxm le, #last
          mov lc, #2
          .p2align 4
          wide 7
          first: nopa; nopb; nops; add r0, r0, #1; nopm; nopv
          last: nopa; nopb; nops; add r0, r0, #1; nopm; nopv
          mov lc, #5
          movxm le, #second
          movxm ls, #second
          .p2align 4
          wide 7
          second: nopa; nopb; nops; add r1, r1, #1; nopm; nopv
          j #over
          idle 5
          mov r2, #1
          .p2align 4
          over:)",
       {},
       {4, 5, 0}},

      {"pipelined-loop",
       "loads to one register stay in flight around a loop and past its end",
       R"(movxm ls, #step
          movxm le, #step
          mov lc, #9
          .p2align 4
          wide 7
          step: lda r8, [p0], #4; nopb; nops; add r0, r0, r8; nopm; nopv
          or r1, r8, r8
          idle 5
          or r2, r8, r8)",
       {1, 2, 4, 8, 16, 32, 64, 128, 256},
       {1 + 2, 4, 256}},
  };
}

std::vector<Probe> arithmetic_probes() {
  return {
      {"shifts",
       "a negative count shifts right",
       R"(lda r8, [p0, #0]
          mov r9, #4
          mov r10, #-4
          idle 5
          lshl r0, r8, r9
          lshl r1, r8, r10
          ashl r2, r8, r10)",
       {negative(256)},
       {negative(4096), 0x0FFFFFF0, negative(16)}},

      {"carry",
       "a carry and a borrow pass from word to word; no borrow is a carry of 1",
       R"(mov r8, #-1
          mov r9, #1
          add r0, r8, r9
          adc r1, r9, r9
          sub r2, r15, r9
          sbc r3, r9, r15
          sub r10, r9, r9
          adc r4, r15, r15)",
       {},
       {0, 3, negative(1), 0, 1}},

      {"division",
       "32 steps of divs give the quotient and the remainder",
       R"(lda r31, [p0, #0]
          lda r8, [p0, #4]
          movxm ls, #step
          movxm le, #step
          mov lc, #32
          .p2align 4
          wide 7
          step: nopa; nopb; nops; divs r1, r31, r1, r8; nopm; nopv
          mov r0, r31)",
       {4'000'000'123, 1000},
       {4'000'000, 123}},

      {"narrow-registers",
       "a move from a 20-bit register fills up with zeros",
       R"(mov r8, #-1
          mov p3, r8
          mov m0, r8
          mov dj0, r8
          mov r0, p3
          mov r1, m0
          mov r2, dj0
          st m0, [p2, #0]
          lda r3, [p2, #0])",
       {},
       {0xFFFFF, 0xFFFFF, 0xFFFFF, 0xFFFFF}},

      {"address-width",
       "dn and dc hold all 20 bits, and address sums wrap there",
       R"(movxm r8, #0xABCDE
          mov dn0, r8
          mov dc0, r8
          mov r0, dn0
          mov r1, dc0
          mov dj0, #-4
          padda [p0], #64
          mov m0, #-60
          padda [p0], m0
          lda r2, [p0, dj0])",
       {77},
       {0xABCDE, 0xABCDE, 77}},
  };
}

}  // namespace

std::vector<Probe> essential_probes() {
  std::vector<Probe> all;
  for (const auto group : {latency_probes, control_probes, loop_probes, arithmetic_probes}) {
    for (Probe& probe : group()) all.push_back(std::move(probe));
  }
  return all;
}

std::vector<Probe> simulator_probes() {
  return {
      {"sim:cycle-counter",
       "the counter advances by one for each bundle",
       R"(mov r9:r8, cntr
          idle 19
          mov r11:r10, cntr
          sub r0, r10, r8)",
       {},
       {20}},

      {"sim:loop-byte-store",
       "a byte store in the last bundle of a short loop takes effect",
       R"(movxm ls, #first
          movxm le, #last
          mov lc, #4
          mov r8, #0x77
          mov p3, p0
          .p2align 4
          wide 7
          first:
          idle 8
          last: st.s8 r8, [p3], #1; nopb; nops; nopxm; nopv
          idle 8
          lda r0, [p0, #0])",
       {0},
       {0x77777777}},

      {"sim:long-shifts",
       "a shift by more than 31 uses the low five bits of the count's magnitude",
       R"(mov r8, #0x100
          mov r9, #36
          mov r10, #-36
          lshl r0, r8, r9
          lshl r1, r8, r10)",
       {},
       {0x1000, 0x10}},

      {"sim:other-carries",
       "abs sets the carry for a negative input, and jnzd as in adding -1",
       R"(mov r8, #-5
          abs r9, r8
          adc r0, r15, r15
          movxm p3, #next
          jnzd r9, r9, p3
          adc r1, r15, r15
          idle 4
          .p2align 4
          next:)",
       {},
       {1, 1}},

      {"sim:walk-2d",
       "a 2D walk takes its long step once the count is at or past the size",
       R"(mov m0, #0x100
          mov dj0, #4
          mov dn0, #2
          mov dc0, #3
          mov p3, #0
          padda.2d [p3], d0
          mov r0, p3
          mov r1, dc0)",
       {},
       {0x100, 0}},

      {"sim:float-to-fix",
       "a float becomes an integer by rounding to even, and saturates",
       R"(lda r8, [p0, #0]
          lda r9, [p0, #4]
          lda r10, [p0, #8]
          lda r11, [p0, #12]
          mov s3, #0
          idle 6
          mov r0, r8.flt2fx, s3
          mov r1, r9.flt2fx, s3
          mov r2, r10.flt2fx, s3
          mov r3, r11.flt2fx, s3)",
       {bits_of(2.5F), bits_of(3.5F), bits_of(1e20F), bits_of(kNotANumber)},
       {2, 4, 0x7FFFFFFF, 0}},
  };
}

}  // namespace heddle::selftest
