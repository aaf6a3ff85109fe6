// Writes pipelines, and workers for them, as IR text.
//
// Each worker mixes every word of every input, and a count that it keeps across records, into its
// outputs. A record that is lost, repeated, misplaced or late therefore changes the result.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace heddle::testing {

class PipelineText {
 public:
  struct Group {
    std::string name;
    int lanes;
  };
  struct Flow {
    std::string name;
    int lanes;
    std::vector<int> sequence;
    /// Of a record. A negative number counts bytes instead.
    int words;
    bool is_sized = false;
  };
  /// A launch buffer, or a launch value if it has no bytes.
  struct Buffer {
    size_t bytes = 0;
    /// If its records state their length, their size; else 0.
    int sized_record_words = 0;
  };
  /// How records lie in a launch buffer.
  enum class Layout : uint8_t {
    kDense,
    kSized,
    kPadded,
    kLanesInterleaved,
    kEveryOtherWord,
    /// The outer dimensions of a record of kTiledWords are in reverse order.
    kTiled,
    /// The innermost dimension of the sequence has a stride of 0.
    kRepeated,
    /// Its outermost dimension has.
    kReplayed,
    /// Even lanes read the same records, and so do odd lanes.
    kShared,
  };
  /// A record of this size has four dimensions.
  static constexpr int kTiledWords = 48;

  /// Whether the workers that follow write to their inputs.
  bool overwrites_inputs = true;
  /// How many launch values each of them takes, besides a constant.
  int launch_values = 0;

  Group group(int lanes);
  Flow scatter(const Group& group, const std::vector<int>& sequence, int words,
               Layout layout = Layout::kDense);
  Flow broadcast(const Group& group, const std::vector<int>& sequence, int words,
                 Layout layout = Layout::kDense);
  Flow buffer(const Flow& flow, int slots, bool is_staged = false);
  Flow fold(const Flow& flow);
  std::vector<Flow> stage(const Group& group, const std::vector<Flow>& inputs,
                          const std::vector<int>& output_words);
  Flow reduce(const Group& from, const Flow& gathered, const Group& to,
              const std::vector<Flow>& inputs, int output_words);
  void write(const Flow& flow, Layout layout = Layout::kDense);

  std::string text() const;
  const std::vector<Buffer>& buffers() const { return buffers_; }

 private:
  std::string fresh_name(const char* stem) { return stem + std::to_string(names_++); }
  /// Adds a launch buffer. Returns the name and the type of a view of it.
  std::pair<std::string, std::string> view(const Flow& flow, bool has_lanes, Layout layout);
  Flow source(const Group& group, Flow flow, bool scatters, Layout layout);
  /// Adds the numbers for a worker. Returns their names and their types, each after a comma.
  std::pair<std::string, std::string> numbers();
  std::string worker(const std::vector<Flow>& inputs, const std::vector<Flow>& outputs);

  std::string body_;
  std::string workers_;
  std::vector<Buffer> buffers_;
  int names_ = 0;
};

/// A pipeline of random shape. A few are too much for the array.
PipelineText random_pipeline(uint32_t seed);

}  // namespace heddle::testing
