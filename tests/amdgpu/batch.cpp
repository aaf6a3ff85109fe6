#include "amdgpu/batch.h"

#include <algorithm>

#include "common/testing.h"
#include "interp/interpreter.h"
#include "runtime/runtime.h"

namespace heddle::testing {

compiler::Program program_of(std::string_view text, const std::string& name) {
  compiler::Program program;
  must(program.add_text(name, text));
  return program;
}

Result<std::string> compile(const compiler::Program& program, compiler::Emit emit, bool optimize) {
  return compiler::compile(program, {.target = "amdgpu", .emit = emit, .optimize = optimize});
}

Bytes object_of(const compiler::Program& program, bool optimize) {
  const std::string object = must(compile(program, compiler::Emit::kImage, optimize));
  return {object.begin(), object.end()};
}

Result<std::vector<Bytes>> emulate(const Bytes& object, const Listing& listing,
                                   std::vector<Bytes> buffers) {
  HEDDLE_TRY(launch(object, listing, {{buffers.begin(), buffers.end()}}));
  return buffers;
}

void Batch::add(Case expected, const compiler::Program& program, bool optimize) {
  expected.name += optimize ? " at -O2" : " at -O0";
  const Result<std::string> object = compile(program, compiler::Emit::kImage, optimize);
  ASSERT_TRUE(object.ok()) << expected.name << ": " << object.error().text();
  objects_.emplace_back(object->begin(), object->end());
  cases_.push_back(std::move(expected));
}

void Batch::add(const std::string& name, const compiler::Program& program, const char* entry,
                const std::vector<Bytes>& buffers, bool optimize) {
  Case expected{name, buffers, buffers};
  const auto module = must(program.link({}));
  runtime::replace_by_calls(*module);
  std::vector<interp::Argument> arguments;
  for (Bytes& buffer : expected.after) arguments.push_back({buffer});
  must(interp::run(*module->find_function(entry), arguments));
  add(std::move(expected), program, optimize);
}

void Batch::add(const std::string& name, const LaneProgram& program, bool optimize) {
  add(name, program_of(program.text), "main", {program.in, Bytes(program.out_bytes)}, optimize);
}

std::string Batch::check() const {
  const std::vector<Listing> listings = disassemble(objects_);
  std::string text;
  Bytes code;
  for (size_t index = 0; index < cases_.size(); ++index) {
    SCOPED_TRACE(cases_[index].name);
    for (const Listing::Line& line : listings.at(index).lines) text.append(line.text).append("\n");
    const Bytes own = section_of(objects_[index], ".text");
    code.insert(code.end(), own.begin(), own.end());

    const auto actual = emulate(objects_[index], listings[index], cases_[index].before);
    EXPECT_TRUE(actual.ok()) << actual.error().text();
    for (size_t i = 0; actual.ok() && i < actual->size(); ++i) {
      const Bytes& expected = cases_[index].after[i];
      const auto wrong = std::ranges::mismatch(expected, (*actual)[i]).in1;
      EXPECT_TRUE(wrong == expected.end())
          << "byte " << wrong - expected.begin() << " of buffer " << i << " differs";
    }
  }
  EXPECT_TRUE(section_of(assemble(text, /*links=*/false), ".text") == code);
  return text;
}

}  // namespace heddle::testing
