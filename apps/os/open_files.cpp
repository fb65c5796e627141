#include "apps/os/open_files.hpp"

#include <algorithm>
#include <utility>

namespace nearside::os {
namespace {

/// How many of `size` bytes from `offset` on come before the `end`.
Bytes before_end(std::uint64_t offset, std::uint64_t size, std::uint64_t end) {
  return Bytes(offset < end ? std::min(size, end - offset) : 0);
}

/// Another node may have cut the file short while the drives worked.
std::string_view bytes_of(const Inode& inode, std::uint64_t offset, std::uint64_t size) {
  const std::string_view all = inode.bytes();
  return all.substr(std::min<std::uint64_t>(offset, all.size()), size);
}

class WholeFile final : public riscv::File {
 public:
  WholeFile(FileSystem& files, std::shared_ptr<Inode> inode, Transfer transfer)
      : files_(files), inode_(std::move(inode)), transfer_(std::move(transfer)) {}

  [[nodiscard]] Type type() const override { return Type::regular; }
  [[nodiscard]] std::uint64_t inode() const override { return inode_->number; }
  [[nodiscard]] std::uint64_t size() const override { return inode_->bytes().size(); }

  std::string read(std::uint64_t offset, std::uint64_t wanted) override {
    const Bytes found = before_end(offset, wanted, size());
    move(Access::read, offset, found);
    return std::string(bytes_of(*inode_, offset, found.value()));
  }

  void write(std::uint64_t offset, std::string_view bytes) override {
    if (bytes.empty()) return;
    if (offset + bytes.size() < offset) throw riscv::CallError{riscv::Errno::too_large};
    // FAT has no holes, so what a seek has skipped is written as zeros.
    const std::uint64_t from = std::min(offset, size());
    resize(std::max(size(), offset + bytes.size()));
    inode_->own.replace(offset, bytes.size(), bytes);
    move(Access::write, from, Bytes(offset + bytes.size() - from));
  }

  void resize(std::uint64_t size) override {
    files_.resize(*inode_, size);
    has_changed_ = true;
  }

  void sync() override {
    close();
    transfer_({{Access::flush, 0, {}}});
  }

  void close() override {
    if (std::exchange(has_changed_, false)) transfer_(files_.volume().record(inode_->chain));
  }

 private:
  void move(Access access, std::uint64_t offset, Bytes size) {
    transfer_(files_.volume().requests(inode_->chain.pieces, access, offset, size));
  }

  FileSystem& files_;
  std::shared_ptr<Inode> inode_;
  Transfer transfer_;
  bool has_changed_ = false;
};

class LocalPart final : public riscv::File {
 public:
  LocalPart(const Volume& volume, std::shared_ptr<Inode> inode, std::uint32_t drive,
            Transfer transfer)
      : volume_(volume), inode_(std::move(inode)), transfer_(std::move(transfer)) {
    const std::uint64_t block = volume.block_size().value();
    for (const Piece& piece : inode_->chain.pieces) {
      if (piece.drive != drive) continue;
      pieces_.push_back({size_ / block, drive, piece.run});
      offsets_in_file_.push_back(piece.index * block);
      size_ += bytes_of(*inode_, piece.index * block, piece.run.count * block).size();
    }
  }

  [[nodiscard]] Type type() const override { return Type::regular; }
  [[nodiscard]] std::uint64_t inode() const override { return inode_->number; }
  [[nodiscard]] std::uint64_t size() const override { return size_; }

  std::string read(std::uint64_t offset, std::uint64_t wanted) override {
    const Bytes found = before_end(offset, wanted, size_);
    transfer_(volume_.requests(pieces_, Access::read, offset, found));
    const std::uint64_t block = volume_.block_size().value();
    const auto ends_before = [&](const Piece& piece) {
      return (piece.index + piece.run.count) * block <= offset;
    };
    auto i = static_cast<std::size_t>(
        std::partition_point(pieces_.begin(), pieces_.end(), ends_before) - pieces_.begin());
    std::string bytes;
    for (const std::uint64_t end = offset + found.value(); offset < end; ++i) {
      const std::uint64_t skipped = offset - (pieces_[i].index * block);
      const std::uint64_t taken = std::min(end - offset, (pieces_[i].run.count * block) - skipped);
      bytes += bytes_of(*inode_, offsets_in_file_[i] + skipped, taken);
      offset += taken;
    }
    return bytes;
  }

  void write(std::uint64_t /*offset*/, std::string_view /*bytes*/) override {
    throw riscv::CallError{riscv::Errno::no_access};
  }

 private:
  const Volume& volume_;
  std::shared_ptr<Inode> inode_;
  Transfer transfer_;
  std::vector<Piece> pieces_;  ///< Numbered as if there were no others.
  std::vector<std::uint64_t> offsets_in_file_;
  std::uint64_t size_ = 0;
};

class Folder final : public riscv::File {
 public:
  Folder(const FileSystem& files, std::string path)
      : files_(files), path_(std::move(path)), inode_(files.find(path_)->number) {}

  [[nodiscard]] Type type() const override { return Type::folder; }
  [[nodiscard]] std::uint64_t inode() const override { return inode_; }
  [[nodiscard]] std::uint64_t size() const override { return 0; }
  [[nodiscard]] std::vector<Entry> entries() const override { return files_.entries(path_); }

  std::string read(std::uint64_t /*offset*/, std::uint64_t /*size*/) override {
    throw riscv::CallError{riscv::Errno::is_a_folder};
  }
  void write(std::uint64_t /*offset*/, std::string_view /*bytes*/) override {
    throw riscv::CallError{riscv::Errno::is_a_folder};
  }

 private:
  const FileSystem& files_;
  std::string path_;
  std::uint64_t inode_;
};

class Pipe final : public riscv::File {
 public:
  explicit Pipe(std::function<void(std::string_view)> take) : take_(std::move(take)) {}

  [[nodiscard]] Type type() const override { return Type::pipe; }
  [[nodiscard]] std::uint64_t inode() const override { return 0; }
  [[nodiscard]] std::uint64_t size() const override { return 0; }
  std::string read(std::uint64_t /*offset*/, std::uint64_t /*size*/) override { return {}; }
  void write(std::uint64_t /*offset*/, std::string_view bytes) override { take_(bytes); }

 private:
  std::function<void(std::string_view)> take_;
};

}  // namespace

std::shared_ptr<riscv::File> open_whole(FileSystem& files, std::shared_ptr<Inode> inode,
                                        Transfer transfer) {
  return std::make_shared<WholeFile>(files, std::move(inode), std::move(transfer));
}

std::shared_ptr<riscv::File> open_part(FileSystem& files, std::shared_ptr<Inode> inode,
                                       std::uint32_t drive, Transfer transfer) {
  return std::make_shared<LocalPart>(files.volume(), std::move(inode), drive, std::move(transfer));
}

std::shared_ptr<riscv::File> open_folder(const FileSystem& files, const std::string& path) {
  return std::make_shared<Folder>(files, path);
}

std::shared_ptr<riscv::File> open_pipe(std::function<void(std::string_view)> take) {
  return std::make_shared<Pipe>(std::move(take));
}

}  // namespace nearside::os
