#include "platform/sim/perfetto_writer.hpp"

#include <cstring>

namespace nearside {
namespace {

/// The numbers of the fields in Perfetto's protos/perfetto/trace, by message.
enum class Field : std::uint8_t {
  trace_packet = 1,

  packet_timestamp = 8,
  packet_sequence = 10,
  packet_event = 11,
  packet_descriptor = 60,

  descriptor_uuid = 1,
  descriptor_name = 2,
  descriptor_parent = 5,
  descriptor_counter = 8,
  descriptor_child_ordering = 11,
  descriptor_rank = 12,

  counter_unit_name = 6,

  event_type = 9,
  event_track = 11,
  event_name = 23,
  event_double_value = 44,
};

enum class Encoding : std::uint8_t { varint = 0, fixed64 = 1, with_length = 2 };

constexpr std::uint64_t ordered_by_rank = 3;
constexpr std::uint64_t picoseconds_in_a_tick = 1000;

using Buffer = fmt::memory_buffer;

std::string_view text_of(const Buffer& buffer) {
  return {buffer.data(), buffer.size()};
}

[[gnu::always_inline]] inline void put_varint(Buffer& out, std::uint64_t number) {
  constexpr std::size_t longest = 10;
  out.reserve(out.size() + longest);
  char* end = out.end();
  for (; number >= 0x80; number >>= 7U) *end++ = static_cast<char>(number | 0x80U);
  *end++ = static_cast<char>(number);
  out.resize(static_cast<std::size_t>(end - out.begin()));
}

void put_tag(Buffer& out, Field field, Encoding encoding) {
  put_varint(out, (static_cast<std::uint64_t>(field) << 3U) | static_cast<std::uint64_t>(encoding));
}

void put_number(Buffer& out, Field field, std::uint64_t number) {
  put_tag(out, field, Encoding::varint);
  put_varint(out, number);
}

/// Text or a message. Its length comes first, so nothing in it needs escaping.
void put_bytes(Buffer& out, Field field, std::string_view bytes) {
  put_tag(out, field, Encoding::with_length);
  put_varint(out, bytes.size());
  out.append(bytes);
}

void put_double(Buffer& out, Field field, double value) {
  put_tag(out, field, Encoding::fixed64);
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  for (std::size_t byte = 0; byte < sizeof bits; ++byte, bits >>= 8U)
    out.push_back(static_cast<char>(bits));
}

}  // namespace

PerfettoWriter::Track PerfettoWriter::add_track(Position position, std::string_view name) {
  const Track track = start_descriptor(position, name);
  put_number(message_, Field::descriptor_child_ordering, ordered_by_rank);
  write_descriptor();
  return track;
}

PerfettoWriter::Track PerfettoWriter::add_counter(Position position, std::string_view name,
                                                  std::string_view unit) {
  const Track track = start_descriptor(position, name);
  Buffer counter;
  if (!unit.empty()) put_bytes(counter, Field::counter_unit_name, unit);
  put_bytes(message_, Field::descriptor_counter, text_of(counter));
  write_descriptor();
  return track;
}

void PerfettoWriter::begin_slice(Track track, Instant time, std::string_view name) {
  start_event(track, EventType::slice_begin);
  put_bytes(message_, Field::event_name, name);
  write_event(time);
}

void PerfettoWriter::end_slice(Track track, Instant time) {
  start_event(track, EventType::slice_end);
  write_event(time);
}

void PerfettoWriter::set_counter(Track track, Instant time, double value) {
  start_event(track, EventType::counter);
  put_double(message_, Field::event_double_value, value);
  write_event(time);
}

PerfettoWriter::Track PerfettoWriter::start_descriptor(Position position, std::string_view name) {
  message_.clear();
  put_number(message_, Field::descriptor_uuid, ++tracks_);
  put_bytes(message_, Field::descriptor_name, name);
  if (position.parent != Track::none) {
    put_number(message_, Field::descriptor_parent, static_cast<std::uint64_t>(position.parent));
    put_number(message_, Field::descriptor_rank, position.rank);
  }
  return static_cast<Track>(tracks_);
}

void PerfettoWriter::write_descriptor() {
  packet_.clear();
  put_bytes(packet_, Field::packet_descriptor, text_of(message_));
  write_packet();
}

void PerfettoWriter::start_event(Track track, EventType type) {
  message_.clear();
  put_number(message_, Field::event_type, static_cast<std::uint64_t>(type));
  put_number(message_, Field::event_track, static_cast<std::uint64_t>(track));
}

void PerfettoWriter::write_event(Instant time) {
  packet_.clear();
  put_number(packet_, Field::packet_timestamp, time.value() / picoseconds_in_a_tick);
  put_bytes(packet_, Field::packet_event, text_of(message_));
  write_packet();
}

void PerfettoWriter::write_packet() {
  put_number(packet_, Field::packet_sequence, 1);
  record_.clear();
  put_bytes(record_, Field::trace_packet, text_of(packet_));
  file_.write(text_of(record_));
  written_ += Bytes(record_.size());
}

}  // namespace nearside
