#include "apps/workloads/keyvalue/kvbench.hpp"

#include <fmt/format.h>

#include "apps/workloads/keyvalue/key_value_workload.hpp"
#include "apps/workloads/keyvalue/kvbench_run.hpp"
#include "platform/api/key_value_client.hpp"
#include "platform/text/text.hpp"

namespace nearside {
namespace {

class KvBench final : public KeyValueWorkload {
 public:
  void check_placement(const Config& config, const Machine& machine,
                       Placement placement) const override {
    KeyValueWorkload::check_placement(config, machine, placement);
    const kvbench::Phase* copy = spec_.first_copy();
    if (copy == nullptr || machine.find(placement)->nodes > 1) return;
    refuse_settings(config, {"workload.phases"},
                    fmt::format("{} copies between two servers, but there is only one on the {}; "
                                "it needs key-value drives, with drive.count of at least 2",
                                copy->name, to_text(placement)));
  }

  [[nodiscard]] bool answers_must_agree() const override { return false; }

  [[nodiscard]] std::string data_in_words() const override {
    return fmt::format(
        "{} of {}{}", counted(spec_.num, "value"),
        to_text(Quantity{static_cast<double>(spec_.value_size.value()), dimension::size}),
        spec_.client.prefills() ? ", pre-filled" : "");
  }

  [[nodiscard]] std::unique_ptr<Program> plan(const Target& target) const override {
    return kvbench::make_run(spec_, cluster_spec(), target, seed());
  }

 private:
  void declare_algorithm(Parameters& keys) override { spec_.declare(keys); }

  std::vector<std::string> read_path(const std::string& path) override {
    throw InputError(Location::named("--input " + path),
                     "kvbench reads no file; for YCSB's properties, add --workload ycsb");
  }
  void generate(const Config& /*config*/) override {}

  void prepare(const Config& config) override {
    check_threads(config, "workload.threads", spec_.threads, cluster_spec().service.limits);
    const kvbench::Phase& first = spec_.phases.front();
    if (!spec_.client.prefills() && !first.writes() && first.action != kvbench::Action::settle) {
      warn({},
           fmt::format("{} finds the store empty; put a fill before it, or set workload.prefill",
                       first.name));
    }
    const std::uint64_t possible = kv::NumberedKeys(spec_.key_size).count();
    if (spec_.num <= possible) return;
    refuse_settings(config, {"workload.key_size", "workload.num"},
                    fmt::format("there are only {} keys of {}, but num is {}", possible,
                                counted(spec_.key_size.value(), "digit"), spec_.num));
  }

  kvbench::Spec spec_;
};

}  // namespace

std::unique_ptr<Workload> make_kvbench() {
  return std::make_unique<KvBench>();
}

}  // namespace nearside
