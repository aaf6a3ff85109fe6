// Packs scheduled instructions into bundles, and gives each bundle its length and its address.
//
// A branch target, a return address, and a hardware loop's first and last bundles must lie on
// 16-byte boundaries, and a loop's last bundle must lie far enough past its set-up. Bundles before
// them are lengthened with the nops of unused slots, which costs bytes but no cycles.
#pragma once

#include "machine/core/bundle.h"
#include "target/xdna/core/memory_plan.h"

namespace heddle::xdna {

class Layout {
 public:
  struct Bundle {
    SmallVector<const codegen::Instruction*, 4> instructions;
    const codegen::Function* function;
    codegen::BlockIndex block;
    machine::SlotSet slots = 0;
    bool is_aligned = false;
    uint32_t length = 0;
    uint32_t address = 0;
  };

  /// The first function starts at address 0.
  explicit Layout(std::span<const codegen::Function* const> functions);

  const std::vector<Bundle>& bundles() const { return bundles_; }
  /// A multiple of 16.
  uint32_t bytes() const { return address_of(bundles_.size()); }
  uint32_t block_address(const codegen::Function& function, codegen::BlockIndex block) const;
  uint32_t function_bytes(const codegen::Function& function) const;

  Bytes encode(const MemoryPlan& memory) const;

 private:
  void add_function(const codegen::Function& function);
  void add_block(const codegen::Function& function, codegen::BlockIndex block);
  void distance_loop_setup(size_t first, size_t last);
  void align(size_t begin, size_t end);
  uint32_t address_of(size_t bundle) const;
  int64_t resolve(const Bundle& bundle, const codegen::Instruction& instruction,
                  const MemoryPlan& memory) const;

  std::vector<Bundle> bundles_;
  /// For each function, the first bundle of each block, and then the bundle past its last.
  SideTable<ir::Name, std::vector<size_t>> starts_;
};

}  // namespace heddle::xdna
