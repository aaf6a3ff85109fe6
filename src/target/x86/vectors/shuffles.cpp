// AVX2 shuffles freely only within each half of a register. So the general way takes steps: bring a
// half that is needed to each side, put its bytes in place, and merge that into the result.
#include "target/x86/vectors/shuffles.h"

#include <algorithm>

namespace heddle::x86 {
namespace {

using enum Form;

constexpr unsigned kWordBytes = 4;
/// In the control of `pshufb`, it gives a zero.
constexpr uint8_t kNothing = 0x80;

/// For each byte of the result, which byte of the same half it takes.
using Control = std::array<uint8_t, kYmmBytes>;

struct Half {
  Node node;
  unsigned side = 0;

  auto operator<=>(const Half&) const = default;
};

Half half_of(Pick pick) { return {pick.node, pick.byte / kXmmBytes}; }

class Gatherer {
 public:
  Gatherer(Graph& graph, std::span<const Pick> picks)
      : graph_(graph), picks_(picks), bytes_(register_bytes(picks.size())) {}

  Node run() {
    const Pick first = picks_[0];
    if (repeats(picks_.size()) && first.byte == 0 &&
        (!graph_.is_waiting_load(first.node) || graph_[first.node].bytes <= picks_.size())) {
      return first.node;
    }
    if (const Node loaded = load_again()) return loaded;

    moves_words_ = picks_.size() >= kWordBytes;
    bool has_one_source = true;
    for (size_t i = 0; i < picks_.size(); ++i) {
      const Pick word = picks_[i - i % kWordBytes];
      moves_words_ &= picks_[i].node == word.node && word.byte % kWordBytes == 0 &&
                      picks_[i].byte == word.byte + i % kWordBytes;
      has_one_source &= picks_[i].node == first.node;
      auto& halves = needed_[i / kXmmBytes];
      const Half half = half_of(picks_[i]);
      if (std::ranges::find(halves, half) == halves.end()) halves.push_back(half);
    }
    for (auto& halves : needed_) std::ranges::sort(halves);
    const size_t steps = std::max(needed_[0].size(), needed_[1].size());
    if (has_one_source && moves_words_ && steps > 1) return permute_words();

    Node result;
    for (size_t step = 0; step < steps; ++step) result = take_step(step, steps > 1, result);
    return result;
  }

 private:
  /// Whether it is so many neighbouring bytes of one register, again and again.
  bool repeats(size_t period) const {
    for (size_t i = 0; i < picks_.size(); ++i) {
      if (picks_[i].node != picks_[0].node) return false;
      if (picks_[i].byte != picks_[0].byte + (i & (period - 1))) return false;
    }
    return true;
  }

  /// What is still in memory is best picked from there.
  Node load_again() {
    if (!graph_.is_waiting_load(picks_[0].node)) return {};
    const Address address = graph_[picks_[0].node].address.plus(picks_[0].byte);
    if (repeats(picks_.size())) return graph_.load(address, picks_.size());
    for (unsigned period = 1; period <= 8; period *= 2) {
      if (!repeats(period)) continue;
      return graph_.make({kPbroadcastb + std::countr_zero(period), bytes_},
                         {graph_.load(address, period)}, {}, period);
    }
    return {};
  }

  Node constant(const Control& control, unsigned bytes) {
    return graph_.constant(std::bit_cast<VectorBits>(control), bytes);
  }

  Node permute_words() {
    Control control{};
    for (size_t i = 0; i < picks_.size(); i += kWordBytes) control[i] = picks_[i].byte / kWordBytes;
    return graph_.make({kPermd, kYmmBytes}, {constant(control, kYmmBytes), picks_[0].node});
  }

  /// A register with these halves. Where one is missing, anything will do.
  Node join(Half low, Half high) {
    if (bytes_ == kXmmBytes && low.side == 1) {
      return graph_.is_waiting_load(low.node)
                 ? graph_.load(graph_[low.node].address.plus(kXmmBytes), kXmmBytes)
                 : graph_.make({kExtracti128, kYmmBytes}, {low.node}, 1);
    }
    if (!low.node) low = {high.node, 0};
    if (!high.node) high = {low.node, 1};
    if (low.side == 0 && high == Half{low.node, 1}) return low.node;
    return graph_.make({kPerm2i128, kYmmBytes}, {low.node, high.node},
                       low.side | (2 + high.side) << 4);
  }

  /// The immediate of `pshufd`, if both halves move their words alike.
  std::optional<uint8_t> word_order(const Control& control) const {
    unsigned order = 0;
    for (unsigned at = 0; at < kXmmBytes; at += kWordBytes) {
      const uint8_t low = control[at];
      const uint8_t high = control[kXmmBytes + at];
      if (low != high && std::max(low, high) != kNothing) return std::nullopt;
      order |= (std::min(low, high) / kWordBytes & 3) << at / 2;
    }
    return order;
  }

  Node take_step(size_t step, bool is_merged, Node result) {
    Half halves[2];
    for (size_t side = 0; side < 2; ++side) {
      if (step < needed_[side].size()) halves[side] = needed_[side][step];
    }
    Control control;
    control.fill(kNothing);
    bool is_in_place = true;
    unsigned words = 0;
    for (size_t i = 0; i < picks_.size(); ++i) {
      if (half_of(picks_[i]) != halves[i / kXmmBytes]) continue;
      control[i] = picks_[i].byte % kXmmBytes;
      is_in_place &= control[i] == i % kXmmBytes;
      words |= 1 << i / kWordBytes;
    }

    Node part = join(halves[0], halves[1]);
    if (!is_in_place || (is_merged && !moves_words_)) {
      const std::optional<uint8_t> order = moves_words_ ? word_order(control) : std::nullopt;
      part = order ? graph_.make({kPshufd, bytes_}, {part}, order)
                   : graph_.make({kPshufb, bytes_}, {part, constant(control, bytes_)});
    }
    if (!result) return part;
    return moves_words_ ? graph_.make({kPblendd, bytes_}, {result, part}, words)
                        : graph_.make({kOrps, bytes_}, {result, part});
  }

  Graph& graph_;
  const std::span<const Pick> picks_;
  const unsigned bytes_;
  /// Whether groups of four bytes stay together, and aligned.
  bool moves_words_ = false;
  /// For each half of the result, the halves that its bytes come from.
  SmallVector<Half> needed_[2];
};

}  // namespace

Node gather(Graph& graph, std::span<const Pick> picks) {
  // Whole lanes of a broadcast are the same wherever they come from.
  const NodeData& first = graph[picks[0].node];
  const Form form = first.opcode.form;
  bool is_in_place = first.kind == NodeData::Kind::kInstruction && form >= kPbroadcastb &&
                     form <= kPbroadcastq && first.bytes >= picks.size();
  for (size_t i = 0; is_in_place && i < picks.size(); ++i) {
    is_in_place = picks[i].node == picks[0].node && (picks[i].byte - i) % first.reads == 0;
  }
  return is_in_place ? picks[0].node : Gatherer(graph, picks).run();
}

}  // namespace heddle::x86
