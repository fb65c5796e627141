// Nearside as others get it: installed, packaged, and inside their own project.

#include "platform/text/encoding.hpp"
#include "tests/support/doc_pages.hpp"

namespace nearside::test {
namespace {

std::filesystem::path build_folder() {
  return std::filesystem::path(NEARSIDE_BIN).parent_path();
}

/// What the commands print. They must succeed, and can use $source and $build.
std::string must(Scratch& scratch, const std::string& commands) {
  const Outcome outcome =
      scratch.shell(fmt::format("set -e; source='{}' build='{}'; {}", source_folder().string(),
                                build_folder().string(), commands));
  INFO(commands << "\n" << outcome.out << outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

/// Returns the commands that put it on the PATH.
std::string install_and_move(Scratch& scratch) {
  must(scratch, R"(cmake --install "$build" --prefix "$PWD/first"; mv first 'moved here')");
  return "PATH='" + scratch.path("moved here/bin") + "':$PATH; ";
}

bool can_link_outside() {
  if (under_address_sanitizer) WARN("SKIPPED: other projects do not link the sanitizers");
  return !under_address_sanitizer;
}

/// Runs the programs of docs/example, which the `set_up` puts on the PATH.
void check_example(Scratch& scratch, const std::string& set_up) {
  CHECK_THAT(must(scratch, set_up + "own-platform"),
             Contains(fmt::format("The sum is {},", 4096 * 42)));

  constexpr int size = 1'000'000;
  scratch.write("data.bin", std::string(size, 'a'));
  const Json runs =
      Json::parse(must(scratch, set_up + "nearside checksum --input data.bin --compare "
                                         "--set engine.bandwidth=10MB/s --json -"))
          .at("runs");
  REQUIRE(runs.size() == 3);
  for (const Json& run : runs) CHECK(run.at("answer").at("sum") == size * 'a');
  CHECK(runs[0].at("bottleneck") == "engine");
  CHECK(figure(runs[0], "engine", "busy_s") == near(size / 10e6));
  CHECK(figure(runs[0], "engine", "active_j") == near(0.5 * size / 10e6));
  CHECK(figure(runs[2], "engine", "bytes") == 0);
  CHECK(runs[0].at("config").at("engine").at("power") == "0.5W");

  // A bridge takes what leaves the drive for the host, and none of the drive's own requests.
  const Json bridged =
      Json::parse(
          must(scratch, set_up + "nearside checksum --input data.bin --compare "
                                 "--set bridges.aes.bandwidth=1MB/s --report page.html --json -"))
          .at("runs");
  const double pages = bridged[0].at("requests").at("bytes");
  CHECK(figure(bridged[0], "aes.bridge0", "busy_s") == near(pages / 1e6));
  CHECK(bridged[0].at("rests_on").at(0).at("key") == "bridges.aes.bandwidth");
  CHECK(figure(bridged[2], "aes.bridge0", "bytes") == 0);
  CHECK(bridged[0].at("system").at("links").at(0).at("from") == "aes");
  CHECK_THAT(scratch.read("page.html"), Contains(R"("title":"aes")"));
  CHECK_THAT(must(scratch, set_up + "nearside checksum --help"), Contains("bridges.NAME.power"));
  must(scratch, set_up +
                    "nearside checksum --config csd-array --set bridges.a.power=1W --set "
                    "bridges.b.power=1W --workload io --set workload.rw=randrw");

  // What is built in still runs, and an idle component does not change its time.
  const std::string knn = " --workload knn --set workload.points=1000 --json -";
  CHECK(seconds_of(Json::parse(must(scratch, set_up + "nearside checksum" + knn))) ==
        seconds_of(Json::parse(must(scratch, "nearside spu" + knn))));
  CHECK_THAT(must(scratch, set_up + "nearside checksum --help"),
             Contains("engine.bandwidth = 2GB/s"));
  CHECK_THAT(
      must(scratch, set_up + "nearside sweep --vary engine.bandwidth=1GB/s,2GB/s --out runs -- "
                             "checksum --on host --input data.bin"),
      Contains("2 simulated, 0 already done, 0 failed"));
  CHECK_THAT(must(scratch, set_up + "echo a > one; nearside explain --json - -- checksum --on host "
                                    "--input one --config host-ssd"),
             Contains("\"engine.power\""));
}

}  // namespace

TEST_CASE("installed and moved: every scenario, reproduce and the tutorials work") {
  Scratch scratch;
  const std::string on_path = install_and_move(scratch);
  CHECK(std::filesystem::equivalent(must(scratch, on_path + "nearside home | tr -d '\\n'"),
                                    scratch.path("moved here/share/nearside")));
  for (const char* job : {"spu", "midas --workload kmeans", "smartdisk", "kinetic", "oed",
                          "run --config 970pro --workload io"}) {
    CHECK(seconds_of(Json::parse(must(scratch, on_path + "nearside " + job + " --json -"))) > 0);
  }
  CHECK_THAT(must(scratch, on_path + "nearside reproduce spu --only spu.kmeans"),
             Contains("spu.kmeans"));
  for (const char* page : {"guide/getting-started.md", "guide/own-kernel.md"})
    follow_page(scratch, scratch.path("moved here/share/nearside/docs/") + page, on_path);
  must(scratch, on_path +
                    "cmp <(nearside manual) moved*/share/man/man1/nearside.1; "
                    "cmp <(nearside completion) moved*/share/bash-completion/completions/nearside");
  CHECK(must(scratch, R"(grep -rlIF -e "$source/" -e "$build" -e "$PWD/first" moved* || true)")
            .empty());
}

TEST_CASE("as a library: find_package builds the example against a moved installation") {
  if (!can_link_outside()) return;
  Scratch scratch;
  const std::string on_path = install_and_move(scratch);
  std::string commands = shown_commands("guide/embedding.md", "cmake --build");
  replace_all(commands, "=PREFIX", R"(="$PWD/moved here")");
  // It must use this build's compiler and libraries.
  CHECK_THAT(must(scratch, on_path + R"sh(settings=$build/tests/outside.cmake
    export CMAKE_PREFIX_PATH=$(sed -n 's/.*PREFIX_PATH "\([^"]*\)".*/\1/p' "$settings" | tr ';' :)
    cmake() { if [[ $1 == -S ]]; then set -- -C "$settings" "$@"; fi; command cmake "$@"; }
    )sh" + commands),
             Contains("computed the same"));
  check_example(scratch, on_path + "PATH=$PWD/mine/build:$PATH; ");
}

TEST_CASE("as a library: FetchContent builds the example from a git URL") {
  if (!can_link_outside()) return;
  Scratch scratch;
  // The repository has the files as they are now, committed or not. Its folder is always the same,
  // for the sake of a compiler's cache.
  must(scratch, R"(cd "$build/tests"; rm -rf fetched; mkdir -p fetched/nearside; cd fetched
    cp -r "$source"/{CMakeLists.txt,README.md,platform,models,isa,apps,configs,tools} nearside
    git -C nearside init -q -b main
    git -C nearside add .
    git -C nearside -c user.name=test -c user.email=test@localhost commit -q --no-gpg-sign -m test
    cmake -C ../outside.cmake -S "$source/docs/example" -B mine -DNEARSIDE_GIT="file://$PWD/nearside"
    cmake --build mine --parallel 2)");
  CHECK(must(scratch,
             R"(find "$build/tests/fetched/mine" -name nearside-spu -o -name nearside-tests)")
            .empty());
  check_example(scratch, "PATH=$build/tests/fetched/mine:$PATH; ");
}

TEST_CASE("packages: the archive runs, and the Debian package depends on every library it loads") {
  Scratch scratch;
  if (!can_link_outside()) return;
  if (scratch
          .shell("command -v dpkg-shlibdeps && ldd $(which nearside-spu) | grep 'systemc.* => "
                 "/\\(usr/\\)\\?lib/'")
          .status != 0) {
    WARN("SKIPPED: this build is not made of Debian's packages, with dpkg-dev");
    return;
  }
  CHECK_THAT(must(scratch, R"(ln -s "$build" build; HOME=$PWD; sudo() { "$@" --simulate; }; )" +
                               shown_commands("guide/getting-started.md", "cpack")),
             Contains("Inst nearside"));
  CHECK_THAT(must(scratch, "nearside/bin/nearside spu"), Contains("Bottleneck"));
  must(scratch, R"(mv packages/*.deb .; tar xf packages/nearside-*.tar.gz
    dpkg-deb --extract nearside_*.deb root; dpkg-deb --extract libnearside-dev_*.deb root)");
  CHECK_THAT(must(scratch, "nearside-*/bin/nearside spu"), Contains("Bottleneck"));
  CHECK_THAT(must(scratch, "root/usr/bin/nearside home"), Contains("root/usr/share/nearside"));
  CHECK(std::filesystem::exists(scratch.path("root/usr/include/nearside/drives.hpp")));

  const std::string depends = must(scratch, "dpkg-deb --field nearside_*.deb Depends");
  scratch.write(
      "owners",
      must(scratch, R"(objdump -p root/usr/bin/* | awk '$1 == "NEEDED" { print "*/" $2 }' |
    sort -u | xargs dpkg --search | cut -d: -f1 | grep -v -e -cross -e ^lib32 -e ^libx32 -e i386 | sort -u)"));
  const Arguments owners = lines_of(scratch.path("owners"));
  CHECK(owners.size() > 5);
  for (const std::string& package : owners) CHECK_THAT(depends, Contains(package));
  // Each is the name of a real package, since the build has needed it.
  must(scratch,
       "dpkg-deb --field libnearside-dev_*.deb Depends | tr -d , | cut -d')' -f2 | xargs dpkg "
       "--status");
}

}  // namespace nearside::test
