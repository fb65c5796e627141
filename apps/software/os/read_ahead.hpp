#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "apps/software/os/span_set.hpp"
#include "isa/riscv/environment.hpp"
#include "platform/api/waiting.hpp"

namespace nearside::os {

/// Blocks that have been asked for in the background.
struct Delivery {
  bool has_arrived = false;
  Condition arrival;
};

/// What the open files of all of a node's processes read ahead into.
struct NodeBuffers {
  Bytes spare;  ///< The memory that the processes' pages leave.
  Bytes held;
  /// By the address and the size of each request. Whoever wants the same joins it.
  std::map<std::vector<std::pair<std::uint64_t, Bytes>>, std::shared_ptr<Delivery>> on_their_way;
};

/// Serves the reads of one open file. Where they are sequential, it asks the drives in the
/// background for what comes next, and holds that until it has been read.
class ReadAhead {
 public:
  /// The requests for the blocks that hold a span of the file.
  using Requests = std::function<std::vector<BlockRequest>(Span)>;

  struct Sizes {
    Bytes unit;                 ///< It reads ahead up to a multiple of this.
    Bytes window;               ///< What must be in flight to keep the file's drives busy.
    std::optional<Bytes> most;  ///< In place of that, and however large the reads are.
  };

  /// The buffers must last for the whole run.
  ReadAhead(Requests requests, Sizes sizes, NodeBuffers& buffers);
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead();

  /// Returns when the span, which must lie within the file, is in memory.
  void read(Context& context, Span span, std::uint64_t file_size);
  /// The span must lie within the file.
  void advise(Context& context, riscv::File::Advice advice, Span span);

 private:
  struct Batch {
    Span span;
    std::shared_ptr<Delivery> delivery;
  };

  /// Reads of which each began where the one before ended.
  struct Sequence {
    Span read;
    std::uint64_t announced_end = 0;  ///< Of what the program has said it will need.
    std::vector<Batch> batches;       ///< End to end.

    /// From the start of its batches to their end, or else empty and where its reads end.
    [[nodiscard]] Span ahead() const;
  };

  Sequence& sequence_at(std::uint64_t offset);
  [[nodiscard]] Bytes distance_for(const Sequence& sequence, Bytes last_read) const;
  void extend(Context& context, Sequence& sequence, Bytes last_read, std::uint64_t file_size);
  std::shared_ptr<Delivery> ask_for(Context& context, Span span);
  /// Gives back its batches that end at or before the offset.
  void release(Sequence& sequence, std::uint64_t offset);

  Requests requests_;
  Sizes sizes_;
  NodeBuffers& buffers_;
  riscv::File::Advice pattern_ = riscv::File::Advice::normal;
  std::list<Sequence> sequences_;  ///< The most recently used first.
};

}  // namespace nearside::os
