#include "models/builder/system_config.hpp"
#include "platform/core/parameters.hpp"
#include "platform/core/presets.hpp"
#include "tests/support/support.hpp"

namespace nearside::test {
namespace {

Config load(const std::string& name) {
  Config config;
  config.load(name);
  return config;
}

}  // namespace

TEST_CASE("config: later layers win, and each value keeps its source") {
  Scratch scratch;
  scratch.write("parts/flash.toml", "extends = 'nand-mlc'\n[ssd]\ndies = 2\nplanes = 4\n");
  Config config = load(scratch.write("parts/top.toml", R"(extends = ["spu", "flash.toml"]
ssd.planes = { value = 1, source = "fitted", note = "why" }
)"));
  config.set("ssd.channels = 8");
  const auto shown = [&config](const char* key) {
    return config.find(key)->text + " " + to_text(config.find(key)->source);
  };
  CHECK(shown("host.clock") == "2GHz paper");
  CHECK(shown("ssd.read_time") == "50us datasheet");
  CHECK(shown("ssd.dies") == "2 user");
  CHECK(shown("ssd.planes") == "1 fitted");
  CHECK(shown("ssd.channels") == "8 user");
  CHECK(config.find("ssd.planes")->note == "why");
}

TEST_CASE("config: a copy of any preset, given by its path, is the same as its name") {
  Scratch scratch;
  scratch.write("k.spu",
                "pipeline 64KiB from flash to host\nkernel_perform loops 1 passes 1%\nend");
  for (const Preset& preset : presets()) {
    const std::string name(preset.name);
    scratch.write("mine.toml",
                  read_file(source_folder() / "configs" / preset.folder / (name + ".toml")));
    // One scenario has no system of its own, and the other's has most to leak into a copy.
    for (const std::string scenario : {"run", "spu"}) {
      const auto run_with = [&](const std::string& config) {
        return scratch.nearside({scenario, "--config", config, "--script", "k.spu", "--json", "-"});
      };
      const Outcome named = run_with(name);
      const Outcome copied = run_with("mine.toml");
      INFO(scenario << " " << name << "\n" << copied.err);
      REQUIRE(copied.status == named.status);
      if (preset.is_system()) REQUIRE(named.status == 0);
      if (named.status != 0) continue;
      Json result = Json::parse(copied.out);
      result["preset"] = name;
      CHECK(Json::diff(Json::parse(named.out), result) == Json::array());
    }
  }
}

TEST_CASE("config: what is changed in a copy of a preset is the user's own") {
  Scratch scratch;
  const auto change = [&scratch](const std::string& preset, const std::string& edit) {
    scratch.shell(fmt::format("sed '{}' '{}/configs/systems/{}.toml' > mine.toml", edit,
                              source_folder().string(), preset));
  };
  const Arguments small{"workload.points=999"};
  change("midas", R"(/^\[drive\]/,/^count/s/^count.*/count = 3/; s/^description.*//; s/$/\r/)");
  CHECK(joules_of(scratch.workload("knn", small, {"--config", "mine.toml"})) ==
        joules_of(scratch.workload("knn", {small[0], "drive.count=3"}, {"--config", "midas"})));
  change("host-ssd", R"($a cores = {value = 7, source = "datasheet"})");
  CHECK_THAT(scratch.refusal({"run", "--config", "mine.toml", "--workload", "knn"}),
             Contains("'coproc.cores' is not used, because the SSD has no coprocessors"));
}

TEST_CASE("config: --set takes TOML values with or without quotes") {
  const auto text_of = [](const std::string& value) {
    Config config;
    config.set("key=" + value);
    return config.find("key")->text;
  };
  CHECK(text_of("25us") == "25us");
  CHECK(text_of("\"25us\"") == "25us");
  CHECK(text_of("1_000") == "1000");
  CHECK(text_of("a=b#1.mtx") == "a=b#1.mtx");
  CHECK(text_of("[1,2]") == "[ 1, 2 ]");
  CHECK_THROWS_WITH(Config().set("ssd.channels"), Contains("KEY=VALUE"));
}

TEST_CASE("config: a bad file is refused with its line") {
  Scratch scratch;
  const auto load_text = [&scratch](const char* text) {
    return load(scratch.write("a.toml", text));
  };
  CHECK_THROWS_WITH(load_text("[ssd]\nread_time = 25us"),
                    Contains("a.toml:2:") && Contains("\"25us\""));
  CHECK_THROWS_WITH(load_text("\nextends = 'sup'"), Contains("a.toml:2:11") && Contains("'spu'?"));
  CHECK_THROWS_WITH(load_text("extends = 3"), Contains("takes a name"));
  CHECK_THROWS_WITH(load_text("ssd.dies = {value = 1, source = 'guess'}"), Contains("a source is"));
  CHECK_THROWS_WITH(load_text("ssd.dies = {value = 1, sorce = 'paper'}"), Contains("'sorce'"));
  scratch.write("b.toml", "extends = 'a.toml'");
  CHECK_THROWS_WITH(load_text("extends = 'b.toml'"), Contains("b.toml:1:") && Contains("circle"));
}

TEST_CASE("config: every bad value is reported at once") {
  CHECK_THROWS_WITH(
      load_system("spu", {"ssd.dies=2.5", "host.cores=0", "coproc.enabled=perhaps", "channels=1"}),
      Contains("not a whole number") && Contains("from 1 to 4096") && Contains("true or false") &&
          Contains("ssd.channels"));
}

TEST_CASE("presets: every value names its source and says why") {
  REQUIRE(!presets().empty());
  for (const Preset& preset : presets()) {
    const Config config = load(std::string(preset.name));
    CHECK(!config.description().empty());
    for (const auto& entry : config.settings()) {
      INFO(entry.first);
      CHECK(entry.second.source != Source::user);
      CHECK(!entry.second.note.empty());
    }
  }
}

TEST_CASE("presets: spu is Table 3.1") {
  const SystemSpec spec = load_system("spu");
  const auto row = [](const ProcessorSpec& processor) {
    return fmt::format("{} x {}, {} / {}", processor.cores,
                       with_prefix(processor.clock.value(), "Hz"),
                       with_prefix(processor.dynamic_power.value(), "W"),
                       with_prefix(processor.idle_core_power().value(), "W"));
  };
  CHECK(row(spec.host.processor) == "4 x 2 GHz, 5.04 W / 340 mW");
  CHECK(row(spec.controller.processor) == "4 x 1 GHz, 156 mW / 1.3 mW");
  CHECK(row(spec.coproc.processor) == "1 x 400 MHz, 3.12 uW / 67 nW");
  CHECK(spec.host.dram.dynamic_power.value() == 0.44);
  CHECK(spec.host.dram.static_power.value() == 0.09);
  CHECK(spec.pcie.bandwidth.value() == 24e9 / 8);
  CHECK(1 / spec.ssd.bus_bandwidth.value() == near(2.5e-9));
  CHECK(spec.ssd.geometry.total_dies() == 32 * 4);
  CHECK(spec.ssd.geometry.page_size == Bytes(4096));
}

}  // namespace nearside::test
