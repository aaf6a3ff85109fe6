#include "ir/link.h"

#include <map>

#include "ir/builder.h"
#include "ir/clone.h"
#include "ir/text.h"

namespace heddle::ir {
namespace {

std::string signature_text(const Function& function) {
  const auto list = [&](const auto& types) {
    std::string text;
    for (const Type type : types)
      text += (text.empty() ? "" : ", ") + print(function.module(), type);
    return text;
  };
  return fmt::format("({}) -> ({})", list(function.types(function.parameters())),
                     list(function.result_types));
}

/// None unless the function still has the form that link.h describes.
const OpData* dispatcher_switch(const Function& function) {
  if (function.is_declaration() || !function.name_text().starts_with(kDispatcherPrefix))
    return nullptr;
  const OpData& last = function[function.terminator(function.entry())];
  if (last.opcode != Opcode::kUnreachable || !last.previous) return nullptr;
  return function[last.previous].opcode == Opcode::kSwitch ? &function[last.previous] : nullptr;
}

class Linker {
 public:
  explicit Linker(std::span<const Module* const> sources) : sources_(sources) {}

  Result<std::unique_ptr<Module>> run() {
    for (const Module* source : sources_) HEDDLE_TRY(merge_targets_and_configs(*source));
    for (const bool is_public : {true, false}) {
      for (const Module* source : sources_) HEDDLE_TRY(claim_names(*source, is_public));
    }
    for (const Module* source : sources_) HEDDLE_TRY(copy_definitions(*source));
    for (const Module* source : sources_) HEDDLE_TRY(merge_declarations(*source));
    if (!initializers_.empty() && sources_.size() > 1) {
      for (const Module* source : sources_) call_initializers(*source);
    }
    return std::move(linked_);
  }

 private:
  struct Owner {
    const Module* source = nullptr;
    Place place;
  };

  struct Chain {
    Function* last = nullptr;
    /// By case number.
    std::map<int64_t, std::optional<int64_t>> digests;
  };

  template <typename Item>
  Item carry(Item item, const Module& source) {
    return carry_over(item, source, *linked_);
  }

  Error conflict(const Module& source, Name name, Place place, Place earlier, const char* what) {
    return Error(source.location(place), "'@{}' {}", source.text(name), what)
        .note(linked_->location(earlier), "the other one is here");
  }

  Status merge_targets_and_configs(const Module& source) {
    constexpr const char* kDiffers = "is defined differently in another source";
    for (const Target& target : source.targets) {
      const Name name = carry(target.name, source);
      const Target* same = linked_->find_target(name);
      if (same && same->kind == target.kind) continue;
      if (const auto earlier = linked_->find_symbol(name)) {
        return conflict(source, target.name, target.place, *earlier, kDiffers);
      }
      linked_->targets.push_back({name, carry(target.place, source), target.kind});
    }
    for (const Config& config : source.configs) {
      const Name name = carry(config.name, source);
      const auto same = std::ranges::find(linked_->configs, name, &Config::name);
      if (same != linked_->configs.end() && same->type == config.type &&
          (!same->bits || !config.bits || same->bits == config.bits)) {
        if (config.bits) same->bits = config.bits;
      } else if (const auto earlier = linked_->find_symbol(name)) {
        return conflict(source, config.name, config.place, *earlier, kDiffers);
      } else {
        linked_->configs.push_back({name, carry(config.place, source), config.type, config.bits});
      }
    }
    return {};
  }

  Status claim_name(const Module& source, Name name, Place place, bool is_public) {
    const Name wanted = carry(name, source);
    Owner& owner = owners_[wanted];
    const auto earlier = owner.source ? owner.place : linked_->find_symbol(wanted);
    if (!earlier) owner = {&source, carry(place, source)};
    if (earlier && is_public) return conflict(source, name, place, *earlier, "is defined twice");
    return {};
  }

  /// Whether an earlier source has supplied this inline global.
  bool is_repeated(const Module& source, const Global& global) {
    const Module* owner = owners_[carry(global.name, source)].source;
    return global.is_inline && owner && owner != &source;
  }

  Status claim_names(const Module& source, bool is_public) {
    for (const auto& global : source.globals()) {
      if (global->is_public != is_public || is_repeated(source, *global)) continue;
      HEDDLE_TRY(claim_name(source, global->name, global->place, is_public));
    }
    for (const auto& function : source.functions()) {
      if (function->is_declaration() || function->is_public != is_public) continue;
      HEDDLE_TRY(claim_name(source, function->name, function->place, is_public));
    }
    return {};
  }

  /// The linked name of a definition in `source`.
  Name final_name(const Module& source, Name name, SideTable<Name, Name>& renamed) {
    const Name wanted = carry(name, source);
    if (owners_[wanted].source == &source) return wanted;
    Name fresh = wanted;
    for (size_t n = 1; owners_[fresh].source || linked_->find_symbol(fresh); ++n) {
      fresh = linked_->intern(fmt::format("{}.{}", source.text(name), n));
    }
    return renamed[wanted] = fresh;
  }

