#include "ir/evaluate.h"
#include "ir/text.h"
#include "ir/text/names.h"
#include "ir/text/syntax.h"
#include "support/text.h"

namespace heddle::ir {
namespace {

std::string symbol_text(const Module& module, Name symbol) {
  const std::string_view text = module.text(symbol);
  const auto is_plain = [](char c) { return is_name_character(c) || c == '.'; };
  return "@" + (std::ranges::all_of(text, is_plain) ? std::string(text) : quote(text));
}

std::string location_text(const Module& module, Place place, const PrintOptions& options) {
  if (!options.locations || !place.file) return {};
  return fmt::format(" loc({}:{}:{})", quote(module.text(place.file)), place.line, place.column);
}

/// `dynamic_extent` gives the text for each extent that is not a constant.
template <typename DynamicExtent>
std::string type_text(const Module& module, Type type, DynamicExtent dynamic_extent) {
  std::string text(type_keyword(type.kind()));
  if (type.kind() == TypeKind::kRegister) {
    return fmt::format("{}<{}>", text, module.register_class(type));
  }
  if (type.is_vector()) {
    return fmt::format("{}<{}x{}>", text, type.lanes(), type_keyword(type.element().kind()));
  }
  if (!type.has_shape()) return text;

  const Shape& shape = module.shape(type);
  const bool is_flow = type.kind() == TypeKind::kFlow;
  text += is_flow ? "<tile<" : "<";
  for (const int64_t extent : shape.extents) {
    text += (extent == kDynamic ? dynamic_extent() : std::to_string(extent)) + "x";
  }
  text += type_keyword(shape.element.kind());
  for (size_t i = 0; i < shape.strides.size(); ++i) {
    text += i == 0 ? ", #encoding.layout.strided<strides=[" : ", ";
    text += std::to_string(shape.strides[i]);
  }
  if (!shape.strides.empty()) text += "]>";
  return text + (is_flow ? ">>" : ">");
}

class FunctionPrinter {
 public:
  FunctionPrinter(const Function& function, const PrintOptions& options)
      : function_(function), module_(function.module()), options_(options) {}

  std::string run() {
    write_header();
    if (!function_.is_declaration()) {
      out_ += function_.kind == FunctionKind::kLow ? " asm {\n" : " {\n";
      for (const Block block : function_.blocks) {
        if (block != function_.entry()) write_label(block);
        for (const Op op : function_.ops(block)) write_operation(op);
      }
      out_ += "}";
    }
    out_ += location_text(module_, function_.place, options_) + "\n";
    return std::move(out_);
  }

 private:
  /// The operation being written, and how much of it has been.
  struct Cursor {
    const OpData& op;
    size_t extent;
    size_t operand = 0;
    size_t immediate = 0;
    size_t successor = 0;
  };

  template <typename Items, typename WriteItem>
  void write_list(const Items& items, WriteItem write_item) {
    const char* separator = "";
    for (const auto& item : items) {
      out_ += std::exchange(separator, ", ");
      write_item(item);
    }
  }

  std::string value_text(Value value) {
    const Block block = function_.block_of(value);
    const bool is_outermost = !block || !function_[block].parent;
    return "%" + value_names_.get(value, module_.text(function_[value].name), is_outermost);
  }

  void write_values(std::span<const Value> values) {
    write_list(values, [&](Value value) { out_ += value_text(value); });
  }

  void write_block(Block block) {
    const BlockData& data = function_[block];
    out_ += "^" + block_names_.get(block, module_.text(data.name), !data.parent);
  }

  void write_type(Type type, Cursor* cursor = nullptr) {
    out_ += type_text(module_, type, [&]() -> std::string {
      if (!cursor || cursor->extent >= cursor->op.operands.size()) return "?";
      return "[" + value_text(cursor->op.operands[cursor->extent++]) + "]";
    });
  }

  void write_types(const Types& types, Cursor* cursor = nullptr) {
    write_list(types, [&](Type type) { write_type(type, cursor); });
  }

  void write_result_types(const Types& types, Cursor* cursor = nullptr) {
    if (types.empty()) return;
    out_ += " -> (";
    write_types(types, cursor);
    out_ += ")";
  }

  void write_typed_values(std::span<const Value> values, bool even_if_empty = false) {
    if (values.empty() && !even_if_empty) return;
    out_ += "(";
    write_list(values, [&](Value value) {
      out_ += value_text(value) + ": ";
      write_type(function_.type(value));
    });
    out_ += ")";
  }

