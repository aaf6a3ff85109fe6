// The two kinds of memory that a job uses, each a buffer object of the driver.
#pragma once

#include "device/amdxdna/driver.h"
#include "device/backend.h"

namespace heddle::device::amdxdna {

class NpuBuffer final : public Buffer {
 public:
  NpuBuffer(std::unique_ptr<BufferObject> object, uint64_t size)
      : object_(std::move(object)), size_(size) {}

  const BufferObject& object() const { return *object_; }

  std::span<uint8_t> bytes() const override { return object_->bytes().first(size_); }
  uint64_t address() const override { return object_->device_address() + abi::kShimAddressBias; }
  Status synchronize(uint64_t offset, uint64_t size) override {
    return object_->synchronize(offset, size);
  }

 private:
  std::unique_ptr<BufferObject> object_;
  uint64_t size_;
};

class NpuStream final : public Stream {
 public:
  NpuStream(std::unique_ptr<BufferObject> object, size_t size)
      : object_(std::move(object)), size_(size) {}

  const BufferObject& object() const { return *object_; }

  size_t size() const override { return size_; }
  Status write(size_t offset, ByteSpan bytes) override {
    std::memcpy(&object_->bytes()[offset], bytes.data(), bytes.size());
    return object_->synchronize(offset, bytes.size());
  }

 private:
  std::unique_ptr<BufferObject> object_;
  size_t size_;
};

}  // namespace heddle::device::amdxdna
