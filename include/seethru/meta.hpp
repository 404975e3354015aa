// The compile-time tools alone.
#pragma once

#include <seethru/meta/array.hpp>
#include <seethru/meta/functional.hpp>
#include <seethru/meta/key_value_pair.hpp>
#include <seethru/meta/number.hpp>
#include <seethru/meta/patch.hpp>
#include <seethru/meta/pick.hpp>
#include <seethru/meta/static_for.hpp>
#include <seethru/meta/tuple.hpp>
