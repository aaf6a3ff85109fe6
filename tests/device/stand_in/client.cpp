#include "device/stand_in/client.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <thread>

namespace heddle::stand_in {
namespace {

/// Takes the lowest free handle, as the kernel does, so that a stale one soon names something else.
template <typename Value>
uint32_t add_handle(std::map<uint32_t, Value>& table, Value value) {
  uint32_t handle = 1;
  while (table.contains(handle)) ++handle;
  table.emplace(handle, std::move(value));
  return handle;
}

template <typename Value>
Value find(const std::map<uint32_t, Value>& table, uint32_t handle) {
  const auto entry = table.find(handle);
  return entry != table.end() ? entry->second : Value();
}

}  // namespace

const Client::Ioctl* Client::find_ioctl(unsigned long request) {
  static constexpr Ioctl kIoctls[] = {
      {0xC0406400, "VERSION", &Client::get_version},
      {0x40086409, "GEM_CLOSE", &Client::gem_close},
      {0xC0386440, "CREATE_HWCTX", &Client::create_hwctx},
      {0xC0086441, "DESTROY_HWCTX", &Client::destroy_hwctx},
      {0xC0206443, "CREATE_BO", &Client::create_bo},
      {0xC0306444, "GET_BO_INFO", &Client::get_bo_info},
      {0xC0186445, "SYNC_BO", &Client::sync_bo},
      {0xC0386446, "EXEC_CMD", &Client::exec_cmd},
      {0xC0106447, "GET_INFO", &Client::get_info},
      {0xC00864BF, "SYNCOBJ_CREATE", &Client::syncobj_create},
      {0xC00864C0, "SYNCOBJ_DESTROY", &Client::syncobj_destroy},
      {0xC02864CA, "SYNCOBJ_TIMELINE_WAIT", &Client::syncobj_timeline_wait},
      {0xC02064CC, "SYNCOBJ_TRANSFER", &Client::syncobj_transfer},
  };
  const Ioctl* entry = std::ranges::find(kIoctls, request, &Ioctl::request);
  return entry != std::end(kIoctls) ? entry : nullptr;
}

Client::~Client() {
  npu_.record.abandoned_handles += objects_.size() + sync_objects_.size() + contexts_.size();
  npu_.contexts -= contexts_.size();
  contexts_.clear();
  sync_objects_.clear();
  objects_.clear();
  space_ = {};
  close(backing_);
}

// ---- Queries (drm_ioctl.c, aie2_pci.c) ----

int Client::get_version(UserStruct args) {
  using namespace version;
  if (args[kNameLength] != 0 || args[kDateLength] != 0 || args[kDescriptionLength] != 0) {
    return not_modelled("the driver's name");
  }
  args.set(kMajor, 0);
  args.set(kMinor, npu_.settings.driver_minor);
  args.set(kPatchLevel, 0);
  return 0;
}

int Client::get_info(UserStruct args) {
  Bytes answer;
  if (args[get_info::kParam] == get_info::kQueryAieMetadata) {
    using namespace aie_metadata;
    answer.resize(kBytes);
    const UserStruct metadata(answer.data());
    metadata.set(kCols, npu_.settings.columns);
    metadata.set(kRows, 2 + npu_.settings.compute_rows);
    metadata.set(kShimRowStart, 0);
    metadata.set(kShimRowCount, 1);
    metadata.set(kMemRowStart, 1);
    metadata.set(kMemRowCount, 1);
    metadata.set(kCoreRowStart, 2);
    metadata.set(kCoreRowCount, npu_.settings.compute_rows);
  } else if (args[get_info::kParam] == get_info::kQueryFirmwareVersion) {
    for (const uint32_t part : npu_.settings.firmware) append_bytes(answer, part);
  } else {
    return not_modelled("this query");
  }
  if (args[get_info::kBuffer] == 0) return EFAULT;
  std::memcpy(reinterpret_cast<void*>(args[get_info::kBuffer]), answer.data(),
              std::min<size_t>(args[get_info::kBufferSize], answer.size()));
  return 0;
}

// ---- Buffer objects (amdxdna_gem.c) ----

int Client::create_bo(UserStruct args) {
  using namespace create_bo;
  if (args[kFlags] != 0 || args[kSize] == 0) return EINVAL;
  if (args[kVaddr] != 0) return not_modelled("an object made of the caller's pages");
  const uint64_t size = align_up(args[kSize], kPageSize);
  std::shared_ptr<Object> object;
  int error = EINVAL;
  switch (args[kType]) {
    case kBoShare:
    case kBoCmd: error = allocate_pages(kBoShare, size, object); break;
    case kBoDev: error = allocate_in_heap(size, object); break;
    case kBoDevHeap:
      if (args[kSize] % kDevmSize != 0) return EINVAL;
      if (size > kDevmMaxSize) return ENOSPC;
      if (space_.heap) return not_modelled("a second heap");
      error = allocate_pages(kBoDevHeap, size, space_.heap);
      object = space_.heap;
      break;
  }
  if (error == 0) args.set(create_bo::kHandle, add_handle(objects_, object));
  return error;
}

int Client::allocate_pages(BoType type, uint64_t size, std::shared_ptr<Object>& object) {
  constexpr uint64_t kMachineMemory = uint64_t{1} << 30;
  if (size > kMachineMemory) return ENOMEM;
  const auto offset = static_cast<off_t>(std::exchange(next_map_offset_, next_map_offset_ + size));
  void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, backing_, offset);
  if (pages == MAP_FAILED) return ENOMEM;
  const auto release = [size](void* start) {
    madvise(start, size, MADV_REMOVE);
    munmap(start, size);
  };
  object = std::make_shared<Object>(Object{.type = type,
                                           .pages = {static_cast<uint8_t*>(pages), size},
                                           .owner = {pages, release},
                                           .map_offset = static_cast<uint64_t>(offset),
                                           .heap_address = kDevmBase});
  if (type == kBoShare) object->memory.emplace(object->pages);
  space_.objects.push_back(object);
  return 0;
}

