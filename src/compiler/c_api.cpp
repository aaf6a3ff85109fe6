#include "compiler/compile.h"
#include "compiler/entry.h"
#include "heddle/compiler.h"
#include "interp/interpreter.h"
#include "ir/signature.h"
#include "ir/text/syntax.h"
#include "runtime/runtime.h"
#include "support/c_error.h"
#include "support/c_options.h"
#include "support/parameter_info.h"

using namespace heddle;

struct heddle_program {
  compiler::Program program;
};

struct heddle_options {
  compiler::Options options;
};

struct heddle_output {
  std::string data;
  std::vector<heddle_host_result> results;
  std::vector<heddle_phase> phases;
  std::vector<Executable::Parameter> parameters;
  std::vector<heddle_parameter_info> infos;
  std::vector<std::string> pointees;
};

namespace {

compiler::Options or_default(const heddle_options* options) {
  return options ? options->options : compiler::Options();
}

template <typename Handle>
heddle_error* create(Handle** handle) {
  return c_api_call([&] {
    *handle = new Handle;
    return Status();
  });
}

/// Runs `make(program, options, observer)`, and gives what it made with the times of its phases.
template <typename Make>
heddle_error* make_output(const heddle_program* program, const heddle_options* options,
                          heddle_output** output, Make make) {
  return c_api_call([&]() -> Status {
    const compiler::Options chosen = or_default(options);
    compiler::Journal journal(chosen, program->program.times());
    heddle_output made{HEDDLE_TRY(make(program->program, chosen, journal.observer()))};
    HEDDLE_TRY(journal.check_names());
    for (const auto& [name, runs, time] : journal.times().all()) {
      const uint64_t nanoseconds = std::chrono::nanoseconds(time).count();
      made.phases.push_back({name.data(), runs, nanoseconds});
    }
    *output = new heddle_output(std::move(made));
    return {};
  });
}

Result<std::vector<interp::Argument>> bind(const ir::Function& entry,
                                           std::span<const heddle_host_argument> given) {
  std::vector<interp::Argument> arguments;
  for (const auto& [data, size, value] : given) {
    const size_t index = arguments.size();
    arguments.push_back({{static_cast<uint8_t*>(data), data ? size : 0}, value});
    // The interpreter itself refuses these two.
    if (given.size() != entry.parameters().size() || entry.kind == ir::FunctionKind::kLow) continue;
    const ir::ValueData& parameter = entry[entry.parameters()[index]];
    if (parameter.type.is_number() == !data) continue;
    return Error(entry.location(), "argument {} ('{}') must be a {}", index + 1,
                 entry.module().text(parameter.name), data ? "value" : "buffer");
  }
  return arguments;
}

interp::Limits limits_of(const heddle_interpreter_options& options) {
  interp::Limits limits{.interrupt = options.interrupt};
  if (options.max_steps != 0) limits.max_steps = options.max_steps;
  if (options.print) {
    limits.print = [=](std::string_view text) {
      options.print(options.context, text.data(), text.size());
    };
  }
  return limits;
}

}  // namespace

heddle_error* heddle_program_create(heddle_program** program) { return create(program); }

void heddle_program_free(heddle_program* program) { delete program; }

heddle_error* heddle_program_add_include_path(heddle_program* program, const char* path) {
  return c_api_call([&] {
    program->program.include_paths.emplace_back(path);
    return Status();
  });
}

heddle_error* heddle_program_define(heddle_program* program, const char* definition) {
  return c_api_call([&] {
    program->program.defines.emplace_back(definition);
    return Status();
  });
}

heddle_error* heddle_program_add_file(heddle_program* program, const char* path) {
  return c_api_call([&] { return program->program.add_file(path); });
}

heddle_error* heddle_program_add_text(heddle_program* program, const char* name, const char* text,
                                      size_t size) {
  return c_api_call([&] { return program->program.add_text(name, {text, size}); });
}

const char* heddle_program_get_file(const heddle_program* program, size_t index) {
  const std::vector<std::string>& files = program->program.files();
  return index < files.size() ? files[index].c_str() : nullptr;
}

bool heddle_is_source_name(const char* name) { return compiler::language_of(name).ok(); }

heddle_error* heddle_options_create(heddle_options** options) { return create(options); }

void heddle_options_free(heddle_options* options) { delete options; }

heddle_error* heddle_options_set(heddle_options* options, const char* name, const char* value) {
  return c_api_call([&] { return options->options.set(name, value); });
}

