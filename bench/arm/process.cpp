#include "bench/arm/process.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "ew/status.hpp"

namespace ew::bench {
namespace {

void require(bool done, std::string_view what) {
  if (!done) throw Error({Code::failed, fmt::format("cannot {}: {}", what, std::strerror(errno))});
}

}  // namespace

MemoryFile::MemoryFile(std::string_view contents)
    : descriptor_(memfd_create("ewcheck", MFD_CLOEXEC)) {
  require(descriptor_ >= 0, "make a file in memory");
  write(contents);
}

void MemoryFile::write(std::string_view contents) const {
  require(contents.empty() ||
              pwrite(descriptor_, contents.data(), contents.size(), 0) == std::ssize(contents),
          "write a file in memory");
}

MemoryFile::~MemoryFile() { close(descriptor_); }

std::string MemoryFile::contents() const {
  std::string bytes(static_cast<std::size_t>(lseek(descriptor_, 0, SEEK_END)), '\0');
  require(pread(descriptor_, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
          "read a file in memory");
  return bytes;
}

void become(std::vector<std::string> command) {
  std::vector<char*> argv(command.size() + 1);
  for (std::size_t i = 0; i < command.size(); ++i) argv[i] = command[i].data();
  execvp(argv[0], argv.data());
}

std::string output_of(const std::vector<std::string>& command, std::string_view input) {
  const MemoryFile in(input);
  const MemoryFile out;
  const MemoryFile errors;
  const pid_t pid = fork();
  require(pid >= 0, "start " + command[0]);
  if (pid == 0) {
    dup2(in.descriptor(), STDIN_FILENO);
    dup2(out.descriptor(), STDOUT_FILENO);
    dup2(errors.descriptor(), STDERR_FILENO);
    become(command);
    std::fputs(std::strerror(errno), stderr);
    _exit(1);
  }
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
  if (status == 0) return out.contents();
  throw Error({Code::failed, fmt::format("{} failed: {:.500}", command[0], errors.contents())});
}

}  // namespace ew::bench
