#include "platform/runtime/file_stream.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "platform/core/error.hpp"

namespace nearside {
namespace {

void require_of_file_stream(bool holds, const char* rule) {
  if (!holds) throw SimulationError(std::string("a stream on files ") + rule);
}

void check_file_stream(const Stream& stream, Placement caller) {
  for (const Terminal* end : {&stream.source, &stream.sink}) {
    require_of_file_stream(end->kind != Terminal::Kind::storage,
                           "cannot have a volume at its other end");
    require_of_file_stream(end->kind != Terminal::Kind::memory || end->placement == caller,
                           "can use no memory but its caller's");
    require_of_file_stream(end->kind != Terminal::Kind::file || end->in_files.block > Bytes() ||
                               (end == &stream.source && end->in_files.list != nullptr),
                           "needs a size for its blocks");
  }
  for (const Stage& stage : stream.stages) {
    require_of_file_stream(stage.placement == caller && stage.neighbour == 0,
                           "runs all its stages on its caller");
  }
  require_of_file_stream(stream.selection == nullptr, "has no pages to select");
}

/// Double buffering: in each round one block is read, one goes through the stages and one is
/// written.
class FileStreamRun {
 public:
  explicit FileStreamRun(const Stream& stream)
      : stream_(stream),
        source_(stream.source.in_files),
        sink_(stream.sink.in_files),
        block_size_(source_.file != nullptr ? source_.block : sink_.block),
        blocks_(source_.list != nullptr ? source_.list->size()
                                        : units_to_hold(stream.size, block_size_)) {}

  void run(Context& caller) {
    for (std::uint64_t round = 0; blocks_ > 0 && round < blocks_ + source_.lead + 2; ++round) {
      std::vector<Context::Task> tasks;
      const auto add = [&](Action action, std::uint64_t delay) {
        if (round < delay || round - delay >= blocks_) return;
        tasks.emplace_back(
            [this, action, block = round - delay](Context& own) { (this->*action)(own, block); });
      };
      add(&FileStreamRun::read, 0);
      add(&FileStreamRun::process, source_.lead + 1);
      add(&FileStreamRun::write, source_.lead + 2);
      caller.parallel(tasks);
    }
  }

 private:
  using Action = void (FileStreamRun::*)(Context&, std::uint64_t block);

  /// It has no file if the source is memory.
  [[nodiscard]] FileBlock source_of(std::uint64_t block) const {
    if (source_.list != nullptr) return (*source_.list)[block];
    const Bytes before = block_size_ * block;
    return {source_.file,
            Span::at(source_.offset + before, std::min(block_size_, stream_.size - before))};
  }

  // NOLINTNEXTLINE(readability-make-member-function-const): it is an Action.
  void read(Context& own, std::uint64_t block) {
    const auto [file, span] = source_of(block);
    if (file != nullptr) file->read(own, span);
  }

  void process(Context& own, std::uint64_t block) {
    Bytes size = source_of(block).span.size();
    for (const Stage& stage : stream_.stages) {
      if (size == Bytes()) break;
      const Step step = stage.process({block, size, own.node()});
      require_of_file_stream(!step.lookup, "can make no lookups");
      own.compute(step.work);
      size = step.output;
    }
    outputs_[block % outputs_.size()] = size;
  }

  /// Output goes in whole blocks, however small the parts that the stages give.
  void write(Context& own, std::uint64_t block) {
    if (sink_.file == nullptr) return;
    gathered_ += outputs_[block % outputs_.size()];
    const Bytes size =
        block + 1 == blocks_ ? gathered_ : sink_.block * (gathered_.value() / sink_.block.value());
    if (size == Bytes()) return;
    sink_.file->write(own, Span::at(sink_.offset + written_, size));
    gathered_ -= size;
    written_ += size;
  }

  const Stream& stream_;
  const Terminal::InFiles& source_;
  const Terminal::InFiles& sink_;
  Bytes block_size_;
  std::uint64_t blocks_;
  std::array<Bytes, 2> outputs_;  ///< Of the block in the stages, and of the one before.
  Bytes gathered_;
  Bytes written_;
};

}  // namespace

void run_file_stream(Context& caller, const Stream& stream) {
  check_file_stream(stream, caller.node().placement);
  FileStreamRun(stream).run(caller);
}

}  // namespace nearside
