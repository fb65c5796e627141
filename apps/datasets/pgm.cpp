#include "apps/datasets/pgm.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "apps/datasets/raw_files.hpp"
#include "platform/text/numbers.hpp"
#include "platform/text/sheet.hpp"
#include "platform/text/text.hpp"
#include "platform/text/text_reader.hpp"

namespace nearside {
namespace {

constexpr std::uint64_t longest_side = 65535;
constexpr std::uint64_t most_pixels = std::uint64_t{1} << 28U;
constexpr std::uint64_t largest_grey = 65535;
constexpr std::uint64_t most_pixels_in_a_file = std::uint64_t{1} << 30U;
constexpr std::size_t longest_header = std::size_t{1} << 16U;
constexpr std::string_view white_space = " \t\r\n\f\v";

struct PgmHeader {
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  std::uint64_t white = 0;
};

/// `next` gives the next number, and takes what it is for its errors. Throws ValueError.
template <class Next>
PgmHeader read_header(Next next) {
  const PgmHeader header{next("the width"), next("the height"), next("the greatest grey")};
  if (header.width == 0 || header.height == 0) throw ValueError("the image has no pixels");
  if (std::max(header.width, header.height) > longest_side ||
      header.width * header.height > most_pixels) {
    throw ValueError(fmt::format("the image is {} x {}; the limits are {} a side and {} pixels",
                                 header.width, header.height, longest_side, most_pixels));
  }
  if (header.white == 0 || header.white > largest_grey)
    throw ValueError(fmt::format("the greatest grey is {}, not 1 to 65535", header.white));
  return header;
}

template <class Next>
GreyImage read_pixels(const PgmHeader& header, Next next) {
  GreyImage image{
      static_cast<std::uint32_t>(header.width), static_cast<std::uint32_t>(header.height), {}};
  for (std::uint64_t i = 0; i < header.width * header.height; ++i) {
    const std::uint64_t grey = next();
    if (grey > header.white) {
      throw ValueError(
          fmt::format("the pixel in row {}, column {} is {}, but the greatest grey is {}",
                      (i / header.width) + 1, (i % header.width) + 1, grey, header.white));
    }
    image.pixels += static_cast<char>(((grey * 255) + (header.white / 2)) / header.white);
  }
  return image;
}

std::string what_it_is_instead(std::string_view start) {
  const bool is_netpbm = start.size() >= 2 && start[0] == 'P' && start[1] >= '1' && start[1] <= '7';
  return std::string(is_netpbm ? "it is a Netpbm image, but not a grey one"
                               : "it is not a PGM image, which begins with P5 or P2") +
         "; ImageMagick converts others: convert FILE FILE.pgm";
}

void skip_space_and_comments(std::string_view& rest) {
  while (true) {
    rest.remove_prefix(std::min(rest.find_first_not_of(white_space), rest.size()));
    if (!starts_with(rest, "#")) return;
    rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
  }
}

/// Says whether anything follows.
bool skip_to_next_image(InputFile& file) {
  const std::string_view gap = file.ahead(longest_header);
  std::string_view rest = gap;
  skip_space_and_comments(rest);
  file.skip(gap.size() - rest.size());
  return file.has_more_than(0);
}

GreyImage take_binary_image(InputFile& file) {
  const std::string_view start = file.ahead(longest_header);
  std::string_view rest = start;
  if (!starts_with(rest, "P5")) throw ValueError("what follows is not another P5 image");
  rest.remove_prefix(2);
  const PgmHeader header = read_header([&rest](const char* what) {
    skip_space_and_comments(rest);
    const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
    const std::optional<std::uint64_t> number = parse_count(digits);
    if (!number)
      throw ValueError(fmt::format("expected {}, not {}", what, in_quotes(rest.substr(0, 8))));
    rest.remove_prefix(digits.size());
    return *number;
  });
  if (starts_with(rest, "#")) rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
  const std::uint64_t depth = header.white > 255 ? 2 : 1;
  const std::uint64_t size = header.width * header.height * depth;
  file.skip(start.size() - rest.size());
  rest = file.ahead(size + 2);
  // One character ends the header, but Windows writes two. The length tells which this is.
  const bool has_two = starts_with(rest, "\r\n") && rest.size() >= size + 2;
  rest.remove_prefix(std::min<std::size_t>(has_two ? 2 : 1, rest.size()));
  if (rest.size() < size) {
    throw ValueError(fmt::format("it is cut short: {} x {} pixels take {} bytes, but {} follow",
                                 header.width, header.height, size, rest.size()));
  }
  file.skip(size + (has_two ? 2 : 1));
  return read_pixels(header, [&rest, depth] {
    std::uint64_t grey = 0;
    for (const char byte : rest.substr(0, depth))
      grey = (grey << 8U) | static_cast<unsigned char>(byte);
    rest.remove_prefix(depth);
    return grey;
  });
}

/// The words of a plain PGM file, without its comments.
class PgmWords {
 public:
  explicit PgmWords(TextReader& reader) : reader_(reader) {}

