#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <iostream>

#include "console.hpp"
#include "cuda/gpu.hpp"
#include "cuda_queues.hpp"
#include "geo/core/cancel.hpp"
#include "geo/core/instruction_sets.hpp"
#include "geo/core/parallel.hpp"
#include "geo/io/library.hpp"
#include "geo/jobs/job.hpp"
#include "geo/platform/memory.hpp"
#include "geo/platform/process.hpp"
#include "help.hpp"
#include "parser.hpp"
#include "resident.hpp"
#include "signals.hpp"

namespace landsift {
namespace {

int print(const std::string& text) {
  if (!(std::cout << text).flush() && !geo::platform::reader_has_left())
    throw geo::OutputError("cannot write to standard output");
  return 0;
}

std::string readable_text(const geo::commands::Summary& summary, const geo::Warnings& warnings) {
  std::string text;
  for (const std::string& reading : warnings.readings()) text += "Note:     " + geo::printable(reading) + '\n';
  return text + geo::printable(geo::without_secrets(summary.text), true);
}

int run_command(const Command& command) {
  const bool is_quiet = command.options.is_given("quiet");
  Console console(is_quiet);
  geo::EngineOptions options = command.options.engine;
  options.gpu = &geo::gpu::driver;
  options.cancel = &cancel_flag();
  options.listener = &console;
  geo::Engine engine(options);
  const auto allowed = geo::set_process_threads(engine.threads());
  geo::io::set_up_process(engine.budget().cache_bytes());
  if (engine.budget().is_limit) geo::platform::return_large_blocks_at_once();

  const geo::commands::Summary summary = command.call(engine);
  console.flush(engine.warnings());
  if (command.options.is_given("json")) {
    if (!is_quiet) Console::send_summary(readable_text(summary, engine.warnings()));
    summary.lists.write(summary.json, std::cout);
    print("");
  } else if (!is_quiet) {
    print(readable_text(summary, engine.warnings()));
  }
  return summary.exit_status;
}

/// The Python package and the QGIS plugin say who they are.
void take_spelling_of_caller() {
  const char* caller = std::getenv("LANDSIFT_FRONT_END");
  if (caller && caller == std::string("python")) geo::spell_options_for(geo::FrontEnd::python);
  if (caller && caller == std::string("qgis")) geo::spell_options_for(geo::FrontEnd::qgis);
}

bool asks_for_json_progress(const std::vector<std::string>& words) {
  if (std::ranges::count(words, "--progress=json") > 0) return true;
  const auto is_the_pair = [](const std::string& option, const std::string& value) {
    return option == "--progress" && value == "json";
  };
  return std::ranges::adjacent_find(words, is_the_pair) != words.end();
}

/// The exit status.
int run(const std::vector<std::string>& words) {
  take_spelling_of_caller();
  if (words.empty()) throw geo::UsageError("give a command; landsift --help lists them");
  const auto asks_for_help = [](const std::string& word) {
    return word == "--help" || word == "-h" || word == "--help-all";
  };
  if (words[0] == "--version") return print(fmt::format("landsift {}\n", geo::jobs::version()));
  if (asks_for_help(words[0])) return print(program_help());
  if (words[0] == resident_word) serve();
  const std::unique_ptr<Command> command = geo::commands::make_command(words[0]);
  if (!command) {
    const std::string meant = geo::commands::suggestion(words[0], geo::commands::command_names(), std::identity());
    throw geo::UsageError("'{}' is not a command{}", words[0], meant.empty() ? "; landsift --help lists them" : meant);
  }
  const auto options_end = std::ranges::find(words, "--");
  if (const auto word = std::find_if(words.begin(), options_end, asks_for_help); word != options_end)
    return print(command_help(*command, *word == "--help-all"));

  if (const char* name = std::getenv("LANDSIFT_SIMD")) geo::cpu::use_instruction_set(name);
  // An error in another option is to be told in that form already.
  if (asks_for_json_progress({words.begin(), options_end})) Console::write_json();
  parse({words.begin() + 1, words.end()}, *command);
  if (command->options["progress"].values()[0] == "json") Console::write_json();
  command->settle();
  return run_command(*command);
}

int fail(const geo::jobs::FailureReport& failure) {
  die_if_signalled();
  Console::print("error", failure.text);
  return static_cast<int>(failure.kind);
}

}  // namespace
}  // namespace landsift

int main(int count, char** words) {
  landsift::set_few_cuda_queues();
  landsift::catch_signals();
  try {
    const int status = landsift::run({words + 1, words + count});
    landsift::die_if_signalled();
#ifndef __SANITIZE_ADDRESS__
    std::_Exit(status);  // Skips the libraries' destructors, which only take time. All is flushed by now.
#endif
    return status;
  } catch (const std::exception& error) {
    return landsift::fail(geo::jobs::report_of(error));
  }
}
