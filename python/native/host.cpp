#include "python/native/host.hpp"

#include <cerrno>

#include "cli/commands.hpp"
#include "python/native/python_backend.hpp"
#include "validation/backends/python_host.hpp"
#include "validation/process/child.hpp"

namespace ew::python {
namespace {

nanobind::object host_function(const char* module, const char* name) {
  return nanobind::module_::import_(module).attr(name);
}

template <class Call>
auto catching(Call call) -> Result<decltype(call())> {
  try {
    return call();
  } catch (const nanobind::python_error& error) {
    return status_of(error);
  }
}

class Interpreter : public PythonHost {
 public:
  void preload_runtime(const std::string& name) override {
    host_function("ewcheck._preload", "preload_runtime")(to_python(name));
  }

  void preload(const std::string& imports) override {
    host_function("ewcheck._preload", "preload")(to_python(imports));
  }

  Result<std::unique_ptr<Backend>> open(const std::string& source) override {
    return catching([&] {
      return wrap_backend(host_function("ewcheck._sources", "open_source")(to_python(source)));
    });
  }

  Result<std::string> inspect_plugin(const std::string& path) override {
    return catching([&] {
      return from_python(host_function("ewcheck._sources", "inspect_plugin")(to_python(path)));
    });
  }

  Result<std::string> read_model(const std::string& path, const std::vector<std::string>& inputs,
                                 const std::filesystem::path& activations) override {
    return catching([&] {
      nanobind::list texts;
      for (const std::string& input : inputs) texts.append(to_python(input));
      return from_python(host_function("ewcheck._sources", "cases_text")(to_python(path), texts,
                                                                         to_python(activations)));
    });
  }
};

// This is what `os.fork` does. It also runs the hooks that libraries have registered there.
pid_t fork_interpreter() {
  PyOS_BeforeFork();
  const pid_t pid = fork();
  const int error = errno;
  (pid == 0 ? PyOS_AfterFork_Child : PyOS_AfterFork_Parent)();
  errno = error;
  return pid;
}

}  // namespace

int run_hosted_command(std::vector<std::string> words) {
  static Interpreter interpreter;
  static std::string program = words.at(0);
  set_python_host(&interpreter);
  set_fork_function(fork_interpreter);
  program_invocation_name = program.data();
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  return cli::run_command(static_cast<int>(words.size()), argv.data());
}

}  // namespace ew::python
