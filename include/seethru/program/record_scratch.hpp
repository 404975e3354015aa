// Records in scratch memory.
#pragma once

#include <seethru/backend/scratch.hpp>
#include <seethru/program/records.hpp>

namespace seethru::detail {

/// Scratch for `count` things of so many bytes each, and a little padding. None is needed for none.
template <class Backend>
SEETHRU_PLANNING owned_memory scratch_for(const Backend& backend, index_t count, index_t bytes) {
  if (count > largest_index / 2 / bytes)
    fail("out of memory: ", count, " values of ", bytes, " bytes are needed on ", Backend::name);
  return count > 0 ? detail::scratch(backend, (count * bytes) + 32) : owned_memory();
}

/// They are not initialised.
template <class Record>
class record_scratch {
 public:
  template <class Backend>
  record_scratch(const Backend& backend, index_t count)
      : memory_(detail::scratch_for(backend, count, Record::bytes)), records_(memory_.get(), count) {}

  record_array<Record> operator*() const { return records_; }

 private:
  owned_memory memory_;
  record_array<Record> records_;
};

}  // namespace seethru::detail
