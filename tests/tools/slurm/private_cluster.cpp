#include "tests/tools/slurm/private_cluster.hpp"

#include <arpa/inet.h>
#include <pwd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <sstream>

#include "platform/core/interruption.hpp"
#include "platform/text/text.hpp"

namespace nearside::test {
namespace {

// The node claims more cores than it has, and the scheduler never waits, so that jobs start soon.
constexpr const char* slurm_conf = R"(ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
StateSaveLocation={folder}state
SlurmdSpoolDir={folder}spool
SlurmctldPidFile={folder}slurmctld.pid
SlurmdPidFile={folder}slurmd.pid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
MessageTimeout=30
ReturnToService=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=16 RealMemory=4000
PartitionName=main Nodes=localhost Default=YES
PartitionName=short Nodes=localhost MaxTime=10
{settings}
)";

/// Two that are free now.
std::array<int, 2> free_ports() {
  std::array<int, 2> ports{};
  std::array<int, 2> holders{};
  for (std::size_t i = 0; i < ports.size(); ++i) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    const int holder = holders.at(i) = ::socket(AF_INET, SOCK_STREAM, 0);
    if (holder < 0 || ::bind(holder, generic, size) != 0 ||
        ::getsockname(holder, generic, &size) != 0)
      throw std::runtime_error("there is no free port on 127.0.0.1");
    ports.at(i) = ntohs(address.sin_port);
  }
  for (const int holder : holders) ::close(holder);
  return ports;
}

bool listens_on_loopback(int port) {
  const std::string entry =
      fmt::format("{:08X}:{:04X} 00000000:0000 0A", htonl(INADDR_LOOPBACK), port);
  return read_file("/proc/net/tcp").find(entry) != std::string::npos;
}

}  // namespace

bool has_slurm() {
  if (Scratch().shell("PATH=$PATH:/usr/sbin; type slurmctld slurmd sbatch").status == 0)
    return true;
  WARN("SKIPPED: Slurm is not installed");
  return false;
}

void use_slurm_conf(const std::string& path) {
  Arguments names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    for (const char* prefix : {"SLURM", "SBATCH_", "SQUEUE_", "SCANCEL_", "SCONTROL_", "SINFO_"}) {
      if (starts_with(variable, prefix)) names.emplace_back(variable.substr(0, variable.find('=')));
    }
  }
  for (const std::string& name : names) ::unsetenv(name.c_str());
  ::setenv("SLURM_CONF", path.c_str(), 1);
}

PrivateCluster::PrivateCluster(const std::string& settings) {
  use_slurm_conf(files_.path("slurm.conf"));
  // Another process may take a port before a daemon does.
  for (int attempt = 0; attempt < 3; ++attempt) {
    if (start(settings)) return;
    stop();
  }
  FAIL("Slurm did not start:\n" << files_.shell("tail *.log").out);
}

PrivateCluster::~PrivateCluster() {
  try {
    files_.shell("scancel --me");
    empties();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the daemons must be stopped whatever happened
  }
  stop();
}

bool PrivateCluster::start(const std::string& settings) {
  const std::array<int, 2> ports = free_ports();
  const passwd* user = ::getpwuid(::getuid());
  files_.shell("rm -rf state spool; mkdir state spool");
  files_.write("slurm.conf",
               fmt::format(slurm_conf, fmt::arg("controller_port", ports[0]),
                           fmt::arg("node_port", ports[1]),
                           fmt::arg("user", user == nullptr ? "root" : user->pw_name),
                           fmt::arg("folder", files_.path("")), fmt::arg("settings", settings)));
  const auto has_ended = [](pid_t daemon) {
    siginfo_t ended{};
    return ::waitid(P_PID, daemon, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0;
  };
  const auto comes_true = [&](const auto& condition) {
    for (int look = 0; look < 1000 && std::none_of(daemons_.begin(), daemons_.end(), has_ended);
         ++look) {
      if (condition()) return true;
      ::usleep(30'000);
    }
    return false;
  };
  start_daemon("slurmctld");
  if (!comes_true([&] { return listens_on_loopback(ports[0]); })) return false;
  start_daemon("slurmd");
  return comes_true([&] {
    return listens_on_loopback(ports[1]) && files_.shell("sinfo -h -p main -o %T").out == "idle\n";
  });
}

void PrivateCluster::start_daemon(const std::string& name) {
  constexpr const char* script = R"sh(exec >"$2" 2>&1
    export PATH=$PATH:/usr/sbin LD_LIBRARY_PATH=$1 LD_PRELOAD=localhost.so
    [ "$(hostname)" = localhost ] && exec "$0" -D)sh";
  const std::string libraries = std::filesystem::path(NEARSIDE_BIN).parent_path() / "tests";
  const pid_t daemon = fork_dependent();
  if (daemon == 0) {
    ::execl("/bin/sh", "sh", "-c", script, name.c_str(), libraries.c_str(),
            files_.path(name + ".log").c_str(), nullptr);
    ::_exit(1);
  }
  daemons_.push_back(daemon);
}

// They have no state worth the seconds that an orderly end takes.
void PrivateCluster::stop() {
  for (const pid_t daemon : daemons_) {
    ::kill(daemon, SIGKILL);
    wait_for(daemon);
  }
  daemons_.clear();
}

Arguments PrivateCluster::jobs(const std::string& format) {
  std::istringstream lines(
      files_.shell("squeue --noheader --array --states=all --format='" + format + "'").out);
  Arguments found;
  for (std::string line; std::getline(lines, line);) found.push_back(line);
  return found;
}

bool PrivateCluster::empties() {
  return files_
             .shell(R"sh(for _ in $(seq 300); do
      left=$(squeue --noheader) || exit; [ -z "$left" ] && exit; sleep 0.1; done; exit 1)sh")
             .status == 0;
}

}  // namespace nearside::test