  void write_header() {
    const bool is_pipeline = function_.kind == FunctionKind::kPipeline;
    out_ += is_pipeline                            ? "pipeline.def<kernel> "
            : function_.kind == FunctionKind::kLow ? "low.func.def "
            : function_.is_declaration()           ? "func.decl "
                                                   : "func.def ";
    if (function_.is_public) out_ += "public ";
    if (function_.retain) out_ += "retain ";
    if (function_.inlining == Inlining::kAlways) out_ += "inline ";
    if (function_.inlining == Inlining::kNever) out_ += "noinline ";
    if (function_.target) out_ += "target(" + symbol_text(module_, function_.target) + ") ";
    out_ += symbol_text(module_, function_.name);
    if (is_pipeline) out_ += "() launch";
    write_typed_values(function_.parameters(), true);
    write_result_types(function_.result_types);
  }

  void write_label(Block block) {
    write_block(block);
    write_typed_values(function_[block].arguments);
    out_ += ":\n";
  }

  void start_line() { out_.append(2 * depth_, ' '); }

  void write_flags(const OpData& op) {
    if (has_variant(op.form())) {
      out_ += fmt::format("<{}>", op.form() == Form::kFragment ? kFragmentRoles[op.immediates[0]]
                                                               : bare_name(op.scalar_opcode()));
    }
    const char* separator = "<";
    for (size_t bit = 0; bit < std::size(kFlagNames); ++bit) {
      if (op.flags >> bit & 1) out_.append(std::exchange(separator, "|")).append(kFlagNames[bit]);
    }
    if (op.flags) out_ += ">";
  }

  void write_operation(Op op) {
    const OpData& data = function_[op];
    if (is_empty_yield(op)) return;
    start_line();
    write_values(data.results);
    if (!data.results.empty()) out_ += " = ";
    out_ += name_of(function_, data);
    write_flags(data);

    Cursor cursor{data, first_extent(function_, op)};
    const size_t values_mark = value_names_.enter_region();
    const size_t blocks_mark = block_names_.enter_region();
    write_form(cursor);
    value_names_.leave_region(values_mark);
    block_names_.leave_region(blocks_mark);

    if (!data.attributes.empty()) {
      out_ += " {";
      write_list(data.attributes, [&](const Attribute& attribute) {
        out_ += fmt::format("{} = {}", module_.text(attribute.name), attribute.value);
      });
      out_ += "}";
    }
    out_ += location_text(module_, data.place, options_) + "\n";
  }

  void write_form(Cursor& cursor) {
    const OpData& op = cursor.op;
    switch (op.form()) {
      case Form::kNothing: return;
      case Form::kConstant:
        out_ += " " + format_number(function_.type(op.result()), op.immediates[0]);
        return write_pattern(cursor, " : R");
      case Form::kIf:
      case Form::kFor:
      case Form::kWhile:
      case Form::kSwitch:
      case Form::kScope: return write_structured(cursor);
      case Form::kValueList:
      case Form::kAssumeNoAlias: return write_operands(" ", op);
      case Form::kBranch: write_pattern(cursor, " ^"); return write_typed_values(op.operands);
      case Form::kCall:
        write_pattern(cursor, " @(");
        write_values(op.operands);
        out_ += ") : (";
        write_types(function_.types(op.operands));
        out_ += ")";
        return write_result_types(function_.types(op.results));
      case Form::kMessage:
        out_ += " " + quote(module_.text(op.mnemonic));
        return write_operands(", ", op);
      case Form::kViewLoad: return write_indexed(cursor, " %[", "] : T0 -> R");
      case Form::kViewStore: return write_indexed(cursor, " %, %[", "] : T0, T1");
      case Form::kArrange: return write_arrange(cursor);
      case Form::kStage:
      case Form::kReduce: return write_stage(cursor);
      case Form::kInstruction: return write_instruction(cursor);
      case Form::kVectorConstant: return write_vector_constant(cursor);
      case Form::kLanes:
        out_ += " ";
        return write_pattern(cursor, lanes_pattern(op.scalar_opcode()));
      case Form::kShuffle: return write_shuffle(cursor);
      case Form::kExtract: return write_indexed(cursor, " %[", "] : T0 -> R");
      case Form::kInsert: return write_indexed(cursor, " % into %[", "] : T0, R");
      default:
        out_ += " ";
        write_pattern(cursor, pattern_of(op.form()));
        if (op.form() == Form::kCondBranch && function_.kind == FunctionKind::kLow) {
          write_pattern(cursor, " : T0");
        }
    }
  }

