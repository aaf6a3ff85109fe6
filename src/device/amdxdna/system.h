// The seam: every system call of the amdxdna back end is made here, and retried if interrupted.
//
// Each returns 0 or the errno of its failure, as what an errno means depends on who asked.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace heddle::device::amdxdna::system {

[[nodiscard]] int open_device(const std::string& path, int& descriptor);
void close_device(int descriptor);
[[nodiscard]] int control(int descriptor, unsigned long request, void* argument);

/// Maps `size` bytes of the device at a multiple of `alignment`, which is at least a page.
[[nodiscard]] int map(int descriptor, uint64_t offset, size_t size, size_t alignment,
                      std::span<uint8_t>& mapping);
void unmap(std::span<uint8_t> mapping);

bool exists(const std::string& path);
/// The first line of a small file such as those of /sys; empty if there is none.
std::string read_line(const std::string& path);
/// Sorted; empty if there is no such folder.
std::vector<std::string> list_folder(const std::string& path);

/// In bytes; nothing if there is no limit.
std::optional<uint64_t> locked_memory_limit();

/// Such as "Permission denied".
std::string error_text(int error);

}  // namespace heddle::device::amdxdna::system
