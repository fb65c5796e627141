#include "tests/support/browser.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "platform/text/text.hpp"

namespace nearside::test {

bool Browser::is_installed() {
  if (Scratch().shell("command -v chromium").status == 0) return true;
  WARN("SKIPPED: Chromium is not installed");
  return false;
}

Browser::Browser() {
  std::array<int, 2> down{};
  std::array<int, 2> up{};
  REQUIRE(::pipe2(down.data(), O_CLOEXEC) == 0);
  REQUIRE(::pipe2(up.data(), O_CLOEXEC) == 0);
  // Its sandbox needs rights that containers lack, and it opens nothing but the tests' own pages.
  // No name resolves, so that its own services stay off the network too.
  const std::string command =
      "HOME=$0 TMPDIR=$0 exec chromium --headless --no-sandbox --disable-gpu "
      "--disable-dev-shm-usage --disable-back-forward-cache "
      "--no-first-run --disable-background-networking --disable-component-update --disable-sync "
      "'--host-resolver-rules=MAP * ~NOTFOUND' --remote-debugging-pipe about:blank &>\"$0/log\"";
  const std::string home = home_.path("");
  process_ = ::fork();
  if (process_ == 0) {
    // It reads descriptor 3 and writes 4, either of which may be one of the pipes' own.
    const int in = ::fcntl(down[0], F_DUPFD_CLOEXEC, 10);
    const int out = ::fcntl(up[1], F_DUPFD_CLOEXEC, 10);
    ::dup2(in, 3);
    ::dup2(out, 4);
    ::setpgid(0, 0);
    ::execlp("bash", "bash", "-c", command.c_str(), home.c_str(), nullptr);
    ::_exit(127);
  }
  ::close(down[0]);
  ::close(up[1]);
  commands_ = down[1];
  replies_ = up[0];
  const Json target = call("Target.createTarget", {{"url", "about:blank"}}).at("targetId");
  tab_ = call("Target.attachToTarget", {{"targetId", target}, {"flatten", true}}).at("sessionId");
  for (const std::string domain : {"Page", "Runtime", "Log", "Network"}) call(domain + ".enable");
}

Browser::~Browser() {
  if (process_ > 0) {
    ::kill(-process_, SIGKILL);
    ::waitpid(process_, nullptr, 0);
  }
  ::close(commands_);
  ::close(replies_);
}

void Browser::open(const std::string& file, int width) {
  call("Emulation.setDeviceMetricsOverride",
       {{"width", width}, {"height", 900}, {"deviceScaleFactor", 1}, {"mobile", false}});
  address_ = "file://" + file;
  has_loaded_ = false;
  REQUIRE_FALSE(call("Page.navigate", {{"url", address_}}).contains("errorText"));
  wait_until_loaded();
}

void Browser::go_back(const std::string& file) {
  const Json history = call("Page.getNavigationHistory");
  const Json& entry = history.at("entries").at(history.at("currentIndex").get<std::size_t>() - 1);
  address_ = "file://" + file;
  REQUIRE(entry.at("url") == address_);
  has_loaded_ = false;
  call("Page.navigateToHistoryEntry", {{"entryId", entry.at("id")}});
  while (!has_loaded_) next_message();
  wait_until_loaded();
}

std::size_t Browser::print_on_a4() {
  const Json inches{{"paperWidth", 8.27}, {"paperHeight", 11.69}};
  return call("Page.printToPDF", inches).at("data").get<std::string>().size();
}

void Browser::use_print_styles() {
  call("Emulation.setEmulatedMedia", {{"media", "print"}});
}

void Browser::wait_until_loaded() {
  // The event may also be a late one of the page before.
  while (evaluate("location.protocol + document.readyState") != "file:complete") {
    while (!has_loaded_) next_message();
    has_loaded_ = false;
  }
}

Json Browser::evaluate(const std::string& expression) {
  const Json reply =
      call("Runtime.evaluate",
           {{"expression", expression}, {"returnByValue", true}, {"awaitPromise", true}});
  INFO(expression << "\n" << reply.dump().substr(0, 2000));
  REQUIRE_FALSE(reply.contains("exceptionDetails"));
  return reply.at("result").value("value", Json());
}

Json Browser::call(const std::string& method, Json parameters) {
  Json request{{"id", ++calls_}, {"method", method}, {"params", std::move(parameters)}};
  if (!tab_.empty()) request["sessionId"] = tab_;
  const std::string text = request.dump() + '\0';
  REQUIRE(::write(commands_, text.data(), text.size()) == static_cast<ssize_t>(text.size()));
  Json reply;
  while (!reply.contains("id")) reply = next_message();
  if (!reply.contains("result")) FAIL(method << ": " << reply);
  return reply.at("result");
}

Json Browser::next_message() {
  while (received_.find('\0') == std::string::npos) {
    std::array<char, 1U << 16U> block{};
    const ssize_t length = ::read(replies_, block.data(), block.size());
    if (length <= 0) FAIL("Chromium ended: " << home_.read("log"));
    received_.append(block.data(), static_cast<std::size_t>(length));
  }
  const std::size_t end = received_.find('\0');
  Json message = Json::parse(received_.substr(0, end));
  received_.erase(0, end + 1);
  const std::string event = message.value("method", "");
  if (event == "Page.loadEventFired") has_loaded_ = true;
  if (event == "Runtime.exceptionThrown" || event == "Runtime.consoleAPICalled" ||
      event == "Log.entryAdded")
    complaints_.push_back(message.dump());
  if (event == "Network.requestWillBeSent") {
    const std::string address = message.at("params").at("request").at("url");
    if (address != address_ && !starts_with(address, "data:")) complaints_.push_back(address);
  }
  return message;
}

}  // namespace nearside::test
