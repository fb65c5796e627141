#include "apps/software/os/file_system.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "platform/text/text.hpp"

namespace nearside::os {
namespace {

using riscv::CallError;
using riscv::Errno;

/// What a name and its inode take of the allowance, so that endless empty files end too.
constexpr Bytes inode_cost{1024};

std::string folder_of(const std::string& path) {
  return path.substr(0, std::max<std::size_t>(path.rfind('/'), 1));
}

std::string prefix_of_entries(const std::string& folder) {
  return folder == "/" ? folder : folder + "/";
}

}  // namespace

FileSystem::FileSystem(Drives drives, Bytes block_size, LayoutSpec general, std::uint64_t seed,
                       Allowance& allowance)
    : allocator_(drives, block_size, seed), general_(std::move(general)), allowance_(allowance) {
  if (general_.drives.empty()) {
    general_.drives.resize(drives.count);
    std::iota(general_.drives.begin(), general_.drives.end(), 0);
  }
  general_ =
      general_.or_else({drives.are_flash ? Layout::striped : Layout::contiguous, drives.chunk, {}});
  place_folder("/tmp");
}

std::shared_ptr<Inode> FileSystem::new_inode() {
  allowance_.add(inode_cost);
  const auto dispose = [this](Inode* inode) {
    static_cast<void>(allocator_.resize(inode->chain, {}));
    allowance_.give_back(inode_cost + Bytes(inode->own.size()));
    delete inode;
  };
  std::shared_ptr<Inode> inode(new Inode, dispose);
  inode->number = ++inodes_made_;
  return inode;
}

Chain FileSystem::new_chain(const LayoutSpec& wanted) {
  const std::vector<std::uint64_t>& drives =
      wanted.drives.empty() ? general_.drives : wanted.drives;
  auto& list = drive_lists_[wanted.drives];
  if (!list) list = std::make_shared<const std::vector<std::uint64_t>>(drives);
  const Bytes unit = wanted.unit.value_or(general_.unit.value_or(Bytes(1)));
  return {wanted.layout == Layout::automatic ? general_.layout : wanted.layout,
          units_to_hold(unit, allocator_.block_size()),
          list,
          0,
          {},
          {}};
}

void FileSystem::place(const std::vector<GivenFile>& files) {
  std::map<const void*, std::size_t> turns;
  for (const GivenFile& file : files) {
    place_folder(folder_of(file.path));
    if (find(file.path)) throw ValueError("two files would be called " + in_quotes(file.path));
    const std::shared_ptr<Inode> inode = paths_[file.path] = new_inode();
    inode->given = file.bytes;
    inode->chain = new_chain(file.layout);
    inode->chain.turn = turns[inode->chain.drives.get()]++ % inode->chain.drives->size();
    if (!allocator_.resize(inode->chain, Bytes(file.bytes->size()))) {
      throw ValueError(fmt::format("{} of {} does not fit on its drives, which hold {} each",
                                   in_quotes(file.path), to_text(Bytes(file.bytes->size())),
                                   to_text(allocator_.drives().capacity)));
    }
    inode->chain.stale_tables.clear();
  }
  for (const GivenFile& file : files) {
    if (file.alias.empty() || find(file.alias)) continue;
    try {
      place_folder(folder_of(file.alias));
      paths_[file.alias] = find(file.path);
    } catch (const ValueError&) {  // NOLINT(bugprone-empty-catch): it keeps its first path.
    }
  }
}

void FileSystem::place_folder(const std::string& path) {
  if (const std::shared_ptr<Inode> found = find(path)) {
    if (found->is_folder) return;
    throw ValueError(in_quotes(path) + " would be both a file and a folder");
  }
  if (path != "/") place_folder(folder_of(path));
  (paths_[path] = new_inode())->is_folder = true;
}

std::shared_ptr<Inode> FileSystem::find(const std::string& path) const {
  const auto found = paths_.find(path);
  return found == paths_.end() ? nullptr : found->second;
}

std::vector<riscv::File::Entry> FileSystem::entries(const std::string& folder) const {
  using Type = riscv::File::Type;
  const std::string prefix = prefix_of_entries(folder);
  std::vector<riscv::File::Entry> found;
  for (auto entry = paths_.upper_bound(prefix);
       entry != paths_.end() && starts_with(entry->first, prefix); ++entry) {
    if (entry->first.find('/', prefix.size()) != std::string::npos) continue;
    found.push_back({entry->first.substr(prefix.size()),
                     entry->second->is_folder ? Type::folder : Type::regular,
                     entry->second->number});
  }
  return found;
}

std::map<std::string, const std::string*> FileSystem::written() const {
  std::map<std::string, const std::string*> files;
  for (const auto& [path, inode] : paths_) {
    if (!inode->is_folder && !inode->given) files.emplace(path, &inode->own);
  }
  return files;
}

void FileSystem::check_can_add(const std::string& path) const {
  const std::shared_ptr<Inode> folder = find(folder_of(path));
  if (!folder) throw CallError{Errno::no_entry};
  if (!folder->is_folder) throw CallError{Errno::not_a_folder};
  if (find(path)) throw CallError{Errno::exists};
}

std::shared_ptr<Inode> FileSystem::create(const std::string& path, std::uint32_t near) {
  check_can_add(path);
  allowance_.check(inode_cost);
  const std::shared_ptr<Inode>& inode = paths_[path] = new_inode();
  Chain& chain = inode->chain = new_chain({});
  const auto own = std::find(chain.drives->begin(), chain.drives->end(), near);
  chain.turn = static_cast<std::size_t>(own - chain.drives->begin()) % chain.drives->size();
  return inode;
}

void FileSystem::make_folder(const std::string& path) {
  check_can_add(path);
  allowance_.check(inode_cost);
  place_folder(path);
}

void FileSystem::remove(const std::string& path) {
  if (!find(path)) throw CallError{Errno::no_entry};
  if (path == "/" || !entries(path).empty()) throw CallError{Errno::not_empty};
  paths_.erase(path);
}

void FileSystem::rename(const std::string& from, const std::string& to) {
  const std::shared_ptr<Inode> inode = find(from);
  if (!inode) throw CallError{Errno::no_entry};
  const std::string prefix = prefix_of_entries(from);
  if (starts_with(to, prefix)) throw CallError{Errno::invalid};
  if (const std::shared_ptr<Inode> replaced = find(to)) {
    if (replaced == inode) return;
    if (replaced->is_folder != inode->is_folder)
      throw CallError{replaced->is_folder ? Errno::is_a_folder : Errno::not_a_folder};
    remove(to);
  }
  check_can_add(to);
  std::map<std::string, std::shared_ptr<Inode>> moved{{to, inode}};
  paths_.erase(from);
  for (auto entry = paths_.lower_bound(prefix);
       entry != paths_.end() && starts_with(entry->first, prefix); entry = paths_.erase(entry)) {
    moved.emplace(to + entry->first.substr(from.size()), entry->second);
  }
  paths_.merge(moved);
}

void FileSystem::resize(Inode& file, std::uint64_t size) {
  const Drives& drives = allocator_.drives();
  if (Bytes(size) > drives.capacity * drives.count) throw CallError{Errno::no_space};
  if (size > file.own.size()) allowance_.check(Bytes(size - file.own.size()));
  if (!allocator_.resize(file.chain, Bytes(size))) throw CallError{Errno::no_space};
  allowance_.give_back(Bytes(file.own.size()));
  allowance_.add(Bytes(size));
  if (file.given) file.own = std::exchange(file.given, nullptr)->substr(0, size);
  file.own.resize(size);
  if (size < file.own.capacity() / 4) file.own.shrink_to_fit();
}

}  // namespace nearside::os
