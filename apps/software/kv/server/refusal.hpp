#pragma once

#include <string>
#include <utility>

#include "platform/api/key_value.hpp"

namespace nearside::kv {

inline Reply refusal(Status status, std::string cause) {
  Reply reply;
  reply.status = status;
  reply.cause = std::move(cause);
  return reply;
}

inline Reply power_lost() {
  return refusal(Status::connection_terminated, "the server lost power");
}

}  // namespace nearside::kv
