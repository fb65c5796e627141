#include "isa/riscv/calls/descriptors.hpp"

#include <map>
#include <utility>

namespace nearside::riscv {

Descriptors::Descriptors(Environment& environment) : environment_(environment) {
  for (int descriptor = 0; descriptor < 3; ++descriptor) {
    table_.push_back(std::make_shared<OpenFile>(
        OpenFile{nullptr, "", descriptor, descriptor == 0, descriptor != 0}));
  }
}

Descriptors::Descriptors(const Descriptors& original, Environment& environment)
    : environment_(environment) {
  std::map<const OpenFile*, std::shared_ptr<OpenFile>> copies;
  for (const auto& open : original.table_) {
    std::shared_ptr<OpenFile>& copy = copies[open.get()];
    if (open && !copy) {
      copy = std::make_shared<OpenFile>(*open);
      copy->file = nullptr;
    }
    table_.push_back(copy);
  }
}

OpenFile& Descriptors::at(std::uint64_t descriptor) {
  OpenFile& open = *entry(descriptor);
  if (!open.file) {
    open.file = open.standard_descriptor ? environment_.standard_file(*open.standard_descriptor)
                                         : environment_.open(open.path, {open.writes});
  }
  return open;
}

std::uint32_t Descriptors::lowest_free(std::uint32_t from) const {
  while (from < table_.size() && table_[from]) ++from;
  if (from >= most) throw CallError{Errno::emfile};
  return from;
}

void Descriptors::set(std::uint32_t descriptor, std::shared_ptr<OpenFile> file) {
  if (descriptor >= most) throw CallError{Errno::ebadf};
  if (descriptor >= table_.size()) table_.resize(descriptor + 1);
  const std::shared_ptr<OpenFile> before = std::exchange(table_[descriptor], std::move(file));
  if (before.use_count() == 1 && before->file) before->file->close();
}

void Descriptors::duplicate(std::uint64_t original, std::uint32_t descriptor) {
  set(descriptor, entry(original));
}

void Descriptors::close(std::uint64_t descriptor) {
  if (entry(descriptor)) set(static_cast<std::uint32_t>(descriptor), nullptr);
}

void Descriptors::close_all() {
  for (std::uint32_t descriptor = 0; descriptor < table_.size(); ++descriptor) {
    try {
      set(descriptor, nullptr);
    } catch (const CallError&) {
      continue;  // The guest has gone, so there is nobody to tell.
    }
  }
}

const std::shared_ptr<OpenFile>& Descriptors::entry(std::uint64_t descriptor) const {
  const auto index = static_cast<std::uint32_t>(descriptor);  // An int, so the rest is ignored.
  if (index >= table_.size() || !table_[index]) throw CallError{Errno::ebadf};
  return table_[index];
}

}  // namespace nearside::riscv