int Client::allocate_in_heap(uint64_t size, std::shared_ptr<Object>& object) {
  if (size > kDevmMaxSize) return EINVAL;
  const Object* heap = space_.heap.get();
  if (heap == nullptr || heap->user_address == kInvalidAddr) return EAGAIN;

  std::vector<std::shared_ptr<Object>> taken = space_.live(kBoDev);
  std::ranges::sort(taken, {}, &Object::heap_address);
  uint64_t address = kDevmBase;
  for (const auto& other : taken) {
    if (address + size <= other->heap_address) break;
    address = align_up(other->heap_address + other->pages.size(), kDevBoAlignment);
  }
  const uint64_t offset = address - kDevmBase;
  if (offset + size > heap->pages.size()) return offset + size > kDevmMaxSize ? ENOSPC : EAGAIN;

  object = std::make_shared<Object>(Object{.type = kBoDev,
                                           .pages = heap->pages.subspan(offset, size),
                                           .owner = heap->owner,
                                           .user_address = heap->user_address + offset,
                                           .heap_address = address});
  object->memory.emplace(object->pages);
  space_.objects.push_back(object);
  return 0;
}

int Client::get_bo_info(UserStruct args) {
  if (args[kExt] != 0 || args[kExtFlags] != 0 || args[get_bo_info::kPad] != 0) return EINVAL;
  const auto object = find(objects_, args[get_bo_info::kHandle]);
  if (!object) return ENOENT;
  args.set(get_bo_info::kMapOffset, object->map_offset);
  args.set(get_bo_info::kVaddr, object->user_address);
  args.set(get_bo_info::kXdnaAddr,
           object->type == kBoShare ? object->user_address : object->heap_address);
  return 0;
}

int Client::sync_bo(UserStruct args) {
  const auto object = find(objects_, args[sync_bo::kHandle]);
  if (!object) return ENOENT;
  if (!object->memory) return not_modelled("a flush of the whole heap");
  const uint64_t offset = args[sync_bo::kOffset];
  if (offset >= object->pages.size() || offset + args[sync_bo::kSize] < offset) return EINVAL;
  const uint64_t size = std::min(args[sync_bo::kSize], object->pages.size() - offset);

  if (object->memory->is_dirty(offset, size) && finish_users_of(*object) &&
      object->type == kBoDev) {
    npu_.record.violations.emplace_back("a stream was changed while it was queued");
  }
  object->memory->flush(offset, size);
  // This direction goes on to look for the context whose debug buffer the object is.
  return args[sync_bo::kDirection] == sync_bo::kFromDevice ? EINVAL : 0;
}

int Client::gem_close(UserStruct args) { return objects_.erase(args[kHandle]) != 0 ? 0 : EINVAL; }

std::shared_ptr<Object> Client::object_to_map(uint64_t offset, uint64_t size, int flags) const {
  for (const auto& [handle, object] : objects_) {
    if (object->map_offset != offset) continue;
    return size <= object->pages.size() && (flags & MAP_SHARED) != 0 ? object : nullptr;
  }
  return nullptr;
}

void Client::unmap(Object& object) {
  // The driver's MMU notifier waits for the commands that list the object, and for no others.
  finish_users_of(object);
  object.user_address = kInvalidAddr;
}

bool Client::finish_users_of(const Object& object) {
  bool any = false;
  for (const auto& [handle, context] : contexts_) any |= context.firmware->finish_users_of(object);
  return any;
}

// ---- Contexts and commands (amdxdna_ctx.c, aie2_ctx.c) ----

