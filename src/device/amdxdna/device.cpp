#include "device/amdxdna/device.h"

#include "device/amdxdna/context.h"
#include "device/amdxdna/memory.h"

namespace heddle::device::amdxdna {
namespace {

class NpuDevice final : public Device {
 public:
  NpuDevice(Description description, std::shared_ptr<const Driver> driver,
            std::shared_ptr<const BufferObject> heap)
      : description_(std::move(description)), driver_(std::move(driver)), heap_(std::move(heap)) {}

  Description describe() const override { return description_; }

  Result<std::shared_ptr<Buffer>> create_buffer(uint64_t size) override {
    auto buffer = std::make_shared<NpuBuffer>(
        HEDDLE_TRY(BufferObject::create(driver_, abi::ObjectType::kShared, size)), size);
    if (buffer->address() + size > abi::kShimAddressLimit) {
      return Error("a buffer lies at {:#x}, beyond the reach of the NPU's DMA", buffer->address());
    }
    // The kernel cleared the pages through the cache. Written back later, those lines would land on
    // top of the device's output.
    HEDDLE_TRY(buffer->synchronize(0, size));
    return buffer;
  }

  Result<std::shared_ptr<Stream>> create_stream(size_t size) override {
    return std::make_shared<NpuStream>(
        HEDDLE_TRY(BufferObject::create_in_heap(driver_, heap_, size)), size);
  }

  Result<std::unique_ptr<Context>> create_context(uint32_t columns) override {
    return create_npu_context(driver_, heap_, columns, description_.compute_rows);
  }

 private:
  Description description_;
  std::shared_ptr<const Driver> driver_;
  std::shared_ptr<const BufferObject> heap_;
};

}  // namespace

Description describe(const Npu& npu) {
  return {.name = npu.name,
          .kind = "npu",
          .target = npu.generation == Generation::kXdna2 ? "npu2" : "",
          .text = npu.model + " at " + (npu.node.empty() ? npu.pci_address : npu.node)};
}

Result<std::shared_ptr<Device>> open_npu(const Npu& npu) {
  HEDDLE_TRY(check_before_opening(npu));
  int descriptor = -1;
  if (const int error = system::open_device(npu.node, descriptor)) {
    return explain_open_failure(npu, error);
  }
  const auto driver = std::make_shared<const Driver>(descriptor);

  const auto version = HEDDLE_TRY(driver->call(abi::GetVersion{}, "read the driver's version"));
  HEDDLE_TRY(
      check_driver({static_cast<uint32_t>(version.major), static_cast<uint32_t>(version.minor)}));
  const auto firmware =
      HEDDLE_TRY(driver->query<abi::FirmwareVersion>("read the NPU's firmware version"));
  HEDDLE_TRY(check_firmware(firmware));
  const auto array = HEDDLE_TRY(driver->query<abi::ArrayInfo>("read the NPU's geometry"));
  HEDDLE_TRY(check_geometry(array));
  auto heap = HEDDLE_TRY(BufferObject::create(driver, abi::ObjectType::kHeap, abi::kHeapBytes));

  Description description = describe(npu);
  description.firmware = version_text(firmware);
  description.usable = true;
  description.columns = array.columns;
  description.memory_rows = array.memory.count;
  description.compute_rows = array.compute.count;
  return std::make_shared<NpuDevice>(std::move(description), driver, std::move(heap));
}

}  // namespace heddle::device::amdxdna
