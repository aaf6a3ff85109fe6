#include "target/xdna/core/symbols.h"

#include <algorithm>

#include "target/xdna/core/machine.h"

namespace heddle::xdna {
namespace {

using Kind = ProgramSymbols::Object::Kind;

/// The importer ends a C++ name in a hash of its type, which is of no use to a reader.
std::string readable(std::string_view symbol) {
  constexpr size_t kHashDigits = 8;
  const size_t dot = symbol.rfind('.');
  const bool has_hash = dot != std::string_view::npos && symbol.size() - dot == kHashDigits + 1 &&
                        symbol.find_first_not_of("0123456789abcdef", dot + 1) == symbol.npos;
  return std::string(has_hash ? symbol.substr(0, dot) : symbol);
}

class Describer {
 public:
  Describer(const ir::Module& module, const MemoryPlan& memory, const Origins& origins)
      : module_(module), memory_(memory), origins_(origins), objects_(origins.size()) {}

  ProgramSymbols run(const Layout& layout) {
    add_functions(layout);
    for (const auto& global : module_.globals()) add(*global);
    for (size_t index = 0; index < origins_.size(); ++index) objects_[index] = add(origins_[index]);
    symbols_.lines.rows.reserve(2 * layout.bundles().size());
    for (const Layout::Bundle& bundle : layout.bundles()) {
      // Accesses come first: they are likeliest to stall or stop the core, and so to be looked up.
      for (const bool wants_access : {true, false}) {
        for (const codegen::Instruction* each : bundle.instructions) {
          const bool is_access =
              bundle.function->operation(*each).is(codegen::kLoads | codegen::kStores);
          if (is_access == wants_access) add(bundle, *each);
        }
      }
    }
    return std::move(symbols_);
  }

 private:
  void add_functions(const Layout& layout) {
    for (const Layout::Bundle& bundle : layout.bundles()) {
      if (functions_.empty() || functions_.back() != bundle.function) {
        functions_.push_back(bundle.function);
        symbols_.functions.push_back(
            {readable(module_.text(bundle.function->name)), bundle.address});
      }
      symbols_.functions.back().bytes += bundle.length;
    }
  }

  void add(const ir::Global& global) {
    const uint32_t address = memory_.addresses[global.name];
    if (address == 0) return;
    globals_[global.name] = static_cast<uint32_t>(symbols_.objects.size());
    symbols_.objects.push_back({Kind::kGlobal, readable(module_.text(global.name)), 0, address,
                                static_cast<uint32_t>(global.bytes.size())});
  }

  std::optional<uint32_t> add(const Origin& origin) {
    if (origin.kind == Kind::kGlobal) return globals_[origin.name];
    ProgramSymbols::Object object{origin.kind, readable(module_.text(origin.name)), 0,
                                  origin.address, origin.bytes};
    if (origin.kind == Kind::kLocal) {
      const auto owner =
          std::ranges::find(functions_, origin.function->name, &codegen::Function::name);
      const auto offset = origin.function->attribute(origin.local, kLocalOffsetAttribute);
      if (owner == functions_.end() || !(*owner)->has_static_locals || !offset) return std::nullopt;
      object.function = static_cast<uint32_t>(owner - functions_.begin());
      object.address = memory_.addresses[origin.function->name] + static_cast<uint32_t>(*offset);
    }
    symbols_.objects.push_back(std::move(object));
    return static_cast<uint32_t>(symbols_.objects.size() - 1);
  }

  void add(const Layout::Bundle& bundle, const codegen::Instruction& instruction) {
    const auto slot = static_cast<uint8_t>(info(to_machine(instruction, 0).form).slot);
    const auto& [file, line, column] = instruction.place;
    if (symbols_.lines.files.empty() || file != last_file_) {
      file_number_ = symbols_.lines.add_file(module_.text(file));
      last_file_ = file;
    }
    symbols_.lines.rows.push_back({bundle.address, slot, file_number_, line, column});

    const uint32_t origin = bundle.function->accesses[instruction.access].origin;
    if (origin != 0 && origin <= objects_.size() && objects_[origin - 1]) {
      symbols_.accesses.push_back({bundle.address, slot, *objects_[origin - 1]});
    }
  }

  const ir::Module& module_;
  const MemoryPlan& memory_;
  const Origins& origins_;
  /// For each origin, its number among the symbols if its place is known.
  std::vector<std::optional<uint32_t>> objects_;
  std::vector<const codegen::Function*> functions_;
  SideTable<ir::Name, std::optional<uint32_t>> globals_;
  ir::Name last_file_;
  uint32_t file_number_ = 0;
  ProgramSymbols symbols_;
};

}  // namespace

ProgramSymbols describe_program(const ir::Module& module, const Layout& layout,
                                const MemoryPlan& memory, uint32_t data_address,
                                const Origins& origins) {
  ProgramSymbols symbols = Describer(module, memory, origins).run(layout);
  symbols.memory_begin = data_address;
  symbols.memory_end = memory.stack_address + memory.stack_bytes;
  symbols.stack_begin = memory.stack_address;
  symbols.stack_end = memory.stack_end;
  return symbols;
}

}  // namespace heddle::xdna
