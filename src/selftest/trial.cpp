#include "selftest/trial.h"

#include <array>
#include <set>

#include "device/handles.h"

namespace heddle::selftest {

using namespace machine;

namespace {

constexpr size_t kAddressBytes = 6;
/// What an output word holds if the device never wrote it.
constexpr uint32_t kUnwritten = 0xDEADDEAD;

Status fill(heddle_buffer* buffer, std::span<const uint32_t> words) {
  std::memcpy(heddle_buffer_data(buffer), words.data(), 4 * words.size());
  return from_c_error(heddle_buffer_flush(buffer, 0, 4 * words.size()));
}

}  // namespace

void Trial::connect(Channel from, Channel to, int lane) {
  const bool upward = to.tile.row > from.tile.row;
  const Port exit{upward ? PortKind::kNorth : PortKind::kSouth, lane};
  const Port entry{upward ? PortKind::kSouth : PortKind::kNorth, lane};
  Port slave = dma_port(from);
  for (Tile tile = from.tile; tile.row != to.tile.row; tile.row += upward ? 1 : -1) {
    configuration_.connect(tile, slave, exit);
    slave = entry;
  }
  configuration_.connect(to.tile, slave, dma_port(to));
}

void Trial::start(Channel channel, int number, const Descriptor& descriptor, uint32_t repeat) {
  configuration_.reset_channel(channel);
  configuration_.write_descriptor(channel.tile, number, descriptor);
  configuration_.control_channel(channel, {});
  configuration_.start_task(channel, {.descriptor = number, .repeat = repeat});
}

void Trial::transfer(Channel channel, const Descriptor& descriptor, uint32_t repeat) {
  transfers_.push_back({channel, descriptor, repeat});
}

void Trial::start_transfers() {
  has_started_ = true;
  std::set<Tile> shims;
  std::set<Channel> channels;
  std::array<int, kColumns> used_descriptors{};
  std::vector<Task> tasks;
  for (Transfer& transfer : transfers_) {
    const Tile shim = transfer.channel.tile;
    if (shims.insert(shim).second) configuration_.route_tokens(shim);
    if (channels.insert(transfer.channel).second) {
      configuration_.select_shim_dma(transfer.channel);
      configuration_.address_tokens(transfer.channel);
    }
    const int number = used_descriptors[shim.column]++;
    transfer.offset = configuration_.write_descriptor(shim, number, transfer.descriptor);
    tasks.push_back({number, transfer.repeat, transfer.is_output()});
  }
  for (size_t i = 0; i < tasks.size(); ++i) {
    if (tasks[i].repeat > 0) configuration_.start_task(transfers_[i].channel, tasks[i]);
  }
}

Result<Words> Trial::run(heddle_device* device, const Words& input, size_t output_words,
                         size_t submissions) && {
  const size_t share = input.size() / submissions;
  if (!has_started_) start_transfers();
  for (const Transfer& transfer : transfers_) {
    if (transfer.is_output() && transfer.repeat > 0)
      configuration_.wait_for_token(transfer.channel);
  }
  const Bytes bytes = HEDDLE_TRY(configuration_.finish());

  const auto source =
      HEDDLE_TRY(create_owned<OwnedBuffer>(heddle_buffer_create, device, 4 * share));
  const auto target =
      HEDDLE_TRY(create_owned<OwnedBuffer>(heddle_buffer_create, device, 4 * output_words));
  const auto context =
      HEDDLE_TRY(create_owned<OwnedContext>(heddle_context_create, device, columns_));
  const auto stream = HEDDLE_TRY(
      create_owned<OwnedStream>(heddle_stream_create, context.get(), bytes.data(), bytes.size()));
  for (const Transfer& transfer : transfers_) {
    const uint64_t address = heddle_buffer_address((transfer.is_output() ? target : source).get()) +
                             transfer.descriptor.address;
    HEDDLE_TRY(from_c_error(heddle_stream_patch(
        stream.get(), transfer.offset + 4 * kShimAddressWord, &address, kAddressBytes)));
  }

  Words outputs;
  for (size_t i = 0; i < submissions; ++i) {
    HEDDLE_TRY(fill(source.get(), std::span(input).subspan(i * share, share)));
    HEDDLE_TRY(fill(target.get(), Words(output_words, kUnwritten)));
    heddle_buffer* const buffers[] = {source.get(), target.get()};
    const auto submission =
        HEDDLE_TRY(create_owned<OwnedSubmission>(heddle_stream_submit, stream.get(), buffers, 2));
    HEDDLE_TRY(from_c_error(heddle_submission_wait(submission.get(), kRungTimeoutMilliseconds)));
    HEDDLE_TRY(from_c_error(heddle_buffer_invalidate(target.get(), 0, 4 * output_words)));
    const auto* result = static_cast<const uint32_t*>(heddle_buffer_data(target.get()));
    outputs.insert(outputs.end(), result, result + output_words);
  }
  return outputs;
}

}  // namespace heddle::selftest
