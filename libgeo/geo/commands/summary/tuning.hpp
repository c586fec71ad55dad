#pragma once

#include "geo/commands/options/options.hpp"
#include "geo/commands/summary/summary.hpp"
#include "geo/learn/validation/cross_validation.hpp"

namespace geo::commands {

/// Adds `candidates`. The table has the best trials, and the best of each method.
void summarise_trials(Summary& summary, const std::vector<Trial>& trials);

/// Adds `command`: this call of the command `name`, with the summary's recipe in place of `--method auto`.
void summarise_choice(Summary& summary, const std::string& name, const Options& options);

/// The command that trains this model on the inputs of `options`, and maps the scene if there is one.
std::string command_for(const Model& model, const Options& options);

}  // namespace geo::commands
