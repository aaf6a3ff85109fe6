#include "codegen/list_scheduler.h"

#include <queue>

namespace heddle::codegen {
namespace {

int schedule_serially(const Function& function, std::span<Instruction> instructions,
                      const ListRequest& request, Scoreboard& state) {
  int cycle = 0;
  for (Instruction& instruction : instructions) {
    instruction.variant = function.machine.variants(function, instruction)[0];
    cycle = std::max(state.settled(), state.earliest(instruction, *instruction.variant));
    instruction.cycle = cycle;
    state.forget_before(cycle);
    state.add(instruction, cycle);
  }
  return request.ends_in_branch ? cycle + 1 + function.machine.delay_slots : state.settled();
}

class ListScheduler {
 public:
  ListScheduler(const Function& function, std::span<Instruction> instructions,
                const ListRequest& request, const Scoreboard& state)
      : request_(request),
        state_(state),
        branch_cycles_(1 + function.machine.delay_slots),
        nodes_(make_nodes(function, instructions)),
        graph_(function, nodes_, /*is_loop=*/false),
        count_(nodes_.size() - (request.ends_in_branch ? 1 : 0)) {
    find_order();
  }

  int run() {
    Reservations table = state_.reservations();
    const int length = place_all(table);
    if (!request_.ends_in_branch) return length;

    // The branch needs a slot too. If there is none where it belongs, it takes one first.
    const Node& branch = nodes_.back();
    for (int cycle = std::max(earliest(count_), length - branch_cycles_);; ++cycle) {
      const auto fits_now = [&] {
        return earliest(count_) <= cycle && find_length() <= cycle + branch_cycles_;
      };
      branch.instruction->cycle = cycle;
      branch.instruction->variant = table.choose(branch.variants, cycle);
      if (branch.instruction->variant && fits_now()) return cycle + branch_cycles_;

      Reservations with_branch = state_.reservations();
      branch.instruction->variant = with_branch.choose(branch.variants, cycle);
      if (!branch.instruction->variant) continue;
      with_branch.add(*branch.instruction->variant, cycle);
      place_all(with_branch);
      if (fits_now()) return cycle + branch_cycles_;
      table = state_.reservations();
      place_all(table);
    }
  }

 private:
  void find_order() {
    std::vector<int> heights(nodes_.size());
    for (size_t node = nodes_.size(); node-- > 0;) {
      heights[node] = node < count_ ? nodes_[node].timing().settling : branch_cycles_;
      for (const uint32_t index : graph_.out_of(node)) {
        const Dependence& edge = graph_.edges()[index];
        heights[node] = std::max(heights[node], edge.latency + heights[edge.to]);
      }
    }
    // Of equal heights, the earlier in the program.
    std::priority_queue<std::pair<int, int>> ready;
    std::vector<size_t> waiting(nodes_.size());
    for (uint32_t node = 0; node < count_; ++node) {
      waiting[node] = graph_.into(node).size();
      if (waiting[node] == 0) ready.emplace(heights[node], -int(node));
    }
    while (!ready.empty()) {
      order_.push_back(-ready.top().second);
      ready.pop();
      for (const uint32_t index : graph_.out_of(order_.back())) {
        const uint32_t next = graph_.edges()[index].to;
        if (next < count_ && --waiting[next] == 0) ready.emplace(heights[next], -int(next));
      }
    }
  }

  int earliest(uint32_t node) const {
    int cycle = state_.earliest(*nodes_[node].instruction, nodes_[node].timing());
    for (const uint32_t index : graph_.into(node)) {
      const Dependence& edge = graph_.edges()[index];
      cycle = std::max(cycle, nodes_[edge.from].instruction->cycle + edge.latency);
    }
    return cycle;
  }

  /// All but the branch. Returns the length that they need.
  int place_all(Reservations& table) {
    for (const uint32_t node : order_) {
      Instruction& instruction = *nodes_[node].instruction;
      instruction.cycle = earliest(node);
      while (!(instruction.variant = table.choose(nodes_[node].variants, instruction.cycle))) {
        ++instruction.cycle;
      }
      table.add(*instruction.variant, instruction.cycle);
    }
    return find_length();
  }

  int find_length() const {
    int length = std::max(request_.least_length, request_.must_settle ? state_.settled() : 0);
    for (const uint32_t node : order_) {
      const Instruction& instruction = *nodes_[node].instruction;
      length = std::max(
          length, instruction.cycle + (request_.must_settle ? instruction.variant->settling : 1));
    }
    return length;
  }

  const ListRequest& request_;
  const Scoreboard& state_;
  const int branch_cycles_;
  const std::vector<Node> nodes_;
  const DependenceGraph graph_;
  /// The nodes before the branch.
  const uint32_t count_;
  std::vector<uint32_t> order_;
};

}  // namespace

int schedule_list(const Function& function, std::span<Instruction> instructions,
                  const ListRequest& request, Scoreboard& state) {
  if (request.is_serial) return schedule_serially(function, instructions, request, state);
  const int length = ListScheduler(function, instructions, request, state).run();
  for (const Instruction& instruction : instructions) {
    if (instruction.variant) state.add(instruction, instruction.cycle);
  }
  return length;
}

}  // namespace heddle::codegen
