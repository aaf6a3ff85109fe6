// The words of a SPIR-V module: its sections in their order, and one id for each type and constant.
#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <set>
#include <spirv/unified1/spirv.hpp>
#include <tuple>
#include <vector>

#include "ir/type.h"
#include "support/bits.h"

namespace heddle::spirv {

using Id = uint32_t;
using Operands = std::initializer_list<uint32_t>;

class Section {
 public:
  /// `text`, if any, lies between `operands` and `after`.
  void add(spv::Op opcode, Operands operands, std::string_view text = {}, Operands after = {});
  void append(const Section& other);
  const std::vector<uint32_t>& words() const { return words_; }

 private:
  std::vector<uint32_t> words_;
};

class ModuleWriter {
 public:
  /// The members of the push constants. support/dispatch.h has them as `PushConstants`.
  enum class Pushed : uint8_t { kSlots, kTrips, kResumes };

  ModuleWriter();

  Id new_id() { return next_id_++; }
  void require(spv::Capability capability) { capabilities_.insert(capability); }
  void decorate(Id id, spv::Decoration decoration);

  /// A buffer is a 64-bit integer, and a 16-bit float is its bits.
  Id type(ir::Type type);
  Id pointer_type(spv::StorageClass storage, ir::Type type);
  Id constant(ir::Type type, uint64_t bits);

  Id glsl_instructions() const { return glsl_; }
  Id push_constants() const { return push_constants_; }
  Id workgroup_id() const { return workgroup_id_; }

  /// `body` starts with a label.
  void add_entry_point(std::string_view name, const Section& body);

  Bytes finish(ByteSpan plan) const;

 private:
  /// Declares a type unless there is one like it.
  Id declare(spv::Op opcode, std::optional<uint32_t> first = {},
             std::optional<uint32_t> second = {});
  Id add_variable(spv::StorageClass storage, Id pointee);

  Id next_id_ = 1;
  std::set<spv::Capability> capabilities_;
  std::map<std::tuple<spv::Op, uint32_t, uint32_t>, Id> types_;
  std::map<std::pair<Id, uint64_t>, Id> constants_;
  std::vector<Id> entry_ids_;
  Section entry_points_;
  Section names_;
  Section decorations_;
  Section declarations_;
  Section functions_;
  Id glsl_ = new_id();
  Id push_constants_ = 0;
  Id workgroup_id_ = 0;
};

}  // namespace heddle::spirv
