#include "target/spirv/module_writer.h"

#include <algorithm>

#include "support/dispatch.h"
#include "support/text.h"

namespace heddle::spirv {
namespace {

/// That of Vulkan 1.2.
constexpr uint32_t kVersion = 0x00010500;
/// An instruction has fewer than 65,536 words.
constexpr size_t kPlanBytesAtOnce = 32 * 1024;

}  // namespace

void Section::add(spv::Op opcode, Operands operands, std::string_view text, Operands after) {
  const size_t first = words_.size();
  words_.push_back(opcode);
  words_.insert(words_.end(), operands);
  if (!text.empty()) {
    const size_t start = words_.size();
    words_.resize(start + text.size() / 4 + 1);
    std::memcpy(&words_[start], text.data(), text.size());
  }
  words_.insert(words_.end(), after);
  words_[first] |= static_cast<uint32_t>(words_.size() - first) << spv::WordCountShift;
}

void Section::append(const Section& other) {
  words_.insert(words_.end(), other.words_.begin(), other.words_.end());
}

ModuleWriter::ModuleWriter() {
  require(spv::CapabilityShader);
  require(spv::CapabilityPhysicalStorageBufferAddresses);

  const Id address = type(ir::kI64);
  const Id word = type(ir::kI32);
  const Id pushed = new_id();
  declarations_.add(spv::OpTypeStruct, {pushed, address, word, word});
  decorate(pushed, spv::DecorationBlock);
  uint32_t member = 0;
  for (const uint32_t offset : {offsetof(PushConstants, slots), offsetof(PushConstants, trips),
                                offsetof(PushConstants, resumes)}) {
    decorations_.add(spv::OpMemberDecorate, {pushed, member++, spv::DecorationOffset, offset});
  }
  push_constants_ = add_variable(spv::StorageClassPushConstant, pushed);
  workgroup_id_ = add_variable(spv::StorageClassInput, declare(spv::OpTypeVector, word, 3));
  decorations_.add(spv::OpDecorate,
                   {workgroup_id_, spv::DecorationBuiltIn, spv::BuiltInWorkgroupId});
}

void ModuleWriter::decorate(Id id, spv::Decoration decoration) {
  decorations_.add(spv::OpDecorate, {id, decoration});
}

Id ModuleWriter::declare(spv::Op opcode, std::optional<uint32_t> first,
                         std::optional<uint32_t> second) {
  Id& id = types_[{opcode, first.value_or(0), second.value_or(0)}];
  if (id != 0) return id;
  id = new_id();
  if (second) {
    declarations_.add(opcode, {id, *first, *second});
  } else if (first) {
    declarations_.add(opcode, {id, *first});
  } else {
    declarations_.add(opcode, {id});
  }
  return id;
}

Id ModuleWriter::add_variable(spv::StorageClass storage, Id pointee) {
  const Id pointer = declare(spv::OpTypePointer, storage, pointee);
  const Id variable = new_id();
  declarations_.add(spv::OpVariable, {pointer, variable, storage});
  return variable;
}

Id ModuleWriter::type(ir::Type type) {
  if (type == ir::kI1) return declare(spv::OpTypeBool);
  if (type == ir::kF32 || type == ir::kF64) {
    if (type == ir::kF64) require(spv::CapabilityFloat64);
    require(spv::CapabilitySignedZeroInfNanPreserve);
    return declare(spv::OpTypeFloat, type.bits());
  }
  if (type.bits() == 8) require(spv::CapabilityInt8);
  if (type.bits() == 16) require(spv::CapabilityInt16);
  if (type.bits() == 64) require(spv::CapabilityInt64);
  return declare(spv::OpTypeInt, type.bits(), 0);
}

Id ModuleWriter::pointer_type(spv::StorageClass storage, ir::Type type) {
  if (storage == spv::StorageClassPhysicalStorageBuffer) {
    if (type.bits() == 8) require(spv::CapabilityStorageBuffer8BitAccess);
    if (type.bits() == 16) require(spv::CapabilityStorageBuffer16BitAccess);
  }
  return declare(spv::OpTypePointer, storage, this->type(type));
}

Id ModuleWriter::constant(ir::Type type, uint64_t bits) {
  const Id type_id = this->type(type);
  bits &= low_mask(type.bits());
  Id& id = constants_[{type_id, bits}];
  if (id != 0) return id;
  id = new_id();
  const auto low = static_cast<uint32_t>(bits);
  if (type == ir::kI1) {
    declarations_.add(bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, {type_id, id});
  } else if (type.bits() == 64) {
    declarations_.add(spv::OpConstant, {type_id, id, low, static_cast<uint32_t>(bits >> 32)});
  } else {
    declarations_.add(spv::OpConstant, {type_id, id, low});
  }
  return id;
}

void ModuleWriter::add_entry_point(std::string_view name, const Section& body) {
  const Id nothing = declare(spv::OpTypeVoid);
  const Id signature = declare(spv::OpTypeFunction, nothing);
  const Id id = entry_ids_.emplace_back(new_id());
  entry_points_.add(spv::OpEntryPoint, {spv::ExecutionModelGLCompute, id}, name,
                    {push_constants_, workgroup_id_});
  names_.add(spv::OpName, {id}, name);
  functions_.add(spv::OpFunction, {nothing, id, spv::FunctionControlMaskNone, signature});
  functions_.append(body);
  functions_.add(spv::OpFunctionEnd, {});
}

Bytes ModuleWriter::finish(ByteSpan plan) const {
  Section all;
  for (const spv::Capability capability : capabilities_) all.add(spv::OpCapability, {capability});
  all.add(spv::OpExtInstImport, {glsl_}, "GLSL.std.450");
  all.add(spv::OpMemoryModel,
          {spv::AddressingModelPhysicalStorageBuffer64, spv::MemoryModelGLSL450});
  all.append(entry_points_);
  for (const Id entry : entry_ids_) {
    all.add(spv::OpExecutionMode, {entry, spv::ExecutionModeLocalSize, 1, 1, 1});
    for (const uint32_t bits : {32, 64}) {
      if (!types_.contains({spv::OpTypeFloat, bits, 0})) continue;
      all.add(spv::OpExecutionMode, {entry, spv::ExecutionModeSignedZeroInfNanPreserve, bits});
    }
  }
  while (!plan.empty()) {
    const ByteSpan part = plan.first(std::min(plan.size(), kPlanBytesAtOnce));
    all.add(spv::OpSourceExtension, {}, std::string(kDispatchExtension) + to_hex(part));
    plan = plan.subspan(part.size());
  }
  for (const Section* section : {&names_, &decorations_, &declarations_, &functions_}) {
    all.append(*section);
  }

  const uint32_t header[] = {spv::MagicNumber, kVersion, /*generator=*/0, next_id_, /*schema=*/0};
  Bytes bytes(sizeof header + all.words().size() * sizeof(uint32_t));
  std::memcpy(bytes.data(), header, sizeof header);
  std::memcpy(&bytes[sizeof header], all.words().data(), bytes.size() - sizeof header);
  return bytes;
}

}  // namespace heddle::spirv
