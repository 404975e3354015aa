// The whole library.
#pragma once

// IWYU pragma: begin_exports
// nvcc 12 hides the types of unnamed namespaces, and g++ then warns of each lambda that captures one.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"

#include <seethru/iterators.hpp>
#include <seethru/views.hpp>

// These come second, since a compiler's errors list every header on the way to a declaration.
#include <seethru/algorithm/bucket.hpp>
#include <seethru/algorithm/by_index.hpp>
#include <seethru/algorithm/copy.hpp>
#include <seethru/algorithm/expand.hpp>
#include <seethru/algorithm/histogram.hpp>
#include <seethru/algorithm/merge.hpp>
#include <seethru/algorithm/reduce.hpp>
#include <seethru/algorithm/reduce_by_key.hpp>
#include <seethru/algorithm/scan.hpp>
#include <seethru/algorithm/search.hpp>
#include <seethru/algorithm/select.hpp>
#include <seethru/algorithm/sort.hpp>
#include <seethru/algorithm/top_k.hpp>
#include <seethru/algorithm/transfer.hpp>
#include <seethru/algorithm/transform_groups.hpp>
#include <seethru/algorithm/update_groups.hpp>
#include <seethru/backend/buffer.hpp>
#include <seethru/backend/executors.hpp>
#include <seethru/backend/texture.hpp>
#include <seethru/platform/atomic.hpp>
#include <seethru/reducer/any_order.hpp>
#include <seethru/reducer/compose.hpp>
#include <seethru/reducer/exponentials.hpp>
#include <seethru/reducer/extremes.hpp>
#include <seethru/reducer/variance.hpp>
#include <seethru/reducer/where.hpp>
// IWYU pragma: end_exports

#pragma GCC diagnostic pop