int Client::create_hwctx(UserStruct args) {
  using namespace create_hwctx;
  if (args[kExt] != 0 || args[kExtFlags] != 0) return EINVAL;
  if (args[kQos] == 0) return EFAULT;
  const uint32_t priority = UserStruct(args[kQos])[kQosPriority];
  if (priority != 0 && priority != 0x200) return not_modelled("a priority other than normal");
  if (!space_.heap) return ENOENT;
  std::vector<std::shared_ptr<Object>> command_buffers(kHwctxMaxCmds);
  for (auto& buffer : command_buffers) {
    if (const int error = allocate_in_heap(kPageSize, buffer)) return error;
  }
  const uint32_t columns = args[kNumTiles] / npu_.settings.compute_rows;
  if (columns == 0 || columns > npu_.settings.columns) return EINVAL;
  // These two are the firmware's refusals, which the driver turns into EINVAL.
  if (npu_.contexts >= npu_.settings.free_contexts) return EINVAL;
  if (space_.heap->user_address % kDevmSize != 0) return EINVAL;

  const auto firmware =
      std::make_shared<FirmwareContext>(npu_, space_, columns, std::move(command_buffers));
  const auto timeline = std::make_shared<SyncObject>(SyncObject{.context = firmware});
  ++npu_.contexts;
  args.set(create_hwctx::kHandle, add_handle(contexts_, Context{firmware, timeline}));
  args.set(kSyncobjHandle, add_handle(sync_objects_, timeline));
  args.set(kUmqDoorbell, ~0U);
  return 0;
}

int Client::destroy_hwctx(UserStruct args) {
  const Context context = find(contexts_, args[kHandle]);
  if (args[kPad] != 0 || !context.firmware) return EINVAL;
  context.firmware->stop();
  contexts_.erase(args[kHandle]);
  --npu_.contexts;
  return 0;
}

int Client::exec_cmd(UserStruct args) {
  using namespace exec_cmd;
  if (args[kExt] != 0 || args[kExtFlags] != 0 || args[kType] != 0) return EINVAL;
  if (args[kArgCount] > kMaxArgCount || args[kCmdCount] != 1) return EINVAL;
  if (args[kArgCount] != 0 && args[kArgs] == 0) return EFAULT;
  const auto command = find(objects_, static_cast<uint32_t>(args[kCmdHandles]));
  if (!command || command->type != kBoShare) return EINVAL;

  std::vector<std::shared_ptr<Object>> arguments;
  for (size_t i = 0; i < args[kArgCount]; ++i) {
    auto object = find(objects_, UserStruct(args[kArgs])[U32{4 * i}]);
    if (!object) return ENOENT;
    // Locking one reservation twice fails.
    if (std::ranges::count(arguments, object) != 0) return EALREADY;
    arguments.push_back(std::move(object));
  }
  const Context context = find(contexts_, args[kHwctx]);
  if (!context.firmware) return EINVAL;
  context.timeline->newest = context.firmware->submit(command, std::move(arguments));
  args.set(kSeq, *context.timeline->newest);
  return 0;
}

// ---- Sync objects (drm_syncobj.c) ----

int Client::syncobj_create(UserStruct args) {
  if (args[kPad] != 0) return not_modelled("a sync object that starts signalled");
  args.set(kHandle, add_handle(sync_objects_, std::make_shared<SyncObject>()));
  return 0;
}

int Client::syncobj_destroy(UserStruct args) {
  return args[kPad] == 0 && sync_objects_.erase(args[kHandle]) != 0 ? 0 : EINVAL;
}

int Client::syncobj_transfer(UserStruct args) {
  if (args[transfer::kPad] != 0) return EINVAL;
  if (args[transfer::kSrcPoint] != 0 || args[transfer::kDstPoint] != 0 ||
      args[transfer::kFlags] != 0) {
    return not_modelled("a transfer between points");
  }
  const auto source = find(sync_objects_, args[transfer::kSrcHandle]);
  const auto destination = find(sync_objects_, args[transfer::kDstHandle]);
  if (!source || !destination) return ENOENT;
  if (!source->newest) return EINVAL;
  *destination = *source;
  return 0;
}

int Client::syncobj_timeline_wait(UserStruct args) {
  using namespace timeline_wait;
  using Clock = std::chrono::steady_clock;
  using Patience = FirmwareContext::Patience;
  if ((args[kFlags] & ~kKnownFlags) != 0) return EINVAL;
  if (args[kCountHandles] != 1) return not_modelled("a wait for several sync objects");
  if (args[kHandles] == 0 || args[kPoints] == 0) return EFAULT;
  const auto object = find(sync_objects_, UserStruct(args[kHandles])[U32{0}]);
  if (!object) return ENOENT;
  const uint64_t point = UserStruct(args[kPoints])[U64{0}];
  if (!object->newest || point > *object->newest) {
    if ((args[kFlags] & kWaitForSubmit) == 0) return EINVAL;
    return not_modelled("a wait for a command that has not been submitted");
  }

  const Clock::time_point deadline{std::chrono::nanoseconds(args[kTimeoutNsec])};
  Patience patience = deadline <= Clock::now() ? Patience::kPoll : Patience::kLimited;
  if (deadline > Clock::now() + std::chrono::seconds(2)) patience = Patience::kUnlimited;
  // Point 0 stands for the newest fence, though the first command has that number too.
  if (object->context->wait(point == 0 ? *object->newest : point, patience)) return 0;
  std::this_thread::sleep_until(deadline);
  return ETIME;
}

int Client::not_modelled(std::string_view what) {
  npu_.record.violations.push_back("the stand-in does not model " + std::string(what));
  return EOPNOTSUPP;
}

}  // namespace heddle::stand_in