  void write_pattern(Cursor& cursor, std::string_view pattern) {
    const OpData& op = cursor.op;
    for (size_t i = 0; i < pattern.size(); ++i) {
      switch (pattern[i]) {
        case '%': out_ += value_text(op.operands[cursor.operand++]); break;
        case '#': out_ += std::to_string(op.immediates[cursor.immediate++]); break;
        case '@': out_ += symbol_text(module_, op.symbol); break;
        case '^': write_block(op.successors[cursor.successor++]); break;
        case 'R': write_type(function_.type(op.result()), &cursor); break;
        case 'T': write_type(function_.type(op.operands[pattern[++i] - '0']), &cursor); break;
        case 'P': out_ += predicate_name(op.predicate); break;
        default: out_ += pattern[i];
      }
    }
  }

  /// With their types, after `lead`; or nothing if there are none.
  void write_operands(std::string_view lead, const OpData& op) {
    if (op.operands.empty()) return;
    out_ += lead;
    write_values(op.operands);
    out_ += " : ";
    write_types(function_.types(op.operands));
  }

  void write_indexes(Cursor& cursor, std::span<const int64_t> indexes) {
    write_list(indexes, [&](int64_t index) {
      if (index == kDynamic) return write_pattern(cursor, "%");
      out_ += std::to_string(index);
    });
  }

  void write_indexed(Cursor& cursor, std::string_view before, std::string_view after) {
    write_pattern(cursor, before);
    write_indexes(cursor, cursor.op.immediates);
    write_pattern(cursor, after);
  }

  void write_vector_constant(Cursor& cursor) {
    const Type element = function_.type(cursor.op.result()).element();
    const bool is_list = cursor.op.immediates.size() > 1;
    out_ += is_list ? " [" : " ";
    write_list(cursor.op.immediates, [&](int64_t bits) { out_ += format_number(element, bits); });
    write_pattern(cursor, is_list ? "] : R" : " : R");
  }

  void write_shuffle(Cursor& cursor) {
    const OpData& op = cursor.op;
    out_ += "<[";
    write_list(op.immediates, [&](int64_t lane) { out_ += std::to_string(lane); });
    out_ += "]> ";
    write_values(op.operands);
    const bool keeps_type = function_.type(op.result()) == function_.type(op.operands[0]);
    write_pattern(cursor, keeps_type ? " : T0" : " : T0 -> R");
  }

  void write_arrange(Cursor& cursor) {
    const std::span<const int64_t> numbers = cursor.op.immediates.from(0);
    const size_t rank = module_.shape(function_.type(cursor.op.result())).rank();

    write_pattern(cursor, " % [");
    for (size_t i = 0; i < rank; ++i) {
      const int64_t step = numbers[2 * i + 1];
      out_ += i > 0 ? ", " : "";
      out_ += step == 0 ? "*" : std::to_string(numbers[2 * i]);
      if (step == 0 || step == 1) continue;
      out_ += " step ";
      write_indexes(cursor, {&step, 1});
    }
    if (numbers.size() > 2 * rank) {
      out_ += "] from [";
      write_indexes(cursor, numbers.subspan(2 * rank));
    }
    write_pattern(cursor, "] : T0 -> R");
  }

  void write_stage(Cursor& cursor) {
    const OpData& op = cursor.op;
    const bool is_reduce = op.form() == Form::kReduce;
    const auto listed = op.operands.from(0).first(cursor.extent);
    const auto first = listed.first(is_reduce ? op.immediates[0] + 1 : listed.size());
    const auto second = listed.subspan(first.size());

    write_pattern(cursor, is_reduce ? " @ from %(" : " @ on %(");
    write_values(first.subspan(1));
    if (is_reduce) {
      out_ += ") to " + value_text(second[0]) + "(";
      write_values(second.subspan(1));
    }
    out_ += ") : (";
    write_types(function_.types(first), &cursor);
    if (is_reduce) out_ += ") to (";
    write_types(function_.types(second), &cursor);
    out_ += ")";
    write_result_types(function_.types(op.results), &cursor);
  }

  void write_instruction(Cursor& cursor) {
    const OpData& op = cursor.op;
    const std::string items = std::string(op.operands.size(), '%') +
                              std::string(op.immediates.size(), '#') + (op.symbol ? "@" : "") +
                              std::string(op.successors.size(), '^');
    if (!items.empty()) out_ += " ";
    write_list(items, [&](const char& item) { write_pattern(cursor, {&item, 1}); });
    if (!op.results.empty()) out_ += " : ";
    write_types(function_.types(op.results));
  }

  bool is_empty_yield(Op op) const {
    return op && function_[op].opcode == Opcode::kYield && function_[op].operands.empty();
  }

