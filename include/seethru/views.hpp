// Views, without any algorithm or back end.
#pragma once

// IWYU pragma: begin_exports
#include <seethru/view/bits.hpp>
#include <seethru/view/combine.hpp>
#include <seethru/view/coordinates.hpp>
#include <seethru/view/groups.hpp>
#include <seethru/view/make.hpp>
#include <seethru/view/rearrange.hpp>
#include <seethru/view/spread.hpp>
#include <seethru/view/windows.hpp>
// IWYU pragma: end_exports
