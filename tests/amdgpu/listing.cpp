#include "amdgpu/listing.h"

#include "common/process.h"
#include "common/testing.h"
#include "support/elf.h"
#include "support/file.h"
#include "support/text.h"

namespace heddle::testing {
namespace {

/// Where a descriptor holds the distance to its code. llvm-objdump does not print that field.
constexpr size_t kEntryOffset = 16;
constexpr size_t kDescriptorBytes = 64;

std::string run_tool(const std::vector<std::string>& command) {
  const ProcessResult result = run_process(command);
  if (result.status != 0 || !result.err.empty()) {
    throw std::runtime_error(command[0] + " says: " + result.err.substr(0, 2000));
  }
  return result.out;
}

uint64_t hexadecimal(std::string_view text) { return std::stoull(std::string(text), nullptr, 16); }

void read_constants(const Bytes& object, Listing& listing) {
  const ElfFile file = must(read_elf(object));
  const ElfSection* section = file.find(".rodata1");
  if (!section) return;
  // The first segment is loaded at its offset in the file.
  listing.constants_address = section->bytes.data() - object.data();
  listing.constants.assign(section->bytes.begin(), section->bytes.end());
}

}  // namespace

std::vector<Listing> disassemble(const std::vector<Bytes>& objects) {
  const ScratchFolder folder;
  std::vector<std::string> command = {"llvm-objdump-19", "-D", "-j", ".rodata", "-j", ".text"};
  for (const Bytes& object : objects) {
    command.push_back(folder.write(std::to_string(command.size()), text_of(object)));
  }
  const std::string output = run_tool(command);

  std::vector<Listing> listings;
  std::string symbol;
  for (std::string_view line : split(output, '\n')) {
    line = trim(line);
    if (line.ends_with("file format elf64-amdgpu")) {
      listings.emplace_back();
      read_constants(objects[listings.size() - 1], listings.back());
    } else if (line.ends_with(">:")) {
      const size_t start = line.find('<') + 1;
      symbol = line.substr(start, line.size() - start - 2);
      listings.back().symbols[symbol] = hexadecimal(line);
    } else if (line.starts_with(".amdhsa_kernel ")) {
      Listing& listing = listings.back();
      const size_t place = listing.entries.size() * kDescriptorBytes + kEntryOffset;
      const Bytes descriptors = section_of(objects[listings.size() - 1], ".rodata");
      const uint64_t address = listing.symbols.at(symbol);
      symbol = line.substr(line.find(' ') + 1);
      listing.entries[symbol] = address + load_bytes<uint64_t>(&descriptors.at(place));
    } else if (line.starts_with(".amdhsa_")) {
      const auto words = split(line.substr(line.find('_') + 1), ' ');
      listings.back().descriptors[symbol][std::string(words[0])] = *parse_integer(words[1]);
    } else if (const size_t comment = line.find("//"); comment != std::string_view::npos) {
      listings.back().lines.push_back(
          {hexadecimal(line.substr(comment + 2)), std::string(trim(line.substr(0, comment)))});
    }
  }
  return listings;
}

Bytes assemble(const std::string& text, bool links) {
  const ScratchFolder folder;
  std::string output = folder.path("kernel.o");
  run_tool({"llvm-mc-19", "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1151", "-filetype=obj", "-o",
            output, folder.write("kernel.s", text)});
  if (links) {
    run_tool({"ld.lld-19", "-shared", output, "-o", folder.path("kernel.hsaco")});
    output = folder.path("kernel.hsaco");
  }
  return must(read_file(output));
}

Bytes section_of(ByteSpan object, std::string_view name) {
  const ElfFile file = must(read_elf(object));
  const ElfSection* section = file.find(name);
  if (!section) throw std::runtime_error("no section is called " + std::string(name));
  return {section->bytes.begin(), section->bytes.end()};
}

}  // namespace heddle::testing
