// Owners of what the kernel hands out: the open device, its handles and its mappings. Each holds on
// to what it was made from, so any order of destruction releases them in the order the driver
// needs.
#pragma once

#include <memory>
#include <utility>

#include "device/amdxdna/abi.h"
#include "device/amdxdna/diagnosis.h"
#include "device/amdxdna/system.h"

namespace heddle::device::amdxdna {

inline uint64_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

/// An open /dev/accel file.
class Driver {
 public:
  explicit Driver(int descriptor) : descriptor_(descriptor) {}
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  ~Driver() { system::close_device(descriptor_); }

  int descriptor() const { return descriptor_; }

  /// Returns 0 or an errno.
  template <typename Request>
  [[nodiscard]] int try_call(Request& request) const {
    return system::control(descriptor_, abi::kIoctl<Request>, &request);
  }

  /// Returns the request with the driver's answers in it. `action` completes "cannot ...".
  template <typename Request>
  Result<Request> call(Request request, std::string_view action) const {
    if (const int error = try_call(request)) return explain_failure(action, error);
    return request;
  }

  template <typename Answer>
  Result<Answer> query(std::string_view action) const {
    Answer answer{};
    HEDDLE_TRY(call(abi::GetInfo{Answer::kParameter, sizeof answer, address_of(&answer)}, action));
    return answer;
  }

 private:
  int descriptor_;
};

/// A handle that the request `Release` gives back.
template <typename Release>
class Handle {
 public:
  Handle(std::shared_ptr<const Driver> driver, uint32_t value)
      : driver_(std::move(driver)), value_(value) {}
  Handle(Handle&&) noexcept = default;
  ~Handle() {
    // If this fails, closing the device releases the handle.
    Release request{.handle = value_};
    if (driver_) std::ignore = driver_->try_call(request);
  }

  const Driver& driver() const { return *driver_; }
  uint32_t value() const { return value_; }

 private:
  std::shared_ptr<const Driver> driver_;
  uint32_t value_;
};

/// A buffer object of whole pages, mapped into this process.
class BufferObject {
 public:
  /// Any type but kInHeap.
  static Result<std::unique_ptr<BufferObject>> create(std::shared_ptr<const Driver> driver,
                                                      abi::ObjectType type, uint64_t size);
  static Result<std::unique_ptr<BufferObject>> create_in_heap(
      std::shared_ptr<const Driver> driver, std::shared_ptr<const BufferObject> heap,
      uint64_t size);

  BufferObject(const BufferObject&) = delete;
  BufferObject& operator=(const BufferObject&) = delete;
  ~BufferObject();

  uint32_t handle() const { return handle_.value(); }
  std::span<uint8_t> bytes() const { return bytes_; }
  /// As the firmware sees it.
  uint64_t device_address() const { return device_address_; }

  Status synchronize(uint64_t offset, uint64_t size) const;

 private:
  BufferObject(Handle<abi::CloseObject> handle, std::shared_ptr<const BufferObject> heap)
      : heap_(std::move(heap)), handle_(std::move(handle)) {}

  Result<abi::GetObjectInfo> locate() const;

  /// The heap whose mapping this object shares, if it has none of its own.
  std::shared_ptr<const BufferObject> heap_;
  Handle<abi::CloseObject> handle_;
  std::span<uint8_t> bytes_;
  uint64_t device_address_ = 0;
};

}  // namespace heddle::device::amdxdna
