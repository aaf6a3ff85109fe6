#include "device/cpu/device.h"

#include <cpuid.h>

#include <algorithm>

#include "device/cpu/pool.h"
#include "device/hosted.h"
#include "support/dispatch.h"
#include "support/text.h"

namespace heddle::device {
namespace {

using cpu::Pages;
using cpu::Trap;

struct Leaf {
  explicit Leaf(unsigned number) { __get_cpuid_count(number, 0, &eax, &ebx, &ecx, &edx); }

  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
};

/// Whether it has all that our code for x86-64-v3 uses.
bool has_avx2() {
  const auto has = [](unsigned word, unsigned bits) { return (word & bits) == bits; };
  if (!has(Leaf(1).ecx, bit_AVX | bit_F16C | bit_POPCNT | bit_OSXSAVE)) return false;
  // The system must also save the xmm and ymm registers.
  constexpr unsigned kVectorState = 6;
  unsigned saved = 0;
  asm("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  return has(saved, kVectorState) && has(Leaf(7).ebx, bit_AVX2 | bit_BMI | bit_BMI2) &&
         has(Leaf(0x80000001).ecx, bit_LZCNT);
}

std::string processor_name() {
  const Leaf leaves[] = {Leaf(0x80000002), Leaf(0x80000003), Leaf(0x80000004)};
  const std::string_view text(reinterpret_cast<const char*>(leaves), sizeof leaves);
  return std::string(trim(text.substr(0, text.find('\0'))));
}

class CpuBuffer final : public Buffer {
 public:
  explicit CpuBuffer(std::unique_ptr<Pages> pages) : pages_(std::move(pages)) {}

  const Pages& pages() const { return *pages_; }
  std::span<uint8_t> bytes() const override { return pages_->bytes(); }
  uint64_t address() const override { return pages_->address(); }
  Status synchronize(uint64_t /*offset*/, uint64_t /*size*/) override { return {}; }

 private:
  std::unique_ptr<Pages> pages_;
};

/// Runs the jobs of one context.
class Runner {
 public:
  explicit Runner(bool has_avx2) : has_avx2_(has_avx2) {}

  Outcome run(const Job& job, const std::atomic<bool>& closing) {
    Outcome outcome;
    if (Status status = run(job, closing, outcome); !status.ok())
      outcome.status = std::move(status);
    return outcome;
  }

 private:
  Status run(const Job& job, const std::atomic<bool>& closing, Outcome& outcome) {
    Launch launch = HEDDLE_TRY(decode_launch(static_cast<const HostStream&>(*job.stream).bytes()));
    const uint8_t* slots = find_bytes(job, launch.slots_address, DispatchPlan::kSlotBytes);
    const uint8_t* scratch = find_bytes(job, launch.scratch_address, DispatchPlan::kResultsOffset);
    if (!slots || !scratch)
      return Error("the stream names memory outside the submission's buffers");
    if (program_ && launch.image == image_) {
      program_->restore_data();
    } else {
      program_ = HEDDLE_TRY(cpu::Program::load(launch.image, has_avx2_));
      image_ = std::move(launch.image);
    }
    for (const Dispatch& dispatch : launch.dispatches) {
      const cpu::Kernel kernel = HEDDLE_TRY(program_->find_kernel(dispatch.kernel));
      cpu::Console console(dispatch.lanes);
      const std::optional<cpu::Pool::Failure> failure = HEDDLE_TRY(pool_.run(
          kernel, dispatch.lanes, reinterpret_cast<const uint64_t*>(slots), console, closing));
      console.report(outcome);
      if (failure) return outcome.status.ok() ? explain(job, dispatch, *failure) : Status();
      // The loader knows what the fault means.
      if (load_bytes<uint32_t>(scratch + DispatchPlan::kFaultOffset) != 0) break;
    }
    return {};
  }

  std::string describe_address(const Job& job, uint64_t address) const {
    if (address < kPageBytes) return "through a null pointer";
    if (program_->is_read_only(address)) return "to a constant";
    for (const auto& buffer : job.buffers) {
      if (!static_cast<const CpuBuffer&>(*buffer).pages().is_near(address)) continue;
      return fmt::format("at offset {} of a buffer of {} bytes",
                         static_cast<int64_t>(address - buffer->address()), buffer->bytes().size());
    }
    return fmt::format("at {:#x}, which is in no buffer", address);
  }

  Error explain(const Job& job, const Dispatch& dispatch, const cpu::Pool::Failure& failure) const {
    const Trap& trap = failure.trap;
    if (trap.kind == Trap::Kind::kInterrupted) return Error("the kernel was stopped");
    if (const auto name = program_->missing_symbol_at(trap.address); !name.empty()) {
      return Error("'{}' is {}, but not defined", name,
                   trap.address == trap.instruction ? "called" : "used")
          .hint("the device links no library: add its source, or link the object yourself");
    }
    const std::string_view function = program_->function_at(trap.instruction);
    std::string who = function.empty() ? "the kernel" : fmt::format("'{}'", function);
    if (dispatch.lanes > 1) who += fmt::format(", in lane {},", failure.lane);
    if (failure.is_stack_overflow) {
      return Error("{} overflowed its stack of {} MiB", who, cpu::Pool::kStackBytes >> 20)
          .hint("look for endless recursion, or a very large local");
    }
    std::string what;
    switch (trap.kind) {
      case Trap::Kind::kRead: what = "read " + describe_address(job, trap.address); break;
      case Trap::Kind::kWrite: what = "wrote " + describe_address(job, trap.address); break;
      case Trap::Kind::kDivision: what = "divided by zero"; break;
      case Trap::Kind::kUnreachable: what = "reached code that is marked unreachable"; break;
      default: what = "used a pointer that holds no address"; break;
    }
    return Error("{} {}", who, what).hint("--device interp names the source line");
  }

  const bool has_avx2_;
  /// The last program, which the next job most likely runs too.
  Bytes image_;
  std::unique_ptr<cpu::Program> program_;
  cpu::Pool pool_;
};

class CpuDevice final : public Device {
 public:
  Description describe() const override {
    return {.name = "cpu",
            .kind = "cpu",
            .target = has_avx2_ ? "x86-64" : "x86-64-v1",
            .text = fmt::format("{}, {} threads", processor_name(), cpu::count_processors()),
            .usable = true,
            .columns = 1};
  }

  Result<std::shared_ptr<Buffer>> create_buffer(uint64_t size) override {
    return std::make_shared<CpuBuffer>(HEDDLE_TRY(Pages::create(size)));
  }

  Result<std::shared_ptr<Stream>> create_stream(size_t size) override {
    return std::make_shared<HostStream>(size);
  }

  Result<std::unique_ptr<Context>> create_context(uint32_t /*columns*/) override {
    const auto runner = std::make_shared<Runner>(has_avx2_);
    return create_threaded_context([runner](const Job& job, const std::atomic<bool>& closing) {
      return runner->run(job, closing);
    });
  }

 private:
  const bool has_avx2_ = has_avx2();
};

}  // namespace

Result<std::shared_ptr<Device>> open_cpu() { return std::make_shared<CpuDevice>(); }

}  // namespace heddle::device
