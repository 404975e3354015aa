// The `launch_` functions of every back end that this file is compiled for. They are overloads.
#pragma once

#include <seethru/cpu/bucket.hpp>
#include <seethru/cpu/each.hpp>
#include <seethru/cpu/group_tables.hpp>
#include <seethru/cpu/histogram.hpp>
#include <seethru/cpu/in_order.hpp>
#include <seethru/cpu/merge.hpp>
#include <seethru/cpu/reduce.hpp>
#include <seethru/cpu/row_segments.hpp>
#include <seethru/cpu/scan_columns.hpp>
#include <seethru/cpu/search.hpp>
#include <seethru/cpu/sort.hpp>
#include <seethru/cpu/top_k.hpp>
#include <seethru/cpu/transform_groups.hpp>
#include <seethru/cpu/transform_segments.hpp>
#include <seethru/platform/config.hpp>

#if SEETHRU_HAS_CUDA || SEETHRU_HAS_HIP || SEETHRU_HAS_SYCL
#include <seethru/gpu/launch/bucket.hpp>
#include <seethru/gpu/launch/each.hpp>
#include <seethru/gpu/launch/group_tables.hpp>
#include <seethru/gpu/launch/histogram.hpp>
#include <seethru/gpu/launch/in_order.hpp>
#include <seethru/gpu/launch/kth.hpp>
#include <seethru/gpu/launch/reduce.hpp>
#include <seethru/gpu/launch/row_segments.hpp>
#include <seethru/gpu/launch/scan_columns.hpp>
#include <seethru/gpu/launch/search.hpp>
#include <seethru/gpu/launch/sort.hpp>
#include <seethru/gpu/launch/top_k.hpp>
#include <seethru/gpu/launch/transform_groups.hpp>
#endif