heddle_error* heddle_options_set_config(heddle_options* options, const char* name,
                                        const char* value) {
  return c_api_call([&] {
    options->options.configs.push_back({name, value});
    return Status();
  });
}

void heddle_options_set_log(heddle_options* options, heddle_log log, void* context) {
  options->options.log = nullptr;
  if (!log) return;
  options->options.log = [=](std::string_view text) { log(context, text.data(), text.size()); };
}

heddle_error* heddle_compile(const heddle_program* program, const heddle_options* options,
                             heddle_output** output) {
  return make_output(program, options, output, compiler::compile);
}

heddle_error* heddle_run_passes(const heddle_program* program, const heddle_options* options,
                                const char* passes, heddle_output** output) {
  const auto run = [&](const auto& sources, const auto& chosen, ir::Observer* observer) {
    return compiler::run_passes(sources, chosen, passes, observer);
  };
  return make_output(program, options, output, run);
}

heddle_error* heddle_describe(const heddle_program* program, const heddle_options* options,
                              heddle_output** output) {
  return c_api_call([&]() -> Status {
    const compiler::Options chosen = or_default(options);
    const auto module = HEDDLE_TRY(program->program.link(chosen));
    const ir::Function& entry = *HEDDLE_TRY(compiler::find_entry(*module, chosen.entry));
    if (entry.kind == ir::FunctionKind::kLow) {
      return Error(entry.location(), "'@{}' is Low IR, whose parameters are registers",
                   entry.name_text());
    }
    auto made = std::make_unique<heddle_output>();
    if (entry.kind == ir::FunctionKind::kPipeline) {
      made->parameters = ir::describe_launch(*module, HEDDLE_TRY(ir::read_pipeline(entry)));
    } else {
      made->parameters = ir::describe_parameters(entry);
      const cxx::Pointees& pointees = program->program.pointees();
      if (const auto found = pointees.find(entry.name_text()); found != pointees.end())
        made->pointees = found->second;
    }
    made->infos = parameter_infos(made->parameters);
    *output = made.release();
    return {};
  });
}

const char* heddle_output_get_pointee(const heddle_output* output, size_t index) {
  return index < output->pointees.size() ? output->pointees[index].c_str() : "";
}

const heddle_parameter_info* heddle_output_get_parameter(const heddle_output* output,
                                                         size_t index) {
  return index < output->infos.size() ? &output->infos[index] : nullptr;
}

heddle_error* heddle_interpret(const heddle_program* program, const heddle_options* options,
                               const heddle_host_argument* arguments, size_t count,
                               heddle_output** output) {
  return heddle_interpret_with(program, options, nullptr, arguments, count, output);
}

heddle_error* heddle_interpret_with(const heddle_program* program, const heddle_options* options,
                                    const heddle_interpreter_options* interpreter,
                                    const heddle_host_argument* arguments, size_t count,
                                    heddle_output** output) {
  return c_api_call([&]() -> Status {
    const interp::Limits limits =
        limits_of(HEDDLE_TRY(read_c_options(interpreter, "heddle_interpreter_options")));
    const compiler::Options chosen = or_default(options);
    const auto module = HEDDLE_TRY(program->program.link(chosen));
    const ir::Function& entry = *HEDDLE_TRY(compiler::find_entry(*module, chosen.entry));
    const auto bound = HEDDLE_TRY(bind(entry, {arguments, count}));
    HEDDLE_TRY(runtime::link_library(*module));
    runtime::replace_by_calls(*module);
    const auto values = HEDDLE_TRY(interp::run(entry, bound, limits));
    std::vector<heddle_host_result> results;
    for (size_t i = 0; i < values.size(); ++i) {
      results.push_back({ir::type_keyword(entry.result_types[i].kind()).data(), values[i]});
    }
    *output = new heddle_output{.results = std::move(results)};
    return {};
  });
}

const void* heddle_output_data(const heddle_output* output) { return output->data.c_str(); }

size_t heddle_output_size(const heddle_output* output) { return output->data.size(); }

const heddle_host_result* heddle_output_get_result(const heddle_output* output, size_t index) {
  return index < output->results.size() ? &output->results[index] : nullptr;
}

const heddle_phase* heddle_output_get_phase(const heddle_output* output, size_t index) {
  return index < output->phases.size() ? &output->phases[index] : nullptr;
}

void heddle_output_free(heddle_output* output) { delete output; }
