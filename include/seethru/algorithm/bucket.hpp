// bucket, a stable counting sort. It only enqueues.
#pragma once

#include <utility>

#include <seethru/algorithm/sort.hpp>
#include <seethru/program/index_jobs.hpp>

namespace seethru::detail {

/// `Offsets` is a flat source.
template <class Offsets>
struct give_bucket_offset {
  sorted_keys sorted;
  index_t size;
  Offsets offsets;

  SEETHRU_INLINE void operator()(index_t k) const {
    const index_t offset = detail::first_with_key(sorted, size, k);
    detail::assign(offsets.at(k), offset);
  }
};

template <class Backend, class In, class Indices, class Out, class Offsets>
void fill_buckets(const Backend& backend, const In& in, const Indices& indices, const Out& out,
                  const Offsets& offsets) {
  call_trace trace("bucket", Backend::name);
  auto values = detail::input_table(in);
  auto keys = detail::input_table(indices);
  auto values_to = detail::output_table("bucket", out, in.size());
  auto offsets_to = detail::output_table("bucket", offsets);
  values.is_positional = keys.is_positional = values_to.is_positional = true;

  const auto launch = [&] {
    const index_keys<decltype(keys.template sited<Backend>())> named{
        keys.template sited<Backend>(), static_cast<std::uint32_t>(offsets.size() - 1)};
    auto to = values_to.template sited<Backend>();
    auto ends = offsets_to.template sited<Backend>();
    const bool is_apart = detail::are_apart(values, keys, values_to);
    if constexpr (!Backend::is_gpu || suits_staging<typename In::value_type>) {
      if (is_apart &&
          detail::try_counting_sort(backend, named, values.template sited<Backend>(), in.size(), to, ends))
        return trace.print("counting", in.shape(), sizeof(typename In::value_type));
    }

    const owned_memory memory = detail::scratch_for(backend, in.size(), sizeof(std::uint32_t));
    const sorted_keys sorted{reinterpret_cast<std::uint32_t*>(memory.get())};
    const auto carrier = detail::stage<true, largest_carried_value>(backend, values, no_comparison{});
    const bucket_job<decltype(named.indices), decltype(*carrier), decltype(to)> job{named, *carrier, sorted,
                                                                                    to};
    const char* const method =
        in.empty() ? "none" : detail::launch_sort(backend, job, one_group{{1, in.size()}}, is_apart);
    trace.print(method, in.shape(), decltype(job)::record::bytes);
    detail::for_each_index(backend, offsets.size(),
                           give_bucket_offset<decltype(ends)>{sorted, in.size(), ends});
  };
  detail::launch_on_tables(backend, "bucket", trace, launch, values, keys, values_to, offsets_to);
}

template <class Backend, class In, class Indices, class Out, class Offsets>
void bucket_view(const Backend& backend, const In& in, const Indices& indices, const Out& out,
                 const Offsets& offsets) {
  using value = typename In::value_type;
  static_assert(!is_discard<Offsets>,
                "seethru: bucket's offsets cannot be discard, since their size gives the number of buckets");
  if constexpr (!is_discard<Offsets> && accepts<Backend, Out, const value&>() &&
                accepts<Backend, Offsets, const index_t&>()) {
    if (indices.size() != in.size())
      fail("bucket: indices needs ", in.size(), " elements, one for each of in, but has ", indices.size());
    detail::check_output_size("bucket", "out", out, in.size(), "one for each of in");
    require(!offsets.empty(), "bucket: offsets is empty, but K buckets need K + 1 offsets");
    if (offsets.size() - 1 > most_index_groups)
      fail("bucket: there may be ", most_index_groups, " buckets, but offsets has room for ",
           offsets.size() - 1);
    detail::check_no_repeated_output("bucket", offsets, "offsets");
    detail::write_safely(
        backend, "bucket", {larger(in.size(), offsets.size()), false}, detail::reading_views(in, indices),
        [&](const auto& to, const auto& offsets_to) {
          detail::fill_buckets(backend, in, indices, to, offsets_to);
        },
        detail::receiving<value>(out), detail::receiving<index_t>(offsets));
  }
}

namespace no_adl::inline SEETHRU_BUILD {

/// Writes the elements whose index is `k` to `out`, in order, from `offsets[k]` up to `offsets[k + 1]`. The
/// size of `offsets` gives the number of buckets. Other indices are left out, and the rest of `out` stays as
/// it was.
template <viewable In, viewable Indices, viewable Out, viewable Offsets>
  requires source_of_indices<view_source_t<Indices>>
void bucket(const executor auto& ex, In&& in, Indices&& indices, Out&& out, Offsets&& offsets) {
  detail::bucket_view(backend_of(ex), seethru::view(std::forward<In>(in)),
                      seethru::view(std::forward<Indices>(indices)), seethru::view(std::forward<Out>(out)),
                      seethru::view(std::forward<Offsets>(offsets)));
}

}  // namespace no_adl::inline SEETHRU_BUILD
}  // namespace seethru::detail
