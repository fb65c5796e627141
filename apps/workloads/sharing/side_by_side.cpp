#include "apps/workloads/sharing/side_by_side.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstddef>
#include <utility>

namespace nearside {
namespace {

class SideBySide final : public Program, public Answer {
 public:
  explicit SideBySide(std::vector<NamedProgram> parts)
      : parts_(std::move(parts)), times_(parts_.size()) {}

  void run(Context& host) override {
    std::vector<Context::Task> tasks;
    tasks.reserve(parts_.size());
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      tasks.emplace_back([this, i, start = host.now()](Context& own) {
        parts_[i].program->run(own);
        times_[i] = own.now() - start;
      });
    }
    host.parallel(tasks);
  }

  [[nodiscard]] std::vector<std::string> phases() const override {
    std::vector<std::string> names;
    for (const NamedProgram& part : parts_) {
      const std::vector<std::string> own = part.program->phases();
      names.insert(names.end(), own.begin(), own.end());
    }
    return names;
  }
  [[nodiscard]] bool reports_key_values() const override {
    return std::any_of(parts_.begin(), parts_.end(),
                       [](const NamedProgram& part) { return part.program->reports_key_values(); });
  }
  [[nodiscard]] const Answer* answer() const override { return this; }
  [[nodiscard]] std::vector<Metric> metrics(Duration /*elapsed*/) const override {
    std::vector<Metric> all;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      const std::vector<Metric> own = parts_[i].program->metrics(times_[i]);
      all.insert(all.end(), own.begin(), own.end());
    }
    return all;
  }

  void summarise(nlohmann::ordered_json& fields) const override {
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      nlohmann::ordered_json& own = fields[parts_[i].name];
      own["placement"] = to_text(parts_[i].placement);
      own["time_s"] = to_seconds(times_[i]);
      if (const Answer* answer = parts_[i].program->answer()) answer->summarise(own);
    }
  }
  [[nodiscard]] std::string noun() const override { return "answers"; }
  [[nodiscard]] Digest digest() const override {
    Digest all;
    for (const NamedProgram& part : parts_) {
      if (const Answer* answer = part.program->answer()) all.add(answer->digest().text());
    }
    return all;
  }
  void write(OutputFile& file) const override {
    if (const Answer* answer = parts_.front().program->answer()) answer->write(file);
  }

 private:
  std::vector<NamedProgram> parts_;
  std::vector<Duration> times_;
};

}  // namespace

std::unique_ptr<Program> side_by_side(std::vector<NamedProgram> programs) {
  return std::make_unique<SideBySide>(std::move(programs));
}

}  // namespace nearside
