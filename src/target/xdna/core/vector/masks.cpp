#include "target/xdna/core/vector/masks.h"

#include <algorithm>

#include "support/bits.h"

namespace heddle::xdna {
namespace {

constexpr int kHalfLanes = kWordLanes / 2;

Mask halve_groups(LowBuilder& low, const Mask& mask, unsigned lanes) {
  Mask result{{}, mask.group_lanes / 2, mask.is_inverted};
  for (unsigned index = 0; index < divide_up(lanes, result.group_lanes); ++index) {
    const ir::Value group = mask.groups[index / 2];
    if (mask.group_lanes > kWordLanes) {
      result.groups.push_back(low.compute("part", {group}, kScalar, index % 2));
    } else {
      result.groups.push_back(
          index % 2 == 0 ? group : low.compute("lshl", {group, low.number(-kHalfLanes)}));
    }
  }
  return result;
}

Mask double_groups(LowBuilder& low, const Mask& mask) {
  Mask result{{}, mask.group_lanes * 2, mask.is_inverted};
  for (size_t index = 0; index < mask.groups.size(); index += 2) {
    ir::Values two = {low.convert(mask.groups[index], kScalar)};
    if (index + 1 < mask.groups.size()) two.push_back(low.convert(mask.groups[index + 1], kScalar));
    if (mask.group_lanes == kWordLanes) {
      result.groups.push_back(low.compute("join", two, kPair));
    } else if (two.size() == 1) {
      result.groups.push_back(two[0]);
    } else {
      const ir::Value upper = low.compute("lshl", {two[1], low.number(kHalfLanes)});
      result.groups.push_back(low.compute("or", {low.compute("extend.u16", {two[0]}), upper}));
    }
  }
  return result;
}

/// For logic. The bits past a vector's end may come from lanes that nothing set, so they are
/// cleared.
ir::Values clean_groups(LowBuilder& low, const Mask& mask, unsigned lanes, unsigned group_lanes) {
  ir::Values groups = regroup(low, mask, lanes, group_lanes).groups;
  if (lanes % mask.group_lanes == 0) return groups;
  for (size_t index = 0; index < groups.size(); ++index) {
    const unsigned left = lanes - index * group_lanes;
    if (left >= kWordLanes) continue;
    groups[index] = low.compute("and", {groups[index], low.number(int64_t(low_mask(left)))});
  }
  return groups;
}

}  // namespace

Mask regroup(LowBuilder& low, const Mask& mask, unsigned lanes, unsigned group_lanes) {
  Mask result = mask;
  while (result.group_lanes > group_lanes) result = halve_groups(low, result, lanes);
  while (result.group_lanes < group_lanes) result = double_groups(low, result);
  return result;
}

ir::Values plain_groups(LowBuilder& low, const Mask& mask, unsigned lanes, unsigned group_lanes) {
  ir::Values groups = mask.is_inverted ? clean_groups(low, mask, lanes, group_lanes)
                                       : regroup(low, mask, lanes, group_lanes).groups;
  for (ir::Value& group : groups) {
    group = mask.is_inverted ? low.compute("xor", {group, low.number(-1)})
                             : low.convert(group, kScalar);
  }
  return groups;
}

Mask combine_masks(LowBuilder& low, ir::Opcode opcode, const Mask& left, const Mask& right,
                   unsigned lanes) {
  const unsigned group_lanes = std::min({left.group_lanes, right.group_lanes, kWordLanes});
  Mask result{{}, group_lanes, left.is_inverted && right.is_inverted};
  const bool is_xor = opcode == ir::Opcode::kXorI;
  // By De Morgan, two inversions may wait.
  const auto groups_of = [&](const Mask& mask) {
    return mask.is_inverted && !result.is_inverted ? plain_groups(low, mask, lanes, group_lanes)
                                                   : clean_groups(low, mask, lanes, group_lanes);
  };
  const ir::Values first = groups_of(left);
  const ir::Values second = groups_of(right);
  const bool is_and = (opcode == ir::Opcode::kAndI) != result.is_inverted;
  for (size_t i = 0; i < first.size(); ++i) {
    result.groups.push_back(low.compute(is_xor   ? "xor"
                                        : is_and ? "and"
                                                 : "or",
                                        {first[i], second[i]}));
  }
  result.is_inverted &= !is_xor;
  return result;
}

}  // namespace heddle::xdna
