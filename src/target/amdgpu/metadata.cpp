#include "target/amdgpu/metadata.h"

#include "support/text.h"

namespace heddle::amdgpu {
namespace {

/// LLVM counts the two halves of vcc among a kernel's scalar registers.
constexpr uint32_t kVccRegisters = 2;
/// The address of the arguments. The workgroup's number comes after these.
constexpr uint32_t kUserRegisters = 2;
constexpr uint32_t kVectorGranule = 8;

uint32_t argument_bytes(const DispatchPlan& plan) {
  return plan.scratch_slot_offset() + DispatchPlan::kSlotBytes;
}

/// Writes a document as MessagePack and as YAML at once. LLVM sorts the keys of a map, so callers
/// do too, and the bytes are then the same as its assembler's.
class Document {
 public:
  Metadata take() { return std::move(output_); }

  void open_map(uint32_t entries) { open(0x80, 0xde, entries, "{\n", '}', 2 * entries); }
  void open_list(uint32_t items) { open(0x90, 0xdc, items, "[", ']', items); }

  Document& key(std::string_view name) {
    put_string(name);
    output_.yaml.append(2 * levels_.size(), ' ').append(name).append(": ");
    --levels_.back().left;
    return *this;
  }

  void text(std::string_view value) {
    put_string(value);
    // Without its tag, a name such as "n" would be read as a truth value.
    finish("!str " + quote(value));
  }

  void number(uint32_t value) {
    if (value < 0x80) {
      put(value, 1);
    } else {
      put_sized(0xcc, value);
    }
    finish(std::to_string(value));
  }

  void flag(bool value) {
    put(value ? 0xc3 : 0xc2, 1);
    finish(value ? "true" : "false");
  }

 private:
  struct Level {
    char closer;
    uint32_t left;
  };

  void put(uint32_t value, int bytes) {
    while (bytes-- > 0) output_.message_pack.push_back(value >> 8 * bytes);
  }

  /// Three tags in a row stand for 1, 2 and 4 bytes.
  void put_sized(uint8_t first_tag, uint32_t value, int least_step = 0) {
    const int step = std::max(value > 0xffff ? 2 : value > 0xff ? 1 : 0, least_step);
    put(first_tag + step - least_step, 1);
    put(value, 1 << step);
  }

  void put_string(std::string_view value) {
    value.size() < 32 ? put(0xa0 | value.size(), 1) : put_sized(0xd9, value.size());
    output_.message_pack.insert(output_.message_pack.end(), value.begin(), value.end());
  }

  void open(uint8_t short_tag, uint8_t long_tag, uint32_t size, std::string_view opener,
            char closer, uint32_t parts) {
    size < 16 ? put(short_tag | size, 1) : put_sized(long_tag, size, 1);
    output_.yaml += opener;
    levels_.push_back({closer, parts});
  }

  /// Ends a value, and each container that it completes.
  void finish(std::string_view value) {
    output_.yaml += value;
    for (; !levels_.empty() && --levels_.back().left == 0; levels_.pop_back()) {
      output_.yaml += levels_.back().closer;
    }
    output_.yaml += levels_.empty() ? "\n" : levels_.back().closer == '}' ? ",\n" : ", ";
  }

