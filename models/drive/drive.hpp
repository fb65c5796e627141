#pragma once

#include <memory>

#include "models/drive/block_server.hpp"
#include "models/drive/drive_set_spec.hpp"
#include "models/link/device.hpp"

namespace nearside {

/// How a drive on a network serves the others.
struct NetworkService {
  Router* router = nullptr;
  Bytes command_size;
};

/// A drive, however it is attached. On a network, a BlockServer takes the place of its link.
class Drive : public Device {
 public:
  /// Takes block requests.
  virtual TargetSocket& host_socket() = 0;
  /// Reads and writes the host's memory.
  InitiatorSocket& dma_socket() { return dma_port().public_socket(); }
};

}  // namespace nearside
