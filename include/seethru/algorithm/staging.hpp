// Elements that are too large for a sort's records wait in scratch memory, so the sort may overwrite its
// input.
#pragma once

#include <new>

#include <seethru/algorithm/kernels.hpp>
#include <seethru/program/carriers.hpp>
#include <seethru/program/record_scratch.hpp>

namespace seethru::detail {

template <class Source>
struct stage_element {
  Source from;
  source_value_t<Source>* to;

  SEETHRU_ANY_CALLEE
  SEETHRU_INLINE void operator()(index_t i) const {
    ::new (static_cast<void*>(to + i)) source_value_t<Source>(detail::read(from, i));
  }
};

/// Holds a carrier, as `carrier_of` chooses it, and a copy of the elements if that looks them up.
template <class Source, class Comparison, bool NeedsElements, std::size_t Largest>
class staged_carrier {
  using element = source_value_t<Source>;
  static constexpr bool is_staged = carries_positions<element, Comparison, NeedsElements, Largest>;

 public:
  template <class Backend>
  staged_carrier(const Backend& backend, const Source& source, index_t size, const Comparison& comparison)
      : source_(source), size_(size), comparison_(comparison), is_on_host_(!Backend::is_gpu) {
    if constexpr (is_staged) {
      copies_ = detail::scratch_for(backend, size, sizeof(element));
      detail::for_each_index(backend, size, stage_element<Source>{source, copies()});
    }
  }

  staged_carrier(const staged_carrier&) = delete;
  staged_carrier& operator=(const staged_carrier&) = delete;

  ~staged_carrier() {
    if constexpr (is_staged && owns_resources<element>) {
      for (index_t i = 0; i < size_ && is_on_host_; ++i) copies()[i].~element();
    }
  }

  auto operator*() const {
    if constexpr (is_staged) {
      return detail::carrier_of<NeedsElements, Largest>(leaf<memory<const element>>{{copies()}}, size_,
                                                        comparison_);
    } else {
      return detail::carrier_of<NeedsElements, Largest>(source_, size_, comparison_);
    }
  }

 private:
  element* copies() const { return reinterpret_cast<element*>(copies_.get()); }

  Source source_;
  index_t size_;
  Comparison comparison_;
  bool is_on_host_;
  owned_memory copies_;
};

template <bool NeedsElements, std::size_t Largest, class Backend, class Input, class Comparison>
auto stage(const Backend& backend, const Input& in, const Comparison& comparison) {
  using source = decltype(in.template sited<Backend>());
  return staged_carrier<source, Comparison, NeedsElements, Largest>(backend, in.template sited<Backend>(),
                                                                    in.elements.size, comparison);
}

}  // namespace seethru::detail