  Metadata output_;
  std::vector<Level> levels_;
};

void write_argument(Document& document, const Executable::Parameter& parameter, uint32_t slot) {
  document.open_map(parameter.is_buffer ? 5 : 4);
  if (parameter.is_buffer) document.key(".address_space").text("global");
  document.key(".name").text(parameter.name);
  document.key(".offset").number(slot * DispatchPlan::kSlotBytes);
  document.key(".size").number(parameter.is_buffer ? DispatchPlan::kSlotBytes : parameter.bytes);
  document.key(".value_kind").text(parameter.is_buffer ? "global_buffer" : "by_value");
}

void write_kernel(Document& document, const Kernel& kernel, const DispatchPlan& plan) {
  document.open_map(16);
  document.key(".args").open_list(plan.parameters.size() + 1);
  uint32_t slot = 0;
  for (const Executable::Parameter& each : plan.parameters) write_argument(document, each, slot++);
  write_argument(document, {.name = "heddle.scratch", .is_buffer = true}, slot);
  document.key(".group_segment_fixed_size").number(0);
  document.key(".kernarg_segment_align").number(DispatchPlan::kSlotBytes);
  document.key(".kernarg_segment_size").number(argument_bytes(plan));
  document.key(".max_flat_workgroup_size").number(kernel.workgroup_size);
  document.key(".name").text(kernel.name);
  document.key(".private_segment_fixed_size").number(kernel.private_bytes);
  document.key(".reqd_workgroup_size").open_list(3);
  for (const uint32_t size : {kernel.workgroup_size, 1u, 1u}) document.number(size);
  document.key(".sgpr_count").number(kernel.scalar_registers + kVccRegisters);
  document.key(".sgpr_spill_count").number(kernel.scalar_spills);
  document.key(".symbol").text(kernel.name + std::string(kDescriptorSuffix));
  document.key(".uses_dynamic_stack").flag(false);
  document.key(".vgpr_count").number(kernel.vector_registers);
  document.key(".vgpr_spill_count").number(kernel.vector_spills);
  document.key(".wavefront_size").number(kWaveLanes);
  document.key(".workgroup_processor_mode").number(1);
}

}  // namespace

Bytes write_descriptor(const Kernel& kernel, const DispatchPlan& plan, int64_t distance) {
  // COMPUTE_PGM_RSRC1. Rounding is to nearest, which is 0.
  constexpr uint32_t kKeepDenormals = 0xf << 16;
  constexpr uint32_t kDx10Clamp = 1 << 21;
  constexpr uint32_t kIeeeMode = 1 << 23;
  constexpr uint32_t kWorkgroupProcessorMode = 1 << 29;
  constexpr uint32_t kMemoryOrdered = 1 << 30;
  // COMPUTE_PGM_RSRC2.
  constexpr uint32_t kPrivateSegment = 1 << 0;
  constexpr uint32_t kWorkgroupIdX = 1 << 7;
  // The code's properties.
  constexpr uint16_t kKernargPointer = 1 << 3;
  constexpr uint16_t kWave32 = 1 << 10;

  Bytes bytes;
  append_bytes<uint32_t>(bytes, 0);  // No local data share.
  append_bytes<uint32_t>(bytes, kernel.private_bytes);
  append_bytes<uint64_t>(bytes, argument_bytes(plan));
  append_bytes<int64_t>(bytes, distance);
  bytes.resize(48);
  append_bytes<uint32_t>(bytes, (divide_up(kernel.vector_registers, kVectorGranule) - 1) |
                                    kKeepDenormals | kDx10Clamp | kIeeeMode |
                                    kWorkgroupProcessorMode | kMemoryOrdered);
  append_bytes<uint32_t>(bytes, (kernel.private_bytes != 0 ? kPrivateSegment : 0) |
                                    kUserRegisters << 1 | kWorkgroupIdX);
  append_bytes<uint16_t>(bytes, kKernargPointer | kWave32);
  bytes.resize(kDescriptorBytes);
  return bytes;
}

std::string descriptor_text(const Kernel& kernel, const DispatchPlan& plan) {
  const std::pair<std::string_view, uint32_t> settings[] = {
      {"private_segment_fixed_size", kernel.private_bytes},
      {"enable_private_segment", kernel.private_bytes != 0},
      {"kernarg_size", argument_bytes(plan)},
      {"user_sgpr_kernarg_segment_ptr", 1},
      {"system_sgpr_workgroup_id_x", 1},
      {"wavefront_size32", 1},
      {"next_free_vgpr", kernel.vector_registers},
      {"next_free_sgpr", kernel.scalar_registers},
      {"float_denorm_mode_32", 3},
      {"float_denorm_mode_16_64", 3},
  };
  std::string text = fmt::format("\t.amdhsa_kernel {}\n", quote(kernel.name));
  for (const auto& [name, value] : settings)
    text += fmt::format("\t\t.amdhsa_{} {}\n", name, value);
  return text + "\t.end_amdhsa_kernel\n";
}

Metadata write_metadata(std::span<const Kernel> kernels, const DispatchPlan& plan) {
  Document document;
  document.open_map(3);
  document.key("amdhsa.kernels").open_list(kernels.size());
  for (const Kernel& kernel : kernels) write_kernel(document, kernel, plan);
  document.key("amdhsa.target").text(kTargetId);
  document.key("amdhsa.version").open_list(2);
  document.number(1);
  document.number(2);
  return document.take();
}

}  // namespace heddle::amdgpu