  /// `mark` is from before the region's arguments were named.
  void write_region(Block region, size_t mark) {
    out_ += " {\n";
    ++depth_;
    for (const Op op : function_.ops(region)) write_operation(op);
    --depth_;
    start_line();
    out_ += "}";
    value_names_.leave_region(mark);
  }

  void write_carried_values(Cursor& cursor, std::span<const Value> arguments) {
    if (arguments.empty()) return;
    out_ += "(";
    write_list(arguments, [&](Value argument) {
      out_ += value_text(argument);
      write_pattern(cursor, " = % : ");
      write_type(function_.type(argument));
    });
    out_ += ")";
  }

  void write_structured(Cursor& cursor) {
    const OpData& op = cursor.op;
    const Values& arguments = function_[op.regions[0]].arguments;
    const size_t mark = value_names_.enter_region();
    if (op.form() == Form::kFor) {
      out_ += " " + value_text(arguments[0]);
      write_pattern(cursor, " = [% to % step %]");
      write_carried_values(cursor, arguments.from(1));
    } else if (op.form() == Form::kWhile) {
      write_carried_values(cursor, arguments);
    } else if (op.form() == Form::kScope) {
      out_ += " ";
      write_block(op.regions[0]);
    } else {
      write_pattern(cursor, " %");
    }
    write_result_types(function_.types(op.results));
    if (op.form() == Form::kSwitch) return write_cases(cursor, mark);

    write_region(op.regions[0], mark);
    if (op.form() == Form::kWhile) {
      out_ += " do";
      write_typed_values(function_[op.regions[1]].arguments);
      write_region(op.regions[1], mark);
    } else if (op.form() == Form::kIf && !is_empty_yield(function_[op.regions[1]].first)) {
      out_ += " else";
      write_region(op.regions[1], mark);
    }
  }

  void write_cases(Cursor& cursor, size_t mark) {
    out_ += " {\n";
    ++depth_;
    for (const Block region : cursor.op.regions) {
      start_line();
      write_pattern(cursor, region == cursor.op.regions.back() ? "default" : "case #");
      write_region(region, mark);
      out_ += "\n";
    }
    --depth_;
    start_line();
    out_ += "}";
  }

  const Function& function_;
  const Module& module_;
  const PrintOptions& options_;
  std::string out_;
  size_t depth_ = 1;
  Names<Value> value_names_;
  Names<Block> block_names_;
};

std::string global_text(const Module& module, const Global& global) {
  const bool is_zeros = std::ranges::all_of(global.bytes, [](uint8_t byte) { return byte == 0; });
  std::string text =
      fmt::format("global.{}.def {}{}{} = align({}) {}", global.is_writable ? "data" : "rodata",
                  global.is_public ? "public " : "", global.is_inline ? "inline " : "",
                  symbol_text(module, global.name), global.alignment,
                  is_zeros ? fmt::format("zeros({})", global.bytes.size())
                           : fmt::format("bytes(\"{}\")", to_hex(global.bytes)));
  const char* separator = " pointers(";
  for (const auto& [offset, symbol] : global.pointers) {
    text += fmt::format("{}{}: {}", std::exchange(separator, ", "), offset,
                        symbol_text(module, symbol));
  }
  return global.pointers.empty() ? text : text + ")";
}

}  // namespace

std::string print(const Module& module, Type type) {
  return type_text(module, type, [] { return std::string("?"); });
}

std::string print(const Function& function, const PrintOptions& options) {
  return FunctionPrinter(function, options).run();
}

std::string print(const Module& module, const PrintOptions& options) {
  std::string text;
  const auto add_line = [&](const std::string& line, Place place) {
    text += line + location_text(module, place, options) + "\n";
  };
  for (const Target& target : module.targets) {
    add_line(
        fmt::format("aie2p.target<{}> {}", target.kind == TargetKind::kArray ? "array" : "core",
                    symbol_text(module, target.name)),
        target.place);
  }
  for (const Config& config : module.configs) {
    const std::string value = config.bits ? " = " + format_number(config.type, *config.bits) : "";
    add_line(fmt::format("config.{} {}{} : {}", config.bits ? "def" : "decl",
                         symbol_text(module, config.name), value, print(module, config.type)),
             config.place);
  }
  for (const auto& global : module.globals()) add_line(global_text(module, *global), global->place);
  for (const auto& function : module.functions()) {
    if (!text.empty()) text += "\n";
    text += print(*function, options);
  }
  return text;
}

}  // namespace heddle::ir
