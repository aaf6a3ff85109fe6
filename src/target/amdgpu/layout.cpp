#include "target/amdgpu/layout.h"

#include "support/error.h"

namespace heddle::amdgpu {
namespace {

using enum Opcode;

constexpr int64_t kWordBytes = 4;
constexpr unsigned kBranchBits = 16;
/// Three instructions of one word, and one with a literal.
constexpr int64_t kFarJumpBytes = 20;

Opcode opposite(Opcode branch) {
  switch (branch) {
    case kSCbranchScc0: return kSCbranchScc1;
    case kSCbranchScc1: return kSCbranchScc0;
    case kSCbranchExecz: return kSCbranchExecnz;
    default: return kSCbranchExecz;
  }
}

class Layout {
 public:
  Layout(const Code& code, int64_t constants_before, Bytes& bytes, std::string_view label_prefix)
      : code_(code),
        bytes_(bytes),
        start_(bytes.size()),
        constants_(-constants_before - static_cast<int64_t>(start_)),
        label_prefix_(label_prefix),
        addresses_(code.size()),
        is_target_(code.size()) {}

  /// Writes all the code. Returns whether it was right, as it is once no address moves.
  bool write(std::string* listing) {
    listing_ = listing;
    bytes_.resize(start_);
    branches_.clear();
    bool has_settled = true;
    for (size_t block = 0; block < code_.size(); ++block) {
      has_settled &= addresses_[block] == here();
      addresses_[block] = here();
      if (listing_ && is_target_[block]) *listing_ += fmt::format("{}{}:\n", label_prefix_, block);
      for (const Instruction& instruction : code_[block]) {
        if (instruction.is_branch()) {
          put_branch(instruction);
        } else if (instruction.opcode == kSGetpcB64) {
          put_constant_address(instruction.results[0], instruction.immediate);
        } else {
          put(instruction);
        }
      }
    }
    for (size_t index = 0; index < branches_.size(); ++index) {
      const int64_t words =
          (addresses_[branches_[index].target] - branches_[index].end) / kWordBytes;
      if (is_far_[index] || fits_signed(words, kBranchBits)) continue;
      is_far_[index] = true;
      has_settled = false;
    }
    return has_settled;
  }

 private:
  struct Branch {
    int64_t end;
    int32_t target;
  };

  int64_t here() const { return static_cast<int64_t>(bytes_.size() - start_); }

  void put(const Instruction& instruction, const std::string& target = {}) {
    encode(instruction, bytes_);
    if (listing_) *listing_ += fmt::format("\t{}{}\n", to_text(instruction), target);
  }

  /// Constant data comes before the code, wherever a linker puts it, so the distance is negative.
  void put_constant_address(Operand pair, int32_t offset) {
    put({kSGetpcB64, {pair}});
    const Operand distance{Operand::kLiteral, static_cast<uint32_t>(constants_ + offset - here())};
    encode({kSAddU32, {pair}, {pair, distance}}, bytes_);
    if (listing_) {
      *listing_ += fmt::format("\ts_add_u32 s{0}, s{0}, {1}@rel32@lo+{2}\n", pair.code,
                               kConstantsLabel, offset + kWordBytes);
    }
    put({kSAddcU32, {pair.high()}, {pair.high(), Operand::number(~0u)}});
  }

  void put_branch(const Instruction& branch) {
    const int32_t target = branch.immediate;
    is_target_[target] = true;
    if (is_far_.size() == branches_.size()) is_far_.push_back(false);
    const bool is_far = is_far_[branches_.size()];
    branches_.push_back({here() + kWordBytes, target});
    const auto distance = [&] {
      return static_cast<int32_t>(addresses_[target] - here() - kWordBytes);
    };
    if (!is_far) {
      return put({.opcode = branch.opcode, .immediate = distance() / int32_t{kWordBytes}},
                 listing_ ? fmt::format(" {}{}", label_prefix_, target) : "");
    }
    if (branch.opcode != kSBranch) {
      constexpr int32_t kSkipped = kFarJumpBytes / kWordBytes;
      put({.opcode = opposite(branch.opcode), .immediate = kSkipped}, fmt::format(" {}", kSkipped));
    }
    const Operand vcc{Operand::kVcc};
    const int32_t bytes = distance();
    put({kSGetpcB64, {vcc}});
    put({kSAddU32, {vcc}, {vcc, Operand{Operand::kLiteral, static_cast<uint32_t>(bytes)}}});
    put({kSAddcU32, {vcc.high()}, {vcc.high(), Operand::number(bytes < 0 ? ~0u : 0)}});
    put({kSSetpcB64, {}, {vcc}});
  }

  const Code& code_;
  Bytes& bytes_;
  const size_t start_;
  /// Addresses count from the kernel's start.
  const int64_t constants_;
  const std::string_view label_prefix_;
  std::string* listing_ = nullptr;
  std::vector<int64_t> addresses_;
  std::vector<bool> is_target_;
  std::vector<Branch> branches_;
  /// By branch. It only ever turns true, so the passes end.
  std::vector<bool> is_far_;
};

}  // namespace

void lay_out(const Code& code, int64_t constants_before, Bytes& bytes, std::string* listing,
             std::string_view label_prefix) {
  Layout layout(code, constants_before, bytes, label_prefix);
  bool has_settled = false;
  while (!has_settled) has_settled = layout.write(nullptr);
  if (listing) layout.write(listing);
}

}  // namespace heddle::amdgpu
