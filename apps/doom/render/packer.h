// Clips a view's calls to its strips, and packs them into records with the bytes that they read.
//
// Order matters only within a strip. When a strip's next call does not fit, in its job or in the
// tables, that strip waits for the next round and the others go on. The next round starts from the
// pixels that this one drew.
#pragma once

#include "render/record_writers.h"
#include "render/round.h"
#include "render/strips.h"

namespace heddle::doom {

class Packer {
 public:
  /// With `always_send_image`, a strip gets the screen's pixels even if it overwrites them all.
  Packer(RoundShape shape, bool always_send_image);

  /// `view` must stay as it is until the last round is packed.
  void begin(const View& view);
  bool has_more_rounds() const { return unfinished_ != 0; }

  /// Packs the next round, but for its initial images: those may not have been drawn yet.
  void pack_round(const RoundBuffers& buffers);
  /// Completes a packed round from the screen.
  void send_images(const RoundBuffers& buffers, const uint8_t* screen) const;
  /// Copies what a round drew to the screen.
  void receive_strips(const RoundBuffers& buffers, uint8_t* screen) const;

  std::span<const Strip> strips() const { return strips_; }
  /// How many commands the rounds so far gave a strip.
  uint32_t command_count(uint32_t strip) const { return jobs_[strip].command_count; }

 private:
  static constexpr uint32_t kFinished = UINT32_MAX;

  /// A strip, and how far it has got.
  struct Job {
    TablesWriter* tables = nullptr;
    uint32_t left = 0;
    uint32_t width = 0;
    /// The first call that it takes in this round, and the one that it will start with in the next.
    uint32_t first_call = kFinished;
    uint32_t next_round_call = kFinished;
    JobWriter writer;
    uint32_t command_count = 0;
    bool is_idle = true;
    bool has_image = false;

    void postpone(uint32_t call);
  };

  void open_records(const RoundBuffers& buffers);
  void close_records();
  bool pack_column(Job& job, const DrawCall& call);
  bool admit_span(Job& job, const DrawCall& call, Command& command);
  template <uint32_t kDetailShift>
  void pack_span(uint32_t index, const DrawCall& call);

  RoundShape shape_;
  bool always_send_image_;
  const View* view_ = nullptr;
  uint32_t round_ = 0;
  uint32_t unfinished_ = 0;
  std::vector<Strip> strips_;
  std::array<uint16_t, kScreenWidth> strip_at_{};
  std::vector<TablesWriter> tables_;
  std::vector<Job> jobs_;
};

}  // namespace heddle::doom
