#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "apps/os/file_system.hpp"

// The kinds of file that a program can have open.
namespace nearside::os {

/// Carries out requests for the node that a file is open on, in simulated time.
using Transfer = std::function<void(const std::vector<BlockRequest>&)>;

/// Nothing is cached: each read and write goes to the drives, in whole blocks.
std::shared_ptr<riscv::File> open_whole(FileSystem& files, std::shared_ptr<Inode> inode,
                                        Transfer transfer);

/// For reading the blocks of a file that lie on one drive, one after another.
std::shared_ptr<riscv::File> open_part(FileSystem& files, std::shared_ptr<Inode> inode,
                                       std::uint32_t drive, Transfer transfer);

std::shared_ptr<riscv::File> open_folder(const FileSystem& files, const std::string& path);

/// There is nothing to read from it.
std::shared_ptr<riscv::File> open_pipe(std::function<void(std::string_view)> take);

}  // namespace nearside::os
