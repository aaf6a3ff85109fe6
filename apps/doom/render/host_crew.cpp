#include "render/crew.h"
#include "render/strips.h"
#include "worker/worker.h"

namespace heddle::doom {

/// worker.cpp's draw_strip, which the build renames.
extern "C" decltype(draw_strip) draw_strip_scalar;

namespace {

/// Copies only the bytes in use, as a tile receives them, so a sanitizer sees any read of others.
Bytes receive(const uint8_t* record) { return {record, record + load_bytes<uint32_t>(record)}; }

class HostCrew final : public Crew {
 public:
  HostCrew(RoundShape shape, bool is_scalar)
      : info_{.device = std::string(kHostDevice),
              .description = "the worker as the host's compiler built it, on the CPU",
              .shape = shape},
        draw_(is_scalar ? draw_strip_scalar : draw_strip) {
    for (Slot& slot : slots_) {
      slot = {Bytes(shape.tables_bytes()), Bytes(shape.jobs_bytes()),
              std::vector<uint32_t>(shape.strips_bytes() / sizeof(uint32_t))};
    }
  }

  const CrewInfo& info() const override { return info_; }

  RoundBuffers buffers(uint32_t slot) override {
    return {slots_[slot].tables.data(), slots_[slot].jobs.data(),
            reinterpret_cast<const uint8_t*>(slots_[slot].strips.data())};
  }

  Status submit(uint32_t /*slot*/) override { return {}; }

  Status wait(uint32_t index, DeviceCosts& costs) override {
    Slot& slot = slots_[index];
    const RoundShape& shape = info_.shape;
    for (uint32_t turn = 0; turn < shape.turns; ++turn) {
      const Bytes tables = receive(&slot.tables[size_t{turn} * kTablesRecordBytes]);
      costs.input_bytes += tables.size();
      for (uint32_t worker = 0; worker < shape.workers; ++worker) {
        const size_t record = shape.record_of(turn * shape.workers + worker);
        const Bytes job = receive(&slot.jobs[record * kJobRecordBytes]);
        costs.input_bytes += job.size();
        draw_(tables.data(), reinterpret_cast<const JobHeader*>(job.data()),
              &slot.strips[record * kStripRecordBytes / sizeof(uint32_t)]);
      }
    }
    return {};
  }

 private:
  struct Slot {
    Bytes tables;
    Bytes jobs;
    std::vector<uint32_t> strips;
  };

  CrewInfo info_;
  decltype(&draw_strip) draw_;
  Slot slots_[kSlots];
};

}  // namespace

std::unique_ptr<Crew> make_host_crew(uint32_t workers, bool is_scalar) {
  const uint32_t turns = divide_up(kMinStrips, workers);
  return std::make_unique<HostCrew>(RoundShape{workers, turns}, is_scalar);
}

}  // namespace heddle::doom
