// Gathers the instructions of one function, and puts them into an object.
//
// A jump takes two bytes if its target is near, and padding depends on all that comes before. So
// the bytes are first kept without either, and jumps are lengthened until none is out of reach.
#pragma once

#include <optional>

#include "target/x86/encoding.h"
#include "target/x86/unwind.h"

namespace heddle::x86 {

using Label = uint32_t;

class Assembler {
 public:
  /// The function will be `symbol`. Its text goes to the end of `listing`, unless that is null.
  Assembler(Object& object, SymbolIndex symbol, std::string* listing)
      : object_(object), symbol_(symbol), listing_(listing) {}

  Level level() const { return object_.level; }

  void emit(const Instruction& instruction);
  /// By the shortest instruction that leaves the flags alone.
  void load_constant(Reg to, int64_t value);
  void set_if(Condition condition, Reg to);
  void move_if(Condition condition, unsigned bytes, Reg to, Reg from);
  /// `cltd` or `cqto`.
  void extend_accumulator(unsigned bytes);
  void clear_upper_halves();
  void trap();
  void call(SymbolIndex callee);
  void call_address(Reg callee);
  void leave();

  Label add_label();
  void bind(Label label);
  void jump(Label target);
  void jump_if(Condition condition, Label target);
  void align(unsigned bytes);

  /// From here on, the caller's stack pointer is `reg + offset`.
  void note_frame(Reg reg, int64_t offset);
  /// From here on, the caller's `reg` lies so many bytes below its stack pointer.
  void note_saved(Reg reg, int64_t depth);
  void comment(std::string_view text);

  void finish();

 private:
  /// Between the bytes of `code_`, and after so many gaps.
  struct Position {
    uint32_t offset = 0;
    uint32_t gaps = 0;
  };
  /// A jump, or padding.
  struct Gap {
    uint32_t offset;
    Label target = 0;
    std::optional<Condition> condition;
    /// 0 for a jump.
    uint8_t alignment = 0;
    uint8_t size = 0;
  };

  Position here() const;
  uint32_t address_of(Position position) const {
    return position.offset + gap_bytes_[position.gaps];
  }
  void add_bytes(std::initializer_list<uint8_t> bytes);
  void add_line(std::string_view text);
  void add_jump(std::optional<Condition> condition, Label target);
  std::string label_name(Label label) const;
  int64_t distance(size_t gap) const;
  void size_gaps();
  void fill_gap(size_t index, Bytes& out) const;

  Object& object_;
  const SymbolIndex symbol_;
  std::string* const listing_;
  std::string text_;
  Bytes code_;
  std::vector<Gap> gaps_;
  /// Entry n is the size of the first n gaps.
  std::vector<uint32_t> gap_bytes_;
  std::vector<Position> labels_;
  std::vector<std::pair<Position, Relocation>> relocations_;
  std::vector<std::pair<Position, FrameNote>> notes_;
  unsigned alignment_ = 16;
};

}  // namespace heddle::x86