  Status chain_dispatcher(Name wanted, Function& next) {
    Chain& chain = chains_[wanted.index];
    const OpData& choice = *dispatcher_switch(next);
    for (size_t i = 0; i < choice.immediates.size(); ++i) {
      Op call = next[choice.regions[i]].first;
      while (call && next[call].opcode != Opcode::kCall) call = next[call].next;
      const auto digest = call ? next.attribute(call, kDigestAttribute) : std::nullopt;
      if (chain.digests.try_emplace(choice.immediates[i], digest).first->second == digest) continue;
      return Error(next.location(), "two sources give one number to different functions or classes")
          .hint("rename one of those that this call can reach");
    }
    Function* previous = std::exchange(chain.last, &next);
    if (!previous) return {};
    const Op end = previous->terminator(previous->entry());
    Builder builder(*previous, end);
    const Op call = builder.call(next.name, previous->parameters(), previous->result_types);
    builder.return_values((*previous)[call].results);
    previous->erase(end);
    return {};
  }

  Status copy_definitions(const Module& source) {
    SideTable<Name, Name> renamed;
    std::vector<Global*> globals;
    std::vector<Function*> functions;
    for (const auto& global : source.globals()) {
      if (is_repeated(source, *global)) continue;
      const Name name = final_name(source, global->name, renamed);
      globals.push_back(&clone_global(*global, source, *linked_, name));
    }
    for (const auto& function : source.functions()) {
      if (function->is_declaration()) continue;
      const Name name = final_name(source, function->name, renamed);
      functions.push_back(&clone_function(*function, *linked_, name));
      const Name wanted = carry(function->name, source);
      if (!dispatcher_switch(*function) || (name != wanted && !chains_.contains(wanted.index)))
        continue;
      // Calls go to the first of the chain.
      renamed[wanted] = {};
      HEDDLE_TRY(chain_dispatcher(wanted, *functions.back()));
    }

    const auto follow = [&](Name& symbol) {
      if (symbol && renamed[symbol]) symbol = renamed[symbol];
    };
    for (Global* global : globals) {
      for (Global::Pointer& pointer : global->pointers) follow(pointer.symbol);
    }
    for (Function* function : functions) {
      function->walk([&](Op op) { follow((*function)[op].symbol); });
    }
    if (const Function* initializer = source.find_function(kInitializerName)) {
      Name name = carry(initializer->name, source);
      follow(name);
      note_initialized(*linked_->find_function(name));
    }
    return {};
  }

  void note_initialized(const Function& initializer) {
    if (!initializer.parameters().empty() || !initializer.result_types.empty()) return;
    initializer.walk([&](Op op) {
      const Global* global = linked_->find_global(initializer[op].symbol);
      if (global && !global->is_public)
        initializers_.try_emplace(global->name.index, initializer.name);
    });
  }

  void call_initializers(const Module& source) {
    std::vector<Name> needed;
    const auto note_use = [&](Name symbol) {
      if (!symbol || source.find_global(symbol)) return;
      const auto found = initializers_.find(carry(symbol, source).index);
      if (found != initializers_.end() && std::ranges::count(needed, found->second) == 0) {
        needed.push_back(found->second);
      }
    };
    for (const auto& global : source.globals()) {
      for (const Global::Pointer& pointer : global->pointers) note_use(pointer.symbol);
    }
    for (const auto& function : source.functions()) {
      function->walk([&](Op op) { note_use((*function)[op].symbol); });
    }
    for (const auto& original : source.functions()) {
      if (!original->is_public || original->is_declaration() ||
          original->kind != FunctionKind::kHigh)
        continue;
      Function& function = *linked_->find_function(carry(original->name, source));
      Builder builder(function, function[function.entry()].first);
      for (const Name initializer : needed) builder.call(initializer, {});
    }
  }

  bool has_signature(const Function& linked, const Function& declared) {
    const auto same = [&](Type ours, Type theirs) {
      return ours == carry(theirs, declared.module());
    };
    return std::ranges::equal(linked.result_types, declared.result_types, same) &&
           std::ranges::equal(linked.types(linked.parameters()),
                              declared.types(declared.parameters()), same);
  }

  Status merge_declarations(const Module& source) {
    for (const auto& declared : source.functions()) {
      if (!declared->is_declaration()) continue;
      const Name name = carry(declared->name, source);
      const auto earlier = linked_->find_symbol(name);
      const Function* function = linked_->find_function(name);
      if (!earlier) {
        clone_function(*declared, *linked_, name);
      } else if (!function) {
        return conflict(source, declared->name, declared->place, *earlier,
                        "is not a function in another source");
      } else if (!has_signature(*function, *declared)) {
        return conflict(source, declared->name, declared->place, *earlier,
                        "has other parameters or results in another source")
            .hint(fmt::format("here it is {}, and there {}", signature_text(*declared),
                              signature_text(*function)));
      }
    }
    return {};
  }

  std::span<const Module* const> sources_;
  std::unique_ptr<Module> linked_ = std::make_unique<Module>();
  /// The source whose definition keeps each name.
  SideTable<Name, Owner> owners_;
  /// By the index of the dispatchers' name.
  std::map<uint32_t, Chain> chains_;
  /// By the index of a global's name.
  std::map<uint32_t, Name> initializers_;
};

}  // namespace

Result<std::unique_ptr<Module>> link(std::span<const Module* const> sources) {
  return Linker(sources).run();
}

}  // namespace heddle::ir
