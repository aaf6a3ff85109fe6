#include "sim/core/vector_lowering.h"

#include <charconv>

#include "sim/core/fifo_lowering.h"
#include "sim/core/memory_lowering.h"
#include "sim/core/vector_functions.h"
#include "sim/core/vector_operations.h"

namespace heddle::sim {
namespace {

using machine::Itinerary;
using machine::Register;
using operations::compute_vector;
using enum machine::Register;
using enum machine::Trait;
using namespace vectors;

class VectorLowering {
 public:
  explicit VectorLowering(StepBuilder& steps)
      : steps_(steps),
        form_(steps.form()),
        mnemonic_(form_.mnemonic()),
        stem_(mnemonic_.substr(0, mnemonic_.find('.'))) {
    const size_t digits = mnemonic_.find_last_not_of("0123456789") + 1;
    std::from_chars(mnemonic_.data() + digits, mnemonic_.data() + mnemonic_.size(), lane_bytes_);
    lane_bytes_ /= 8;
  }

  bool run() {
    steps_.write_flags();
    if (form_.itinerary == Itinerary::kTableLoad) return lower_look_up();
    if (form_.itinerary == Itinerary::kFifoLoad || form_.itinerary == Itinerary::kFifoStore) {
      return lower_fifo_access();
    }
    if (form_.has(kLoads | kStores)) return lower_access();
    if (stem_ == "vmov") return lower_move();
    if (form_.itinerary == Itinerary::kAccumulate) return lower_accumulation();
    if (stem_ == "vconv" && family_of(steps_.reg(0)) == kEx0) return lower_block_conversion();
    if (stem_ == "vshuffle" && family_of(steps_.reg(0)) == kEx0) return lower_block_shuffle();
    std::optional<Source> result = arithmetic();
    if (!result) result = permutation();
    if (!result && conversion_ratio() > 1) result = convert(steps_.read(1), steps_.cells(0));
    if (result) steps_.write(0, *result);
    return result.has_value();
  }

 private:
  bool says(std::string_view part) const { return mnemonic_.find(part) != std::string_view::npos; }

  template <VectorFunction kFunction>
  Source lanes(Source a, Source b = kZero, Source c = kZero, unsigned cells = kVectorCells) {
    return steps_.add(compute_vector<kFunction>, {a, b, c, lane_bytes_}, cells);
  }

  /// The implied operand of this family, or `otherwise`.
  Source implied(Register family, Source otherwise = kZero) const {
    for (unsigned index = form_.shown_count; index < form_.operand_count; ++index) {
      if (form_.operands[index].is_read && family_of(steps_.reg(index)) == family) {
        return steps_.read(index);
      }
    }
    return otherwise;
  }

  Source compare(bool is_less, Source a, Source b, Source sign) {
    const unsigned cells = lane_bytes_ == 1 ? 2 : 1;
    if (says("bf16")) {
      return is_less ? lanes<less_bfloat>(a, b, kZero, cells)
                     : lanes<at_least_bfloat>(a, b, kZero, cells);
    }
    return is_less ? lanes<less>(a, b, sign, cells) : lanes<at_least>(a, b, sign, cells);
  }

  /// The comparison that ends the mnemonic, of the instruction's sources.
  std::optional<Source> named_comparison() {
    const Source sign = implied(kVaddSign0, kOne);
    const Source zero = kZero.part(0, kVectorCells);
    if (stem_.ends_with("lt") || stem_.ends_with("ge")) {
      return compare(stem_.ends_with("lt"), steps_.read(1), steps_.read(2), sign);
    }
    if (stem_.ends_with("gtz")) return compare(true, zero, steps_.read(1), sign);
    if (stem_.ends_with("ltz")) return compare(true, steps_.read(1), zero, sign);
    if (stem_.ends_with("eqz")) return compare(false, zero, steps_.read(1), kZero);
    return std::nullopt;
  }

  std::optional<Source> arithmetic() {
    const auto operand = [&](unsigned index) { return steps_.read(index); };
    const auto difference = [&] { return lanes<subtract>(operand(1), operand(2)); };
    if (stem_ == "vadd") return lanes<add>(operand(1), operand(2));
    if (stem_ == "vsub") return difference();
    if (stem_ == "vband") return lanes<bitwise_and>(operand(1), operand(2));
    if (stem_ == "vbor") return lanes<bitwise_or>(operand(1), operand(2));
    if (stem_ == "vsel") return lanes<vectors::select>(operand(1), operand(2), operand(3));
    if (stem_ == "vaddsub") {
      const Source sum = lanes<add>(operand(1), operand(2));
      return lanes<vectors::select>(sum, difference(), operand(3));
    }

    const std::optional<Source> mask = named_comparison();
    if (!mask || !says("_")) return mask;
    steps_.write(lane_bytes_ == 1 ? kPair0 + 8 : kR0 + 16, *mask);
    const Source zero = kZero.part(0, kVectorCells);
    if (stem_.starts_with("vsub")) return difference();
    if (stem_ == "vbneg_ltz") return lanes<invert>(operand(1));
    if (stem_ == "vneg_gtz") return lanes<subtract>(zero, operand(1));
    if (stem_ == "vmaxdiff_lt") return lanes<vectors::select>(difference(), zero, *mask);
    if (stem_ == "vabs_gtz") {
      return lanes<vectors::select>(lanes<subtract>(zero, operand(1)), operand(1), *mask);
    }
    // vmin_ge and vmax_lt
    return lanes<vectors::select>(operand(1), operand(2), *mask);
  }

