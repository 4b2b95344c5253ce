// Runs each line of standard input as ewcheck's arguments, until one fails. Under QEMU this takes a
// fraction of the time of a process for each.
#include <iostream>
#include <iterator>
#include <sstream>

#include "cli/commands.hpp"

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream text("ewcheck " + line);
    std::vector<std::string> words(std::istream_iterator<std::string>{text}, {});
    std::vector<char*> argv;
    argv.reserve(words.size());
    for (std::string& word : words) argv.push_back(word.data());
    if (const int status = ew::cli::run_command(static_cast<int>(argv.size()), argv.data())) {
      std::cerr << "in: " << line << '\n';
      return status;
    }
  }
}
