#include "selftest/probes.h"

namespace heddle::selftest {
namespace {

constexpr uint32_t negative(uint32_t magnitude) { return -magnitude; }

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
  };
}

}  // namespace

std::vector<Probe> probes() {
  std::vector<Probe> all;
  for (const auto group : {latency_probes, control_probes, arithmetic_probes}) {
    for (Probe& probe : group()) all.push_back(std::move(probe));
  }
  return all;
}

}  // namespace heddle::selftest
