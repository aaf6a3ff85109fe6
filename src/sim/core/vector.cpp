#include "sim/core/vector.h"

#include <type_traits>

namespace heddle::sim {
namespace {

template <typename Lane>
void read_lanes(const Vector& __restrict vector, Lanes& __restrict lanes) {
  const unsigned count = lanes.count;
  for (unsigned index = 0; index < count; ++index) {
    lanes.values[index] = int64_t{vector.lane<Lane>(index)};
    lanes.unset[index] = vector.garbage<Lane>(index) != 0;
  }
}

template <typename Signed>
void read_lanes(const Vector& vector, bool is_signed, Lanes& lanes) {
  return is_signed ? read_lanes<Signed>(vector, lanes)
                   : read_lanes<std::make_unsigned_t<Signed>>(vector, lanes);
}

template <typename Lane>
void write_lanes(const Lanes& __restrict lanes, Vector& __restrict vector) {
  const unsigned count = lanes.count;
  for (unsigned index = 0; index < count; ++index) {
    vector.set<Lane>(index, lanes.values[index], lanes.unset[index] ? -1 : 0);
  }
}

}  // namespace

Lanes::Lanes(const Vector& vector, unsigned bits, bool is_signed) : count(vector.size * 8 / bits) {
  switch (bits) {
    case 8: read_lanes<int8_t>(vector, is_signed, *this); return;
    case 16: read_lanes<int16_t>(vector, is_signed, *this); return;
    case 32: read_lanes<int32_t>(vector, is_signed, *this); return;
    case 64: read_lanes<int64_t>(vector, *this); return;
    default: break;
  }
  for (unsigned index = 0; index < count; ++index) {
    const unsigned shift = index % 2 * 4;
    const unsigned nibble = vector.bytes[index / 2] >> shift & 0xf;
    values[index] = is_signed ? sign_extend(nibble, 4) : nibble;
    unset[index] = (vector.marks[index / 2] >> shift & 0xf) != 0;
  }
}

void Lanes::store(Vector& vector, unsigned bits) const {
  switch (bits) {
    case 8: return write_lanes<int8_t>(*this, vector);
    case 16: return write_lanes<int16_t>(*this, vector);
    case 32: return write_lanes<int32_t>(*this, vector);
    case 64: return write_lanes<int64_t>(*this, vector);
    default: break;
  }
  for (unsigned index = 0; index < count; index += 2) {
    vector.set<uint8_t>(index / 2, (values[index] & 0xf) | (values[index + 1] & 0xf) << 4,
                        (unset[index] ? 0x0f : 0) | (unset[index + 1] ? 0xf0 : 0));
  }
}

}  // namespace heddle::sim
