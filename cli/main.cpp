#include "cli/commands.hpp"

int main(int argc, char** argv) { return ew::cli::run_command(argc, argv); }
