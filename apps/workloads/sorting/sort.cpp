#include "apps/workloads/sorting/sort.hpp"

#include <fmt/format.h>

#include "apps/datasets/integer_list.hpp"
#include "apps/workloads/files/file_system_user.hpp"
#include "apps/workloads/sorting/merge_sort.hpp"
#include "platform/core/random.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

class Sort final : public Workload, public FileSystemUser {
 public:
  void fit_to(const Machine& machine, const Config& config) override {
    file_system().check(config, machine);
    if (input_.count == 0) make_integers(machine.word_size, config);
  }
  [[nodiscard]] Placement default_placement(const Machine& machine) const override {
    return file_user_placement(machine);
  }
  [[nodiscard]] bool needs_dram() const override { return true; }
  [[nodiscard]] std::string data_in_words() const override {
    return fmt::format("{} ({})", input_or("generated data"), counted(input_.count, "integer"));
  }
  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override {
    return sorting::make_merge_sort(input_, mode(), share_, file_system(), target);
  }

 private:
  void declare_algorithm(Parameters& keys) override {
    share_.declare(keys);
    keys.add_text("column", column_,
                  "The input's column, by name or by number from 1, if it has several")
        .or_default("auto");
    table_.declare(keys);
  }
  void declare_generator(Parameters& keys) override {
    keys.add("size", size_, {"1B", "1PiB"}, "Of random integers, a word each").or_default("16MiB");
  }

  void read(TextReader& reader) override {
    input_.integers = read_integers(reader, column_, table_);
    input_.count = input_.integers.size();
  }
  /// Their number depends on the machine's word.
  void generate(const Config& config) override {
    if (column_ != "auto")
      refuse_settings(config, {"workload.column"}, "there is no --input to take a column of");
  }

  void make_integers(Bytes word, const Config& config) {
    constexpr std::uint64_t most_integers = std::uint64_t{1} << 28U;
    // So few take a disk a dozen turns, and chance decides whether they need one more.
    constexpr std::uint64_t most_made_for_size_only = std::uint64_t{1} << 22U;
    input_.count = units_to_hold(size_, word);
    if (!executes() && input_.count > most_made_for_size_only) return;
    if (input_.count > most_integers) {
      refuse_settings(
          config, {"workload.size"},
          fmt::format("at most {} can be generated; for more, set workload.mode=size-only",
                      to_text(word * most_integers)));
    }
    Random random(seed());
    input_.integers.resize(input_.count);
    for (std::int64_t& integer : input_.integers)
      integer = static_cast<std::int64_t>(random.below(std::uint64_t{1} << 32U));
  }

  NodeShare share_;
  std::string column_;
  TableHints table_;
  Bytes size_;
  sorting::Run input_;
};

}  // namespace

std::unique_ptr<Workload> make_sort() {
  return std::make_unique<Sort>();
}

}  // namespace nearside