  bool has_more() {
    while (next_ == words_.size()) {
      if (!reader_.next()) return false;
      const std::string_view line = reader_.plain_line();
      const std::string_view numbers = line.substr(0, line.find('#'));
      split_words(numbers, separator_of(numbers), words_);
      next_ = 0;
    }
    return true;
  }
  std::string_view take(const char* what) {
    if (!has_more())
      throw InputError(Location::named(reader_.name()),
                       fmt::format("it is cut short: {} is missing", what));
    return words_[next_++];
  }
  std::uint64_t number(const char* what) { return reader_.count(take(what), what); }
  [[nodiscard]] Location last() const { return reader_.location(words_[next_ - 1]); }

 private:
  TextReader& reader_;
  std::vector<std::string_view> words_;
  std::size_t next_ = 0;
};

std::vector<GreyImage> read_plain_pgm(TextReader reader) {
  reader.expect_rows();
  PgmWords words(reader);
  std::vector<GreyImage> images;
  try {
    do {
      if (const std::string_view mark = words.take("the P2 or P5"); to_lower(mark) != "p2") {
        if (images.empty())
          throw InputError(Location::named(reader.name()), what_it_is_instead(mark));
        throw ValueError("there are more numbers than the image has pixels");
      }
      const PgmHeader header =
          read_header([&words](const char* what) { return words.number(what); });
      images.push_back(read_pixels(header, [&words] { return words.number("a pixel"); }));
    } while (words.has_more());
  } catch (const ValueError& error) {
    throw InputError(words.last(), error.what());
  }
  return images;
}

std::vector<GreyImage> read_binary_pgm(InputFile file) {
  std::vector<GreyImage> images;
  try {
    std::uint64_t pixels = 0;
    for (bool has_more = file.has_more_than(0); has_more; has_more = skip_to_next_image(file)) {
      pixels += images.emplace_back(take_binary_image(file)).pixels.size();
      if (pixels > most_pixels_in_a_file) throw ValueError("a file may have at most 2^30 pixels");
    }
  } catch (const ValueError& error) {
    throw InputError(
        Location::named(file.name()),
        (images.empty() ? "" : fmt::format("after image {}: ", images.size())) + error.what());
  }
  return images;
}

}  // namespace

std::vector<GreyImage> parse_binary_pgm(const std::string& name, std::string_view bytes) {
  return read_binary_pgm({name, std::string(bytes)});
}

std::vector<GreyImage> read_pgm(const std::string& path) {
  InputFile file(path);
  const std::string_view bytes = file.ahead(4096);
  if (starts_with(bytes, "P5")) return read_binary_pgm(std::move(file));
  // Text may begin with a byte-order mark, or with a zero in UTF-16.
  std::string start(bytes);
  start.erase(std::remove(start.begin(), start.end(), '\0'), start.end());
  if (to_lower(start).find("p2") == std::string::npos)
    throw InputError(Location::named(path),
                     bytes.empty() ? "the file is empty" : what_it_is_instead(bytes));
  return read_plain_pgm(TextReader(std::move(file)));
}

std::vector<std::string> pgm_files_in(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_directory(path, error)) return {path};
  std::vector<std::string> paths;
  for (const std::string& each : files_below(path)) {
    std::filesystem::path name = to_lower(last_part_of(each));
    if (name.extension() == ".gz") name = name.stem();
    // macOS leaves a hidden ._NAME beside each file.
    if (name.extension() == ".pgm" && !starts_with(name.string(), ".")) paths.push_back(each);
  }
  if (paths.empty()) throw InputError(Location::named(path), "the folder has no .pgm files");
  return paths;
}

std::string to_pgm(const GreyImage& image) {
  return fmt::format("P5\n{} {}\n255\n", image.width, image.height) + image.pixels;
}

}  // namespace nearside