  std::optional<Source> permutation() {
    const auto operand = [&](unsigned index) {
      return steps_.is_immediate(index) ? steps_.constant(steps_.immediate(index))
                                        : steps_.read(index);
    };
    const Source r29 = implied(kR0);
    if (stem_ == "vbcst") return lanes<broadcast>(operand(1));
    if (stem_ == "vextbcst") return lanes<broadcast>(operand(1), kZero, operand(2));
    if (stem_ == "vbcstshfl") {
      return lanes<shuffle>(lanes<broadcast>(operand(1)), kZero.part(0, kVectorCells), r29);
    }
    if (stem_ == "vextbcstshfl") {
      return lanes<shuffle>(lanes<broadcast>(operand(1), kZero, operand(2)),
                            kUndefined.part(0, kVectorCells), r29);
    }
    if (stem_ == "vextract") {
      return lanes<extract>(operand(1), implied(kVaddSign0), operand(2), steps_.cells(0));
    }
    if (stem_ == "vinsert") return lanes<insert>(operand(1), operand(2), r29);
    if (says("vpush.hi")) return lanes<push_high>(operand(1), operand(2));
    if (says("vpush.lo")) return lanes<push_low>(operand(2), operand(1));
    if (mnemonic_ == "vshift") return lanes<shift>(operand(1), operand(2), operand(3));
    if (stem_ == "vshuffle" && steps_.cells(0) == kVectorCells) {
      return lanes<shuffle>(operand(1), operand(2), operand(3));
    }
    return std::nullopt;
  }

  /// How many times wider one side of the instruction's conversion is than the other.
  unsigned conversion_ratio() const {
    if (says(".4x")) return 4;
    if (says(".2x") || says("pack") || says("conv")) return 2;
    return stem_ == "vfloor" && form_.shown_count == 3 ? 2 : 1;
  }

  /// The same whether it is an instruction of its own, or part of a load or a store.
  Source convert(Source value, unsigned cells) {
    const auto joined = [&](Source first, Source second, Source third = kZero) {
      return steps_.add(operations::compute<join>, {first, second, third});
    };
    const auto count = [&] { return steps_.read(form_.has(kLoads | kStores) ? 1 : 2); };
    const Source saturation = implied(kCrSat);
    if (says("ups")) {
      return lanes<upshift>(value, joined(implied(kUpsSign0), saturation, count()),
                            implied(kCrUpsMode), cells);
    }
    if (says("srs")) {
      const Source limits = joined(implied(kSrsSign0), saturation, count());
      return lanes<shift_round>(value, limits, joined(implied(kCrSrsMode), implied(kCrRnd)), cells);
    }
    if (says("unpack")) {
      return lanes<unpack>(value, implied(kUnpackSign0), implied(kCrUnpackSize), cells);
    }
    if (says("pack")) {
      return lanes<pack>(value, joined(implied(kPackSign0), saturation), implied(kCrPackSize),
                         cells);
    }
    if (says("fp32.bf16")) return lanes<bfloat_to_float>(value, kZero, kZero, cells);
    if (says("bf16.fp32")) return lanes<float_to_bfloat>(value, implied(kCrRnd), kZero, cells);
    return lanes<floor_bfloat>(value, count(), kZero, cells);
  }

  /// 128 bits fill the low half of a w register.
  void write_low(Source value) {
    steps_.write(0, value);
    if (value.cells < steps_.cells(0))
      steps_.write(0, kUndefined.part(0, value.cells), value.cells);
  }

  bool lower_fifo_access() {
    form_.has(kLoads) ? lower_fifo_load(steps_) : lower_fifo_store(steps_);
    return true;
  }

  bool lower_access() {
    const unsigned ratio = conversion_ratio();
    const unsigned cells = steps_.cells(0) / (says(".128") ? 2 : ratio);
    Inputs address = address_of(steps_);
    if (form_.has(kLoads)) {
      const Source data =
          steps_.add_access(Step::Access::kVector, operations::load_vector, address, cells);
      write_low(ratio > 1 ? convert(data, steps_.cells(0)) : data);
    } else {
      address.c = ratio > 1 ? convert(steps_.read(0), cells) : steps_.read_part(0, 0, cells);
      // vst.srs reaches memory later, together with the loads of a later bundle and after them.
      address.c.cycle = steps_.timing().first_memory_cycle - kAccessLead;
      address.c.is_late = address.c.cycle > 1;
      steps_.add_access(Step::Access::kVector, operations::store_vector, address);
    }
    lower_pointer_step(steps_);
    return true;
  }

