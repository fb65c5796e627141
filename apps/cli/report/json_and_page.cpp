#include "apps/cli/report/json_and_page.hpp"

#include "platform/core/error.hpp"
#include "platform/core/output_file.hpp"

namespace nearside::report {
namespace {

std::vector<std::string> with_json(std::vector<std::string> files, const Arguments& given) {
  if (const std::optional<std::string> json = given.text("json")) files.push_back(*json);
  return files;
}

}  // namespace

JsonAndPage::JsonAndPage(const Arguments& given, const std::vector<std::string>& inputs)
    : page_(given.text("report"), with_json(inputs, given)),
      prints_text_(!page_.takes_standard_output()) {
  const std::optional<std::string> path = given.text("json");
  if (!path) return;
  const bool is_printed = OutputFile::is_standard_output(*path);
  for (const std::string& input : inputs) {
    if (!is_printed && OutputFile::is_same(*path, input))
      throw InputError(Location::named(*path),
                       "this command reads that file, so it cannot be an output");
  }
  prints_text_ = prints_text_ && !is_printed;
  json_.emplace(*path);
}

void JsonAndPage::deliver(const std::string& json, std::string (*make_page)(const Json&),
                          const std::string& text) {
  const std::string page = page_.is_wanted() ? make_page(Json::parse(json)) : "";
  if (json_) {
    json_->write(json);
    json_->close();
  }
  page_.prepare(page);
  {
    const DeferredSignals deferred;
    if (json_) json_->commit();
    page_.commit();
  }
  if (prints_text_) print(text);
  page_.announce();
}

}  // namespace nearside::report
