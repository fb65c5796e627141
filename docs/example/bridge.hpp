#pragma once

// A type of part in the data path: a bridge before each drive of a set, which encrypts what is
// written and decrypts what is read.

#include <nearside/component.hpp>
#include <nearside/scenario.hpp>

#include <list>
#include <string>
#include <vector>

namespace example {

class Bridge : public sc_core::sc_module {
 public:
  Bridge(const sc_core::sc_module_name& name, nearside::Simulation& simulation,
         nearside::Bandwidth bandwidth, nearside::Power power)
      : sc_module(name),
        from_host(simulation, "from_host", [this](nearside::Request& request) { accept(request); }),
        to_drive(simulation, "to_drive"),
        timer_(bandwidth),
        cipher_(simulation,
                nearside::Component::with_one_activity(
                    this->name(), "ciphers", 1, {}, {"cipher", power, "power"}, "", "bandwidth")) {}

  nearside::TargetPort from_host;
  nearside::InitiatorPort to_drive;

 private:
  /// A read or a write, which goes on with data of its own.
  struct Job {
    Bridge* bridge = nullptr;
    std::list<Job>::iterator place;
    nearside::Request* request = nullptr;
    nearside::Payload onward;
    std::vector<unsigned char> ciphertext;

    /// It stands in for a real cipher.
    static void scramble(const unsigned char* from, unsigned char* to, std::size_t size) {
      for (std::size_t i = 0; i < size; ++i) to[i] = from[i] ^ 0x5aU;
    }

    void encrypt() {
      scramble(request->payload().get_data_ptr(), ciphertext.data(), ciphertext.size());
      use_cipher(nearside::then<&Job::write>(this));
    }
    void write() { bridge->to_drive.send(onward, nearside::then<&Job::finish>(this)); }

    void read() { bridge->to_drive.send(onward, nearside::then<&Job::decrypt>(this)); }
    void decrypt() {
      scramble(ciphertext.data(), request->payload().get_data_ptr(), ciphertext.size());
      use_cipher(nearside::then<&Job::finish>(this));
    }

    void use_cipher(nearside::Callback done) const {
      const nearside::Bytes size(ciphertext.size());
      bridge->cipher_.use(bridge->timer_.time_for(size), size, done);
    }
    void finish() const {
      request->payload().set_response_status(onward.get_response_status());
      request->complete();
      bridge->jobs_.erase(place);
    }
  };

  void accept(nearside::Request& request) {
    nearside::Payload& payload = request.payload();
    if (!payload.is_read() && !payload.is_write()) {  // A flush or a trim.
      to_drive.send(payload, nearside::then<&nearside::Request::complete>(&request));
      return;
    }
    Job& job = jobs_.emplace_front();
    job.bridge = this;
    job.place = jobs_.begin();
    job.request = &request;
    job.ciphertext.resize(payload.get_data_length());
    job.onward.set_command(payload.get_command());
    job.onward.set_address(payload.get_address());
    job.onward.set_data_ptr(job.ciphertext.data());
    job.onward.set_data_length(payload.get_data_length());
    job.onward.set_streaming_width(payload.get_data_length());
    nearside::extension<nearside::BlockFields>(job.onward) =
        nearside::extension<nearside::BlockFields>(payload);
    if (payload.is_write()) {
      job.encrypt();
    } else {
      job.read();
    }
  }

  nearside::TransferTimer timer_;
  nearside::Resource cipher_;
  std::list<Job> jobs_;
};

/// Each table [bridges.NAME].
struct BridgeSpec final : nearside::PartSpec {
  nearside::Bandwidth bandwidth;
  nearside::Power power;

  void declare(nearside::Parameters& keys) override {
    keys.add("bandwidth", bandwidth, {"1KB/s", "1TB/s"}, "How fast each bridge ciphers")
        .or_default("2GB/s");
    keys.add("power", power, {"0W", "100W"}, "What it draws while it does").or_default("1W");
  }

  [[nodiscard]] std::vector<std::string> parent_types() const override { return {"drives"}; }

  void build(nearside::Builder& builder) const {
    builder.before_each_drive(
        [&](std::uint32_t drive, nearside::TargetSocket& onwards) -> nearside::TargetSocket& {
          auto& bridge = builder.make<Bridge>(("bridge" + std::to_string(drive)).c_str(),
                                              builder.simulation(), bandwidth, power);
          bridge.to_drive.socket.bind(onwards);
          return bridge.from_host.socket;
        });
  }
};

}  // namespace example
