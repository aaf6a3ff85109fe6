// One open /dev/accel file: its handles, and the ioctls on them. Functions return 0 or an errno.
#pragma once

#include <map>

#include "device/stand_in/firmware.h"

namespace heddle::stand_in {

class Client {
 public:
  /// `backing` is a large sparse file, ours to close, that holds each object at its map offset.
  Client(Npu& npu, int backing) : npu_(npu), backing_(backing) {}
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

  struct Ioctl {
    unsigned long request;
    const char* name;
    int (Client::*handler)(UserStruct);
  };
  /// Null for a request whose number, size or direction is not the driver's.
  static const Ioctl* find_ioctl(unsigned long request);

  /// The object that an mmap of this range would map; null if the driver refuses.
  std::shared_ptr<Object> object_to_map(uint64_t offset, uint64_t size, int flags) const;
  void unmap(Object& object);

 private:
  /// A fence is a command of a context.
  struct SyncObject {
    std::shared_ptr<FirmwareContext> context;
    std::optional<uint64_t> newest;
  };
  struct Context {
    std::shared_ptr<FirmwareContext> firmware;
    std::shared_ptr<SyncObject> timeline;
  };

  int get_version(UserStruct args);
  int get_info(UserStruct args);
  int create_bo(UserStruct args);
  int get_bo_info(UserStruct args);
  int sync_bo(UserStruct args);
  int gem_close(UserStruct args);
  int create_hwctx(UserStruct args);
  int destroy_hwctx(UserStruct args);
  int exec_cmd(UserStruct args);
  int syncobj_create(UserStruct args);
  int syncobj_destroy(UserStruct args);
  int syncobj_transfer(UserStruct args);
  int syncobj_timeline_wait(UserStruct args);

  int allocate_pages(BoType type, uint64_t size, std::shared_ptr<Object>& object);
  int allocate_in_heap(uint64_t size, std::shared_ptr<Object>& object);
  bool finish_users_of(const Object& object);
  /// For what the driver accepts and the stand-in cannot judge.
  int not_modelled(std::string_view what);

  Npu& npu_;
  int backing_;
  /// DRM's offsets for mmap start here.
  uint64_t next_map_offset_ = uint64_t{1} << 32;
  AddressSpace space_;
  std::map<uint32_t, std::shared_ptr<Object>> objects_;
  std::map<uint32_t, std::shared_ptr<SyncObject>> sync_objects_;
  std::map<uint32_t, Context> contexts_;
};

}  // namespace heddle::stand_in
