#include "image/dispatch_image.h"

#include <elf.h>

#include <algorithm>

#include "image/checksum.h"
#include "support/elf.h"
#include "support/text.h"

namespace heddle::image {
namespace {

constexpr uint32_t kSpirvMagic = 0x07230203;
constexpr size_t kSpirvHeaderBytes = 20;
constexpr uint16_t kOpSourceExtension = 4;

/// A plan starts with its version and the checksum.
constexpr size_t kFieldBytes = sizeof(uint32_t);

struct EmbeddedPlan {
  Bytes bytes;
  /// Where it starts in the file, and how many bytes there stand for one of its own.
  size_t position = 0;
  size_t spread = 1;

  size_t checksum_position() const { return position + kFieldBytes * spread; }
  uint32_t checksum(ByteSpan file) const {
    return checksum_without(file, checksum_position(), kFieldBytes * spread);
  }
};

bool has_spirv_magic(ByteSpan file) {
  return file.size() >= kSpirvHeaderBytes && load_bytes<uint32_t>(file.data()) == kSpirvMagic;
}

Result<EmbeddedPlan> find_in_spirv(ByteSpan file) {
  EmbeddedPlan plan{.spread = 2};
  for (size_t at = kSpirvHeaderBytes; at + 4 <= file.size();) {
    const size_t size = size_t{load_bytes<uint16_t>(&file[at + 2])} * 4;
    if (size == 0 || size > file.size() - at) return Error("an instruction is cut short");
    std::string_view text = text_of(file.subspan(at + 4, size - 4));
    if (load_bytes<uint16_t>(&file[at]) == kOpSourceExtension &&
        text.starts_with(kDispatchExtension)) {
      text.remove_prefix(kDispatchExtension.size());
      const std::optional<Bytes> part = parse_hex(text.substr(0, text.find('\0')));
      if (!part || (plan.bytes.empty() && part->size() < 2 * kFieldBytes)) {
        return Error("its plan is not hexadecimal");
      }
      if (plan.bytes.empty()) plan.position = at + 4 + kDispatchExtension.size();
      plan.bytes.insert(plan.bytes.end(), part->begin(), part->end());
    }
    at += size;
  }
  return plan;
}

Result<EmbeddedPlan> find_in_elf(ByteSpan file) {
  const ElfFile elf = HEDDLE_TRY(read_elf(file));
  const ElfSection* section = elf.find(kDispatchSection);
  if (section == nullptr || section->bytes.empty()) return EmbeddedPlan{};
  return EmbeddedPlan{.bytes = Bytes(section->bytes.begin(), section->bytes.end()),
                      .position = static_cast<size_t>(section->bytes.data() - file.data())};
}

Result<EmbeddedPlan> find_plan(ByteSpan file) {
  return has_spirv_magic(file) ? find_in_spirv(file) : find_in_elf(file);
}

}  // namespace

bool is_dispatch_image(ByteSpan bytes) {
  if (has_spirv_magic(bytes)) return true;
  if (!has_elf_magic(bytes) || bytes.size() < sizeof(Elf64_Ehdr)) return false;
  const uint16_t machine = load_bytes<Elf64_Ehdr>(bytes.data()).e_machine;
  return machine == EM_X86_64 || machine == EM_AMDGPU;
}

void seal(std::span<uint8_t> bytes) {
  const Result<EmbeddedPlan> plan = find_plan(bytes);
  if (!plan.ok() || plan->bytes.size() < 2 * kFieldBytes) return;
  Bytes field;
  append_bytes(field, plan->checksum(bytes));
  const std::string hex = to_hex(field);
  std::ranges::copy(plan->spread == 1 ? ByteSpan(field) : bytes_of(hex),
                    &bytes[plan->checksum_position()]);
}

Result<DispatchPlan> read_dispatch_image(ByteSpan bytes) {
  HEDDLE_TRY(check_image_size(bytes));
  const Result<EmbeddedPlan> embedded = find_plan(bytes);
  if (!embedded.ok()) return damaged(embedded.error());
  if (embedded->bytes.size() < 2 * kFieldBytes) {
    return Error("this file is not a heddle image, or has no entry")
        .hint("compile it with --entry NAME");
  }
  HEDDLE_TRY(check_version(load_bytes<uint32_t>(embedded->bytes.data()), kDispatchPlanVersion));
  HEDDLE_TRY(check_checksum(embedded->checksum(bytes),
                            load_bytes<uint32_t>(&embedded->bytes[kFieldBytes])));
  Result<DispatchPlan> plan = decode_plan(embedded->bytes);
  if (!plan.ok()) return damaged(plan.error());
  return plan;
}

}  // namespace heddle::image
