#include "cli/npy.h"
#include "cli/plan_text.h"
#include "compiler/compile.h"
#include "device/handles.h"
#include "heddle/debug.h"
#include "image/checksum.h"
#include "image/dispatch_image.h"
#include "image/image.h"
#include "loader/handles.h"
#include "machine/array/listing.h"
#include "sim/simulator.h"
#include "target/xdna/array/portable.h"
#include "targets.h"

namespace heddle::testing {
namespace {

constexpr uint64_t kMostCycles = 3000;
constexpr size_t kBufferBytes = 4096;

constexpr std::string_view kSource = R"(
  aie2p.target<array> @array
  pipeline.def<kernel> public target(@array) @p() launch(%in: buffer, %n: i32, %out: buffer) {
    %two = index.constant 2 : index
    %base = index.constant 0 : offset
    %crew = group.create %two : index -> group
    %from = buffer.view %in[%base] : buffer -> view<2x2x4xi32>
    %to = buffer.view %out[%base] : buffer -> view<2x2x1xi32>
    %x = pipeline.scatter %from across %crew : view<2x2x4xi32>, group -> pipeline.flow<tile<4xi32>>
    %y = pipeline.stage @f on %crew(%x, %n) : (group, pipeline.flow<tile<4xi32>>, i32) -> (pipeline.flow<tile<1xi32>>)
    pipeline.write %y to %to : pipeline.flow<tile<1xi32>>, view<2x2x1xi32>
    pipeline.return
  }
  func.def public @f(%in: buffer, %n: i32, %out: buffer) {
    %x = buffer.load %in : i32
    %y = scalar.addi %x, %n : i32
    buffer.store %y, %out : i32
    func.return
  })";

std::vector<Bytes> image_seeds() {
  std::vector<Bytes> seeds = read_files("tests/image", ".xdna");
  compiler::Program program;
  require(program.add_text("seed.loom", kSource).ok(), "the seed does not parse");
  compiler::Options options;
  for (const char* target : {"npu2", "x86-64", "amdgpu", "spirv"}) {
    for (const char* entry : {"p", "f"}) {
      options.target = target;
      options.entry = entry;
      const Result<std::string> image = compiler::compile(program, options);
      if (image.ok()) seeds.emplace_back(image->begin(), image->end());
    }
  }
  return seeds;
}

/// The checksum would turn nearly every mutation away at the door.
Bytes with_right_checksum(ByteSpan input) {
  Bytes file(input.begin(), input.end());
  if (image::is_dispatch_image(file)) {
    image::seal(file);
    return file;
  }
  constexpr std::string_view kOwner("heddle\0\0", 8);
  const size_t owner = text_of(file).find(kOwner);
  const size_t position = owner + kOwner.size() + sizeof image::kFormatVersion;
  if (owner != std::string_view::npos && position + sizeof(uint32_t) <= file.size()) {
    store_bytes(&file[position], image::checksum_without(file, position, sizeof(uint32_t)));
  }
  return file;
}

/// Only on the simulator: any other device would run the mutated code for real.
Status simulate(const heddle_image* image) {
  const heddle_device_options options{sizeof options, kMostCycles, 1};
  const auto device = HEDDLE_TRY(create_owned<OwnedDevice>(heddle_device_open, "sim", &options));
  const auto kernel =
      HEDDLE_TRY(create_owned<OwnedKernel>(heddle_kernel_load, device.get(), image));
  std::vector<OwnedBuffer> buffers;
  std::vector<heddle_argument> arguments;
  while (const auto* parameter = heddle_image_get_parameter(image, arguments.size())) {
    arguments.emplace_back();
    if (!parameter->is_buffer) continue;
    buffers.push_back(
        HEDDLE_TRY(create_owned<OwnedBuffer>(heddle_buffer_create, device.get(), kBufferBytes)));
    arguments.back() = {.buffer = buffers.back().get(), .bytes = kBufferBytes};
  }
  const auto invocation = HEDDLE_TRY(create_owned<OwnedInvocation>(
      heddle_invocation_create, kernel.get(), arguments.data(), arguments.size()));
  HEDDLE_TRY(from_c_error(
      heddle_invocation_set_debug(invocation.get(), HEDDLE_DEBUG_CHECKS | HEDDLE_DEBUG_PROFILE)));
  HEDDLE_TRY(from_c_error(heddle_invocation_submit(invocation.get())));
  Status outcome = from_c_error(heddle_invocation_wait(invocation.get(), HEDDLE_WAIT_FOREVER));
  const heddle_profile_line* lines = nullptr;
  size_t count = 0;
  HEDDLE_TRY(from_c_error(heddle_invocation_profile(invocation.get(), &lines, &count)));
  return outcome;
}

bool run_image(ByteSpan input) {
  const Bytes file = with_right_checksum(input);
  const auto image = create_owned<OwnedImage>(heddle_image_open, file.data(), file.size());
  if (!image.ok()) return false;
  (void)cli::plan_text(heddle_image_get_info(image->get())->plan_json);
  if (const Result<Executable> executable = image::read_image(file); executable.ok()) {
    (void)xdna::portable_transaction(*executable);
    (void)simulate(image->get());
  }
  return true;
}

std::vector<Bytes> transaction_seeds() {
  std::vector<Bytes> seeds;
  for (const Bytes& file : image_seeds()) {
    const Result<Executable> executable = image::read_image(file);
    if (!executable.ok()) continue;
    Result<Bytes> stream = xdna::portable_transaction(*executable);
    if (stream.ok()) seeds.push_back(stream.take());
  }
  return seeds;
}

bool run_transaction(ByteSpan input) {
  const bool is_listed = machine::list_transaction(input).ok();
  std::vector<Bytes> memory(3, Bytes(kBufferBytes, 1));
  std::vector<sim::HostBuffer> buffers;
  std::vector<uint64_t> addresses;
  for (Bytes& bytes : memory) {
    addresses.push_back((addresses.size() + 1) << 36);
    buffers.push_back({addresses.back(), bytes});
  }
  static sim::Simulator simulator(1);
  (void)simulator.run({.transaction = input,
                       .buffers = buffers,
                       .arguments = addresses,
                       .max_cycles = kMostCycles});
  return is_listed;
}

std::vector<Bytes> npy_seeds() {
  const Bytes data(48, 7);
  std::vector<Bytes> seeds = {cli::write_npy({"<i4", {3, 4}}, data),
                              cli::write_npy({">f8", {6}}, data),
                              cli::write_npy({"<u2", {2, 3, 4}}, data)};
  std::string column_major(text_of(seeds.back()));
  column_major.replace(column_major.find("False"), 5, "True ");
  seeds.emplace_back(column_major.begin(), column_major.end());
  return seeds;
}

bool run_npy(ByteSpan input) {
  const Result<cli::NpyArray> array = cli::read_npy(input);
  if (!array.ok()) return false;
  const auto again = cli::read_npy(cli::write_npy(array->layout, array->data));
  require(again.ok() && again->data == array->data && again->layout.text() == array->layout.text(),
          "a written array does not read back");
  return true;
}

}  // namespace

const FuzzTarget kImageTarget{"image", run_image, image_seeds};
const FuzzTarget kTransactionTarget{"transaction", run_transaction, transaction_seeds};
const FuzzTarget kNpyTarget{"npy", run_npy, npy_seeds};

}  // namespace heddle::testing
