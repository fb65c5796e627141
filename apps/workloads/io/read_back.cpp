#include "apps/workloads/io/read_back.hpp"

#include <algorithm>

namespace nearside {

void ReadBack::note_write(const BlockRequest& write) {
  written_.push_back({write.address, write.size});
  if (written_.size() == backlog_) end_pass();
}

void ReadBack::end_pass() {
  // fio then keeps its blocks in a tree by address, and only the last write of each.
  if (may_overwrite_) {
    std::sort(written_.begin(), written_.end(),
              [](Block a, Block b) { return a.address < b.address; });
    written_.erase(std::unique(written_.begin(), written_.end(),
                               [](Block a, Block b) { return a.address == b.address; }),
                   written_.end());
  }
  due_ = written_.size();
}

BlockRequest ReadBack::take() {
  const Block block = written_.front();
  written_.pop_front();
  --due_;
  return {Access::read, block.address, block.size};
}

}  // namespace nearside
