#include "device/copier.h"

#include "machine/array/configuration.h"

namespace heddle::testing {

Result<OwnedDevice> open_device(const char* name, const heddle_device_options* options) {
  return create_owned<OwnedDevice>(heddle_device_open, name, options);
}

Result<Copier> Copier::create(heddle_device* device, heddle_context* context, bool routed) {
  using namespace machine;
  constexpr Tile kShim{0, kShimRow};
  constexpr Channel kChannels[] = {{kShim, Direction::kMm2s, 0}, {kShim, Direction::kS2mm, 0}};

  Configuration configuration(1);
  size_t descriptors[2];
  configuration.route_tokens(kShim);
  if (routed) configuration.connect(kShim, dma_port(kChannels[0]), dma_port(kChannels[1]));
  for (int i = 0; i < 2; ++i) {
    configuration.select_shim_dma(kChannels[i]);
    configuration.address_tokens(kChannels[i]);
    descriptors[i] = configuration.write_descriptor(kShim, i, {.words = kBytes / 4});
    configuration.start_task(kChannels[i], {.descriptor = i, .issue_token = true});
  }
  for (const Channel& channel : kChannels) configuration.wait_for_token(channel);
  const Bytes bytes = HEDDLE_TRY(configuration.finish());

  Copier copier;
  copier.source = HEDDLE_TRY(create_owned<OwnedBuffer>(heddle_buffer_create, device, kBytes));
  copier.destination = HEDDLE_TRY(create_owned<OwnedBuffer>(heddle_buffer_create, device, kBytes));
  copier.stream = HEDDLE_TRY(
      create_owned<OwnedStream>(heddle_stream_create, context, bytes.data(), bytes.size()));
  for (int i = 0; i < 2; ++i) {
    const uint64_t address = heddle_buffer_address((i ? copier.destination : copier.source).get());
    HEDDLE_TRY(from_c_error(heddle_stream_patch(
        copier.stream.get(), descriptors[i] + 4 * kShimAddressWord, &address, 6)));
  }
  return copier;
}

void Copier::fill(uint8_t seed) {
  auto* bytes = static_cast<uint8_t*>(heddle_buffer_data(source.get()));
  for (size_t i = 0; i < kBytes; ++i) bytes[i] = seed + 7 * i;
}

Status Copier::flush() { return from_c_error(heddle_buffer_flush(source.get(), 0, kBytes)); }

Result<OwnedSubmission> Copier::submit() {
  heddle_buffer* const buffers[] = {source.get(), destination.get(), source.get()};
  return create_owned<OwnedSubmission>(heddle_stream_submit, stream.get(), buffers, 3);
}

Status Copier::invalidate() {
  return from_c_error(heddle_buffer_invalidate(destination.get(), 0, kBytes));
}

bool Copier::has_copied() const {
  return std::memcmp(heddle_buffer_data(source.get()), heddle_buffer_data(destination.get()),
                     kBytes) == 0;
}

Result<OwnedSubmission> Copier::start(uint8_t seed) {
  fill(seed);
  HEDDLE_TRY(flush());
  return submit();
}

Status Copier::finish(heddle_submission* submission) {
  HEDDLE_TRY(from_c_error(heddle_submission_wait(submission, 60'000)));
  HEDDLE_TRY(invalidate());
  if (!has_copied()) return Error("the copy is wrong");
  return {};
}

}  // namespace heddle::testing
