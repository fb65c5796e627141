#include "apps/cli/run/cost.hpp"

#include <optional>
#include <string>

namespace nearside {

void add_cost(Json& result, const SystemSpec& system) {
  constexpr double seconds_in_a_year = 365.25 * 24 * 3600;
  Json parts = Json::object();
  Json unpriced = Json::array();
  double total = 0;
  const auto add = [&](const std::string& name, std::uint32_t units, std::optional<double> price) {
    if (units == 0) return;
    if (price) {
      parts[name] = tidy_number(units * *price);
      total += units * *price;
    } else {
      unpriced.push_back(name);
    }
  };
  add("host", system.host.count, system.host.price);
  for (const std::shared_ptr<PartSpec>& part : system.parts()) {
    if (part->is_in_graph()) add(part->name, part->units(), part->price);
  }
  add("buffers", system.buffers.count, system.buffers.price);
  add("network", system.has_network() ? 1 : 0, system.network.price);

  const std::optional<double> per_kwh = system.cost.per_kwh;
  if (parts.empty() && !per_kwh) return;
  if (!per_kwh) unpriced.push_back("electricity");
  const double depreciation =
      total * result.at("time_s").get<double>() / (system.cost.years * seconds_in_a_year);
  const double electricity = per_kwh.value_or(0) * result.at("energy_wh").get<double>() / 1000;
  Json& cost = result["cost"] = {{"run", depreciation + electricity}};
  if (!parts.empty())
    cost.update({{"system", tidy_number(total)}, {"depreciation", depreciation}, {"parts", parts}});
  if (per_kwh) cost["electricity"] = electricity;
  cost["unpriced"] = std::move(unpriced);
}

}  // namespace nearside
