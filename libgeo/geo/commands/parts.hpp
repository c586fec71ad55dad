#pragma once

// What commands are made of: the options and summaries that they share, and the stages of jobs.

#include "geo/commands/list.hpp"
#include "geo/commands/options/label_options.hpp"
#include "geo/commands/options/map_options.hpp"
#include "geo/commands/options/scene_options.hpp"
#include "geo/commands/summary/model.hpp"
#include "geo/commands/summary/scene.hpp"
#include "geo/core/limits.hpp"
#include "geo/core/text.hpp"
#include "geo/engine/devices.hpp"
#include "geo/jobs/images/images.hpp"
#include "geo/jobs/label_options.hpp"
#include "geo/jobs/mapping/mapping.hpp"
#include "geo/jobs/maps/class_maps.hpp"
#include "geo/jobs/reports/figures.hpp"
#include "geo/jobs/reports/reports.hpp"
#include "geo/jobs/scenes/open_scene.hpp"
#include "geo/jobs/training/training.hpp"
#include "geo/jobs/training/validation.hpp"