  bool lower_look_up() {
    const uint32_t bytes = says("4x16") ? 2 : says("4x32") ? 4 : 8;
    const unsigned half = steps_.cells(1) / 2;
    const Inputs addresses{.a = steps_.read_part(1, says(".hi") ? half : 0, half),
                           .immediate = bytes};
    steps_.write(0, steps_.add(operations::look_up, addresses, steps_.cells(0)));
    return true;
  }

  bool lower_move() {
    const unsigned cells = std::min(steps_.cells(0), steps_.cells(1));
    if (std::has_single_bit(cells)) {
      write_low(steps_.copy(steps_.read_part(1, 0, cells)));
      return true;
    }
    unsigned word = 0;
    for (const Register unit : units_of(steps_.reg(0))) {
      const unsigned count = cells_of(unit).size();
      steps_.write(0, steps_.copy(steps_.read_part(1, word, count)), word);
      word += count;
    }
    return true;
  }

  bool lower_block_shuffle() {
    const Source mode = steps_.read(3);
    steps_.write(0, lanes<shuffle>(steps_.read_part(1, 0, kVectorCells),
                                   steps_.read_part(2, 0, kVectorCells), mode));
    const Source first = read_exponents(steps_, 1);
    write_exponents(
        steps_, lanes<shuffle_exponents>(first, read_exponents(steps_, 2), mode, kExponentCells));
    return true;
  }

  bool lower_block_conversion() {
    if (!says("ebs8.fp32")) return false;
    const Source floats = steps_.copy(steps_.read(1));
    const Source rounding = implied(kCrRnd);
    steps_.write(0, lanes<block_mantissas>(floats, rounding));
    write_exponents(steps_, lanes<block_exponents>(floats, rounding, kZero, kExponentCells));
    return true;
  }

  template <VectorFunction kFunction>
  Source accumulator(Source a, Source b, Source c, uint32_t traits) {
    if (mnemonic_.ends_with(".f")) traits |= kOfFloats;
    return steps_.add(compute_vector<kFunction>, {a, b, c, traits}, kAccumulatorCells);
  }

  /// Of the operands `first` and the one after it.
  Source product(unsigned first, Source control) {
    const uint32_t traits = says("msc") || says("neg") ? uint32_t{kNegatesProduct} : 0;
    if (family_of(steps_.reg(first)) != kEx0) {
      return accumulator<multiply>(steps_.read(first), steps_.read(first + 1), control, traits);
    }
    const auto mantissas = [&](unsigned index) { return steps_.read_part(index, 0, kVectorCells); };
    const Source sums =
        accumulator<multiply>(mantissas(first), mantissas(first + 1), control, traits | kOfBlocks);
    const Source rows = read_exponents(steps_, first);
    return accumulator<scale_blocks>(sums, rows, read_exponents(steps_, first + 1), 0);
  }

  bool lower_accumulation() {
    const Source zero = kZero.part(0, kAccumulatorCells);
    if (stem_ == "vclr") {
      steps_.write(0, zero);
      return true;
    }
    const unsigned last = form_.shown_count - 1;
    if (family_of(steps_.reg(last - 1)) == kEy0) return false;
    const Source control = steps_.read(last);
    const auto sum = [&](Source a, Source b, uint32_t traits) {
      return accumulator<accumulate>(a, b, control, traits);
    };
    Source result;
    if (stem_ == "vneg") {
      result = sum(steps_.read(1), zero, kAIsAccumulator | kNegatesA);
    } else if (stem_ == "vadd" || stem_ == "vsub") {
      const uint32_t traits = kAIsAccumulator | kBIsAccumulator;
      result = sum(steps_.read(1), steps_.read(2), stem_ == "vsub" ? traits | kNegatesB : traits);
    } else {
      result = product(last - 2, control);
      // vaddmac adds to its own result, and then adds the operand that vmac would have.
      const bool adds_two = form_.operands[0].is_read;
      if (!stem_.ends_with("mul"))
        result = sum(steps_.read(adds_two ? 0 : 1), result, kAIsAccumulator);
      if (adds_two) result = sum(result, steps_.read(1), kBIsAccumulator);
    }
    steps_.write(0, result);
    return true;
  }

  StepBuilder& steps_;
  const machine::FormInfo& form_;
  std::string_view mnemonic_;
  /// Up to the first dot.
  std::string_view stem_;
  /// From the number that ends the mnemonic.
  uint32_t lane_bytes_ = 0;
};

}  // namespace

bool is_vector_instruction(const StepBuilder& steps) {
  const machine::FormInfo& form = steps.form();
  return form.syntax.starts_with('v') ||
         (form.has(kLoads | kStores) && family_of(steps.reg(0)) == kQ0);
}

bool lower_vector(StepBuilder& steps) { return VectorLowering(steps).run(); }

Source read_exponents(StepBuilder& steps, unsigned index) {
  const Inputs halves{steps.read_part(index, kVectorCells, 1),
                      steps.read_part(index, kVectorCells + 1, 1)};
  return steps.add(compute_vector<concatenate>, halves, kExponentCells);
}

void write_exponents(StepBuilder& steps, Source exponents) {
  for (unsigned word = 0; word < kExponentCells; ++word) {
    steps.write(0, exponents.part(word, 1), kVectorCells + word);
  }
}

}  // namespace heddle::sim
