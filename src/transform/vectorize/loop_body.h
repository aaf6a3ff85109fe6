// What the body of a loop does from one trip to the next: how each value moves, which runs of
// memory it passes through, and what it folds into its carried values.
#pragma once

#include <optional>
#include <vector>

#include "analysis/induction.h"
#include "ir/builder.h"
#include "transform/vectorize/remarks.h"

namespace heddle::transform {

enum class Motion : uint8_t {
  kUniform,  ///< The same in every trip.
  kLinear,   ///< Gains a constant in each.
  kVarying,
};

/// An argument or a result of the body.
struct BodyValue {
  ir::Value value;
  Motion motion = Motion::kUniform;
  /// For a pointer, in bytes.
  int64_t stride = 0;
  /// Whether it is linear as a signed number, and not only modulo its width.
  bool never_wraps = true;
  /// Whether it is linear only if a narrower value does not wrap.
  bool is_extended = false;
  bool draws_on_load = false;
  bool is_in_address = false;
  /// The argument of the reduction on which it depends, if any.
  ir::Value accumulator = {};
};

/// Loads or stores that between them cover the `bytes` at `base + offset` in each trip.
struct Stream {
  /// By rising address. Several are the fields of a record. None stands for one that is not loaded.
  SmallVector<ir::Op, 4> members;
  ir::Value base;
  int64_t offset = 0;
  /// `bytes` or its negative; or 0 for a load from one place.
  int64_t stride = 0;
  ir::Type element;
  bool writes = false;
  /// Where the first and the last member stand among the body's accesses.
  unsigned first = 0;
  unsigned last = 0;

  int64_t bytes() const { return static_cast<int64_t>(members.size()) * element.bytes(); }
};

struct Reduction {
  ir::Value argument;
  ir::Value next;
  ir::Opcode combiner;
};

/// A linear integer that an address extends, so that it must be checked not to wrap.
struct Extension {
  ir::Value value;
  bool is_signed;
};

/// A load from `table[index]`, where the table is constant data.
struct LookUp {
  ir::Value table;
  int64_t offset;
  ir::Value index;
};

class LoopBody {
 public:
  /// `numbers` is scratch space, which all the loops of a function can share. The loop must be one
  /// block with a test at its bottom.
  LoopBody(const ir::Function& body_function, const analysis::Loops& loops,
           const analysis::Loop& body_loop, SideTable<ir::Value, uint32_t>& numbers);

  /// Fills in the lists, or says why trips cannot run side by side.
  std::optional<Refusal> study(unsigned native_bits);

  const ir::Function& function;
  const analysis::Loop& loop;
  /// The arguments, then the results in order.
  std::vector<BodyValue> values;
  std::vector<analysis::Induction> inductions;
  std::vector<Reduction> reductions;
  std::vector<Stream> streams;
  SmallVector<Extension, 2> extensions;
  /// What is used after the loop.
  ir::Values results;
  /// Whether one of those takes a scalar trip to compute, or the last record may be cut short.
  bool needs_last_trip = false;

  bool defines(ir::Value value) const { return function.block_of(value) == loop.header; }
  /// The place in `values` of one that the body defines.
  uint32_t number(ir::Value value) const { return numbers_[value]; }
  BodyValue operator[](ir::Value value) const {
    return defines(value) ? values[number(value)] : BodyValue{value};
  }
  const analysis::Induction* induction(ir::Value argument) const;
  std::optional<LookUp> match_look_up(const ir::OpData& load) const;

 private:
  void add(const BodyValue& value);
  BodyValue classify_argument(ir::Value argument);
  std::optional<int64_t> stride_of(const ir::OpData& op) const;
  std::optional<Refusal> classify(ir::Op op);
  std::optional<Refusal> add_access(ir::Op op);
  std::optional<Refusal> join_fields();
  bool is_fold(ir::Value value, Reduction& reduction, unsigned depth) const;
  std::optional<Refusal> match_reductions();
  std::optional<Extension> extension_in(const ir::OpData& op) const;
  void find_extensions();
  void find_results();

  const analysis::Loops& loops_;
  SideTable<ir::Value, uint32_t>& numbers_;
  unsigned native_bits_ = 0;
};

/// Computes, at a builder, what values that do not vary freely will be in one trip.
class TripValues {
 public:
  /// `trip` counts from 0, which none stands for.
  TripValues(const LoopBody& body, ir::Builder& builder, ir::Value trip = {})
      : body_(body), builder_(builder), trip_(trip), made_(body.values.size()) {}

  ir::Value operator()(ir::Value value);

 private:
  ir::Value advanced(const analysis::Induction& induction);

  const LoopBody& body_;
  ir::Builder& builder_;
  ir::Value trip_;
  std::vector<ir::Value> made_;
};

}  // namespace heddle::transform
