#include "device/amdxdna/driver.h"

#include <cerrno>

#include "device/backend.h"

namespace heddle::device::amdxdna {

Result<std::unique_ptr<BufferObject>> BufferObject::create(std::shared_ptr<const Driver> driver,
                                                           abi::ObjectType type, uint64_t size) {
  size = align_up(size, kPageBytes);
  const int descriptor = driver->descriptor();
  const abi::CreateObject created =
      HEDDLE_TRY(driver->call(abi::CreateObject{.size = size, .type = type},
                              fmt::format("allocate {} bytes for the NPU", size)));
  Handle<abi::CloseObject> handle(std::move(driver), created.handle);
  std::unique_ptr<BufferObject> object(new BufferObject(std::move(handle), nullptr));

  const uint64_t offset = HEDDLE_TRY(object->locate()).map_offset;
  const uint64_t alignment = type == abi::ObjectType::kHeap ? abi::kHeapBytes : kPageBytes;
  if (const int error = system::map(descriptor, offset, size, alignment, object->bytes_)) {
    return explain_failure(fmt::format("map {} bytes for the NPU", size), error);
  }
  // The NPU shares this process's address space, so an object has no address until it is mapped.
  object->device_address_ = HEDDLE_TRY(object->locate()).device_address;
  if (object->device_address_ == abi::kNoAddress) {
    return Error("the amdxdna driver gave no address to a mapped buffer");
  }
  return object;
}

Result<std::unique_ptr<BufferObject>> BufferObject::create_in_heap(
    std::shared_ptr<const Driver> driver, std::shared_ptr<const BufferObject> heap, uint64_t size) {
  size = align_up(size, kPageBytes);
  abi::CreateObject request{.size = size, .type = abi::ObjectType::kInHeap};
  const int error = driver->try_call(request);
  // EAGAIN is how newer drivers ask for a further heap.
  if (error == ENOSPC || error == EAGAIN) {
    return Error(
               "no room for {} more bytes in the {} MiB that the NPU's firmware reads streams from",
               size, abi::kHeapBytes >> 20)
        .hint("free streams that are no longer needed");
  }
  if (error != 0) return explain_failure("allocate a stream on the NPU", error);
  Handle<abi::CloseObject> handle(std::move(driver), request.handle);
  std::unique_ptr<BufferObject> object(new BufferObject(std::move(handle), std::move(heap)));

  object->device_address_ = HEDDLE_TRY(object->locate()).device_address;
  const uint64_t offset = object->device_address_ - object->heap_->device_address();
  if (offset > abi::kHeapBytes - size) {
    return Error("the amdxdna driver placed a stream outside its heap");
  }
  object->bytes_ = object->heap_->bytes().subspan(offset, size);
  return object;
}

BufferObject::~BufferObject() {
  if (!heap_) system::unmap(bytes_);
}

Status BufferObject::synchronize(uint64_t offset, uint64_t size) const {
  const abi::SynchronizeObject request{handle(), abi::SynchronizeObject::kToDevice, offset, size};
  HEDDLE_TRY(handle_.driver().call(request, "flush the host's cache for the NPU"));
  return {};
}

Result<abi::GetObjectInfo> BufferObject::locate() const {
  return handle_.driver().call(abi::GetObjectInfo{.handle = handle()},
                               "locate a buffer of the NPU");
}

}  // namespace heddle::device::amdxdna
