#include "models/volume/raid0.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "models/volume/block_protocol.hpp"
#include "platform/core/error.hpp"

namespace nearside {
namespace {

StripeMap usable(StripeMap map, const char* name) {
  if (map.members > 0 && map.chunk > Bytes()) return map;
  throw InputError(Location::named(name), "an array needs a member, and a chunk of a byte or more");
}

}  // namespace

Raid0::Raid0(const sc_core::sc_module_name& name, Simulation& simulation, StripeMap map,
             Bytes member_capacity)
    : sc_module(name),
      host_port(simulation, "host_port", [this](Request& request) { accept(request); }),
      map_(usable(map, this->name())),
      capacity_(map_.capacity(member_capacity)) {
  host_port.on_debug = [this](const Payload& payload) { return debug(payload); };
  // Requests in order keep to one member for a whole chunk, and a sample must share them out
  // evenly.
  constexpr std::uint64_t rounds = 8;
  simulation.on_ledger([this](Ledger& ledger) {
    ledger.holds(passed_.value(), map_.chunk.value() * map_.members * rounds);
  });
  for (std::uint32_t member = 0; member < map.members; ++member) {
    member_ports_.emplace_back(simulation, ("member_port" + std::to_string(member)).c_str());
  }
}

InitiatorSocket& Raid0::member_socket(std::uint32_t member) {
  if (member < map_.members) return member_ports_[member].socket;
  throw InputError(
      Location::named(name()),
      fmt::format("there is no member {}: the array has {}, counted from 0", member, map_.members));
}

void Raid0::accept(Request& request) {
  const Payload& payload = request.payload();
  const BlockRequest block = block_request_in(payload);
  const tlm::tlm_response_status status = judge_block_request(payload, block, capacity_, true);
  if (status != tlm::TLM_OK_RESPONSE) {
    request.refuse(status);
    return;
  }
  if (block.only_drive && *block.only_drive >= map_.members) {
    request.refuse(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    return;
  }
  if (has_zones_ && block.access == Access::write && !block.only_drive &&
      block.size > map_.rest_of_chunk(block.address)) {
    const auto* fields = find_extension<BlockFields>(payload);
    const bool hears_status = fields != nullptr && fields->result != nullptr;
    if (hears_status) fields->result->status = BlockStatus::zone_boundary_error;
    request.refuse(hears_status ? tlm::TLM_OK_RESPONSE : tlm::TLM_GENERIC_ERROR_RESPONSE);
    return;
  }

  Whole& whole = wholes_.start({&request, 0});
  if (block.only_drive) {
    send_part(whole, *block.only_drive, block.address, block.size);
  } else if (block.access == Access::flush) {
    for (std::uint32_t member = 0; member < map_.members; ++member) {
      send_part(whole, member, 0, {});
    }
  } else if (manages_zone(block.access) || block.options.appends) {
    const std::uint32_t member = map_.member_at(block.address);
    send_part(whole, member, map_.address_in(member, block.address), block.size);
  } else if (block.access == Access::trim) {
    for (std::uint32_t member = 0; member < map_.members; ++member) {
      const std::uint64_t begin = map_.address_in(member, block.address);
      const std::uint64_t end = map_.address_in(member, block.address + block.size.value());
      if (end > begin) send_part(whole, member, begin, Bytes(end - begin));
    }
  } else {
    send_chunks(whole);
  }
}

unsigned Raid0::debug(const Payload& payload) {
  const unsigned length = debug_length(payload, capacity_);
  unsigned done = 0;
  while (done < length) {
    const std::uint64_t address = payload.get_address() + done;
    const Bytes size = std::min(Bytes(length - done), map_.rest_of_chunk(address));
    const std::uint32_t member = map_.member_at(address);
    Payload& part = payloads_.take(payload.get_command(), map_.address_in(member, address), size);
    part.set_data_ptr(payload.get_data_ptr() + done);
    const unsigned moved = member_ports_[member].debug(part);
    part.release();
    done += moved;
    if (Bytes(moved) < size) break;
  }
  return done;
}

void Raid0::send_chunks(Whole& whole) {
  const Payload& payload = whole.request->payload();
  passed_ += size_of(payload);
  for (Bytes sent; sent < size_of(payload);) {
    const std::uint64_t address = payload.get_address() + sent.value();
    const Bytes size = std::min(size_of(payload) - sent, map_.rest_of_chunk(address));
    const std::uint32_t member = map_.member_at(address);
    send_part(whole, member, map_.address_in(member, address), size, sent);
    sent += size;
  }
}

void Raid0::send_part(Whole& whole, std::uint32_t member, std::uint64_t address, Bytes size,
                      Bytes offset) {
  const Payload& original = whole.request->payload();
  auto& payload = payloads_.take(original.get_command(), address, size);
  if (unsigned char* data = original.get_data_ptr()) payload.set_data_ptr(data + offset.value());
  const auto* given = find_extension<BlockFields>(original);
  BlockFields& fields = payload.fields;
  fields = given == nullptr ? BlockFields() : *given;
  // A lease holds one buffer of a node in a drive, and cannot be shared among members.
  if (size != size_of(original) || fields.requester.placement == Placement::host)
    fields.lease = nullptr;
  if (fields.host_address) *fields.host_address += offset.value();
  fields.only_drive.reset();  // A member may be an array itself.
  ++whole.parts_left;
  Part& part = parts_.start({this, &whole, &payload});
  member_ports_[member].send(payload, then<&Part::finish>(&part));
}

void Raid0::Part::finish() {
  if (!payload->is_response_ok()) {
    whole->request->payload().set_response_status(payload->get_response_status());
  }
  payload->release();
  array->parts_.give_back(*this);
  if (--whole->parts_left == 0) {
    array->wholes_.finish(*whole, then<&Request::complete>(whole->request));
  }
}

}  // namespace nearside
