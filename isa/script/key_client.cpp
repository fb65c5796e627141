#include "isa/script/key_client.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "platform/api/in_flight.hpp"
#include "platform/api/key_value_client.hpp"
#include "platform/api/runaway_guard.hpp"
#include "platform/api/waiting.hpp"
#include "platform/core/permutation.hpp"

namespace nearside::script {

void KeyClient::run(Context& context, const KeyCommand& command) {
  if (command.series) {
    run_series(context, command, *command.series);
  } else {
    run_on_servers(context, command, command.request);
  }
}

void KeyClient::close(Context& context) {
  for (const auto& [server, by_identity] : std::exchange(connections_, {})) {
    for (const auto& [identity, connection] : by_identity) service_.disconnect(connection);
  }
  service_.close(context);
}

void KeyClient::run_series(Context& context, const KeyCommand& command, const KeySeries& series) {
  const kv::NumberedKeys keys(command.key_size);
  const Permutation shuffled(series.count, random_);
  std::uint64_t issued = 0;
  const auto next_number = [&] {
    const std::uint64_t turn = issued++;
    if (series.among) return series.first + random_.below(*series.among);
    return series.first + (series.is_random ? shuffled.at(turn) : turn);
  };
  if (kv::is_p2p(command.request.command)) {
    kv::Request request = command.request;
    while (issued < series.count) request.keys.push_back(keys.at(next_number()));
    run_on_servers(context, command, request);
    return;
  }
  RunawayGuard guard(static_cast<double>(series.count));
  keep_in_flight(context, command.depth, [&](Context& lane) {
    if (issued == series.count) return false;
    guard.step(lane.now());
    const std::uint64_t number = next_number();
    kv::Request request = command.request;
    if (request.command == kv::Command::get_key_range) {
      request.range.first = keys.at(number);
    } else {
      request.key = keys.at(number);
    }
    call(lane, command,
         command.server.value_or(static_cast<std::uint32_t>(number % service_.servers())), request);
    return true;
  });
}

void KeyClient::run_on_servers(Context& context, const KeyCommand& command,
                               const kv::Request& request) {
  const std::uint32_t servers = command.server ? 1 : service_.servers();
  for_each_in_flight(
      context, servers, most_servers_at_once, [&](Context& lane, std::uint64_t turn) {
        const std::uint32_t server = command.server.value_or(static_cast<std::uint32_t>(turn));
        if (command.cuts_power) {
          cut_power(lane, server);
        } else {
          call(lane, command, server, request);
        }
      });
}

void KeyClient::call(Context& context, const KeyCommand& command, std::uint32_t server,
                     const kv::Request& request) {
  const kv::Connection connection = connection_to(context, server, command.identity);
  const kv::Reply reply = kv::reported_call(context, service_, connection, request);
  if (command.expectation) {
    const std::optional<std::string> fault = command.expectation->fault_in(reply);
    if (!fault) return;
    std::string which = command.server ? "" : fmt::format("on drive {}, ", server);
    if (command.series && !kv::is_p2p(request.command))
      which += "for the key " + kv::printable(request.range.first.value_or(request.key)) + ", ";
    throw SimulationError("a reply was not as the script expects\n" +
                          diagnostic(command.location, "error", which + *fault));
  }
  if (reply.status == kv::Status::success || reply.status == kv::Status::not_found) return;
  if (!warned_of_.insert(&command).second) return;
  warn(command.location, fmt::format("the answer was {}{}{}", kv::name_of(reply.status),
                                     reply.cause.empty() ? "" : ": ", reply.cause));
}

void KeyClient::cut_power(Context& context, std::uint32_t server) {
  // Other branches connect again once it is back.
  const Gate::Pass turn(connecting_[server], context, "a connection to be made");
  const auto broken = std::exchange(connections_[server], {});
  service_.cut_power(context, server);
  for (const auto& [identity, connection] : broken) service_.disconnect(connection);
}

kv::Connection KeyClient::connection_to(Context& context, std::uint32_t server,
                                        kv::Identity identity) {
  std::map<kv::Identity, kv::Connection>& open = connections_[server];
  if (open.count(identity) > 0) return open[identity];
  const Gate::Pass turn(connecting_[server], context, "a server to take connections");
  if (open.count(identity) > 0) return open[identity];
  const kv::Connection connection = service_.connect(context, server, identity);
  if (connection.status == kv::Status::success) open[identity] = connection;
  return connection;
}

}  // namespace nearside::script
