// Writes the Low IR that stands for High IR values, in whichever register class a user wants.
//
// A constant, or the address of a global or a local, has no register of its own: each block makes
// it anew, straight into the class that it needs. That is cheap, since slots are plentiful, and it
// keeps registers free. Within a block, the same instruction is made only once.
#pragma once

#include <map>

#include "ir/builder.h"
#include "target/xdna/core/machine.h"

namespace heddle::xdna {

/// A number, or an address that is known once the program is laid out.
struct Constant {
  enum class Kind : uint8_t { kNumber, kGlobal, kLocal };

  Kind kind = Kind::kNumber;
  int32_t value = 0;
  ir::Name symbol;

  /// Wraps round, as the machine does.
  Constant plus(int64_t addend) const {
    return {kind, static_cast<int32_t>(value + static_cast<uint64_t>(addend)), symbol};
  }
};

/// Whether a narrow value is best loaded, or taken from a vector, with its sign: its first user
/// decides.
bool wants_sign(const ir::Function& function, ir::Value narrow);

class LowBuilder {
 public:
  explicit LowBuilder(ir::Function& function);

  ir::Builder& ir() { return builder_; }
  ir::Type type(RegisterClass register_class) const { return types_[register_class]; }
  /// The class in which a High IR type passes between blocks and functions.
  static RegisterClass class_for(ir::Type type) { return type == ir::kBuffer ? kPointer : kScalar; }

  void start_block(ir::Block block);

  void define(ir::Value high, ir::Value low);
  void define(ir::Value high, Constant constant) { constants_[high] = constant; }
  /// For a cast that changes no bits.
  void define_same(ir::Value high, ir::Value original);

  const std::optional<Constant>& constant_of(ir::Value high) const { return constants_[high]; }
  std::optional<int32_t> number_of(ir::Value high) const;
  /// The register that first holds `high`. None for a constant.
  ir::Value home_of(ir::Value high) const { return homes_[high]; }

  /// A register of the class that holds `high`.
  ir::Value use(ir::Value high, RegisterClass register_class = kScalar);
  ir::Value make(Constant constant, RegisterClass register_class = kScalar);
  ir::Value number(int64_t value, RegisterClass register_class = kScalar) {
    return make(Constant().plus(value), register_class);
  }
  ir::Value convert(ir::Value low, RegisterClass register_class);
  ir::Value add(ir::Value low, int64_t addend, RegisterClass register_class = kScalar);

  /// An instruction with one result, which depends on nothing but its operands.
  ir::Value compute(std::string_view mnemonic, const ir::Values& operands,
                    RegisterClass register_class = kScalar, std::optional<int64_t> immediate = {},
                    ir::Name symbol = {});
  ir::OpData& emit(std::string_view mnemonic, const ir::Values& operands, const ir::Types& results,
                   std::optional<int64_t> immediate = {});

 private:
  using Key = std::array<uint32_t, 7>;

  ir::Function& function_;
  ir::Builder builder_;
  std::array<ir::Type, kIdle> types_;
  SideTable<ir::Value, ir::Value> homes_;
  SideTable<ir::Value, std::optional<Constant>> constants_;
  std::map<Key, ir::Value> computed_;
};

}  // namespace heddle::xdna
