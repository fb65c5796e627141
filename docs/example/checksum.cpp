// A workload: the sum of a file's bytes. The host uses its engine, and other places their cores.

#include "checksum.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <numeric>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace example {
namespace {

using nearside::Bytes;
using nearside::Context;
using Data = std::vector<unsigned char>;

struct Sum final : nearside::Answer {
  std::uint64_t value = 0;

  void summarise(nlohmann::ordered_json& fields) const override { fields["sum"] = value; }
  [[nodiscard]] std::string noun() const override { return "sum"; }
  [[nodiscard]] nearside::Digest digest() const override {
    return nearside::Digest().add(std::to_string(value));
  }
  void write(nearside::OutputFile& file) const override {
    file.write(std::to_string(value) + "\n");
  }
};

class Summing final : public nearside::Program {
 public:
  Summing(const Data& data, nearside::Target target, std::optional<HostEngine>& engine)
      : data_(data), target_(std::move(target)), engine_(engine) {}

  void run(Context& host) override {
    if (target_.placement() == nearside::Placement::host && engine_) {
      sum_in_engine(host, *engine_);
    } else {
      sum_on_cores(host);
    }
  }
  [[nodiscard]] const nearside::Answer* answer() const override { return &sum_; }

 private:
  /// A stream takes each page to the node of the placement that is nearest to it.
  void sum_on_cores(Context& host) {
    const auto sum_page = [this](const nearside::Chunk& chunk) {
      const unsigned char* page = data_.data() + target_.pages(chunk.page).value();
      sum_.value = std::accumulate(page, page + chunk.size.value(), sum_.value);
      nearside::Step step;
      step.work = nearside::work_on(chunk.size.value(), {1, 0, 0}, chunk.size);
      return step;
    };
    nearside::Stream stream;
    stream.size = Bytes(data_.size());
    stream.stages = {{target_.placement(), sum_page}};
    host.stream(stream);
    target_.gather(host, Bytes(8), nearside::work_on(1, {1, 0, 0}, {}));
    nearside::Target::move(host, Bytes(8), target_.coordinator(), nearside::Placement::host);
  }

  /// A task is a SystemC thread, so it can make blocking calls of TLM. While some tasks wait for
  /// the engine, others read.
  void sum_in_engine(Context& host, HostEngine& hardware) {
    const std::uint64_t pages = target_.pages_for(Bytes(1 << 18));
    std::uint64_t next_page = 0;
    nearside::keep_in_flight(host, 4, [&](Context& task) {
      const std::uint64_t page = std::exchange(next_page, next_page + pages);
      const std::uint64_t begin = target_.pages(page).value();
      if (begin >= data_.size()) return false;
      const std::uint64_t size = std::min(target_.pages(pages).value(), data_.size() - begin);
      task.read({page, Bytes(size)});
      Data block(data_.data() + begin, data_.data() + begin + size);
      hardware.master.transport(tlm::TLM_WRITE_COMMAND, 0, block.data(),
                                static_cast<unsigned>(size));
      return true;
    });
    sum_.value = hardware.engine.sum();
  }

  const Data& data_;
  nearside::Target target_;
  std::optional<HostEngine>& engine_;
  Sum sum_;
};

class Checksum final : public nearside::Workload {
 public:
  explicit Checksum(std::optional<HostEngine>& engine) : engine_(engine) {}

  [[nodiscard]] std::string data_in_words() const override { return input_or("random bytes"); }

  [[nodiscard]] std::unique_ptr<nearside::Program> plan(
      const nearside::Target& target) const override {
    target.check_storage("the data", target.pages_for(Bytes(data_.size())));
    return std::make_unique<Summing>(data_, target, engine_);
  }

 private:
  [[nodiscard]] bool has_size_only_mode() const override { return false; }

  void declare_generator(nearside::Parameters& keys) override {
    keys.add("size", size_, {"1B", "1GiB"}, "Bytes to generate").or_default("8MiB");
  }

  void generate(const nearside::Config& /*config*/) override {
    std::mt19937_64 random(seed());
    data_.resize(size_.value());
    for (unsigned char& byte : data_) byte = static_cast<unsigned char>(random());
  }

  std::vector<std::string> read_path(const std::string& path) override {
    std::ifstream file(path, std::ios::binary);
    if (!file || std::filesystem::is_directory(path))
      throw nearside::InputError(nearside::Location::named(path), "cannot open the file");
    data_.assign(std::istreambuf_iterator<char>(file), {});
    return {path};
  }

  std::optional<HostEngine>& engine_;
  Bytes size_;
  Data data_;
};

}  // namespace

std::unique_ptr<nearside::Workload> make_checksum(std::optional<HostEngine>& engine) {
  return std::make_unique<Checksum>(engine);
}

}  // namespace example
