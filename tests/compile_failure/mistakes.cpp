// Code that must not compile. A macro chooses the mistake, and CMakeLists.txt has the error it must get.
#include <seethru/seethru.hpp>

#include <list>
#include <vector>

namespace st = seethru;

struct host_only {
  float operator()(int x) const { return static_cast<float>(x); }
};

struct host_assigned {
  int value;
  host_assigned& operator=(int given);
};

struct money {
  int cents;
};
inline money operator+(money a, money b) { return {a.cents + b.cents}; }

void make_the_mistake([[maybe_unused]] const st::default_executor& ex,
                      [[maybe_unused]] st::dense_view<int, 1> in) {
#if defined(STEP_MISSES_THE_END)
  st::static_for<0, 5, 2>([](auto) {});
#elif defined(PICK_OUT_OF_RANGE)
  st::array<int, 3> triple{};
  st::pick<3>(triple);
#elif defined(VIEW_OF_A_TEMPORARY)
  st::view(std::vector<int>(3));
#elif defined(READ_ONLY_OUTPUT)
  st::copy(ex, in, st::iota(3));
#elif defined(VECTOR_OF_BOOL_OUTPUT)
  std::vector<bool> out(3);
  st::copy(ex, in, out);
#elif defined(MAP_CANNOT_TAKE_ELEMENTS)
  st::reduce(ex, st::map([](money x) { return x.cents; }, in));
#elif defined(TRANSFORM_CANNOT_TAKE_ELEMENTS)
  st::transform(ex, in, in, [](int x, int y) { return x + y; });
#elif defined(FOR_EACH_CANNOT_TAKE_ELEMENTS)
  st::for_each(ex, in, [](money& x) { x.cents = 0; });
#elif defined(SELECT_CANNOT_TAKE_ELEMENTS)
  st::select_if(ex, in, [](money x) { return x.cents > 0; }, in);
#elif defined(FOLD_CANNOT_TAKE_ELEMENTS)
  st::reduce(ex, in, money{0}, st::plus{});
#elif defined(FOLD_CANNOT_JOIN_PARTIALS)
  st::reduce(ex, in, money{0}, [](money total, int x) { return money{total.cents + x}; });
#elif defined(RANK_OF_INDICES)
  in(1, 2) = 0;
#elif defined(RANK_OF_AXES)
  in.reshape(2, 3).permute(2, 0, 1);
#elif defined(RANK_OF_A_BOX)
  in.reshape(2, 3).box({0, 0, 0}, {1, 1, 1});
#elif defined(RANK_OF_STRIDES)
  st::view(in.begin(), st::shape{2, 3}, st::strides{1});
#elif defined(VIEW_NOT_RANDOM_ACCESS)
  std::list<int> list(3);
  st::view(list.begin(), 3);
#elif defined(RANGE_NOT_RANDOM_ACCESS)
  std::list<int> list(3);
  st::reduce(ex, list);
#elif defined(ITERATOR_NOT_RANDOM_ACCESS)
  std::list<int> list(3);
  st::make_transform_iterator(list.begin(), st::identity{});
#elif defined(OPERATOR_AS_REDUCER)
  st::reduce(ex, in, st::plus{});
#elif defined(OPERATOR_AS_REDUCER_OF_GROUPS)
  st::reduce_into(ex, st::along(in, 0), in, st::plus{});
#elif defined(OPERATOR_AS_REDUCER_OF_A_SCAN)
  st::inclusive_scan(ex, in, in, st::plus{});
#elif defined(ITERATORS_OF_A_SCAN)
  st::exclusive_scan(ex, in.begin(), in.end(), in.begin(), 0);
#elif defined(REDUCE_OF_GROUPS)
  st::reduce(ex, st::along(in, 0));
#elif defined(REDUCE_INTO_OF_RUNS)
  st::reduce_into(ex, st::runs(in, in), in);
#elif defined(SUM_OF_TUPLES)
  st::reduce(ex, st::zip(in, in));
#elif defined(MAXIMUM_OF_UNORDERED)
  st::reduce(ex, st::repeat(money{1}, 3), st::argmax);
#elif defined(MEAN_OF_UNDIVIDED)
  st::reduce(ex, st::repeat(money{1}, 3), st::mean);
#elif defined(ANY_OF_NO_FLAGS)
  st::reduce(ex, st::repeat(money{1}, 3), st::any);
#elif defined(INDICES_NOT_INTEGERS)
  st::gather(in, st::repeat(1.0, 3));
#elif defined(RANK_OF_A_BROADCAST)
  in.reshape(2, 3).broadcast(3);
#elif defined(INDEX_OF_THE_LAST_AXIS)
  in.index(0, 1);
#elif defined(WRITING_TO_WINDOWS)
  st::fill(ex, st::windows(in, {2}), 0);
#elif defined(PATCH_TOO_LARGE)
  st::patches<257>(in);
#elif defined(CONCAT_OF_TWO_TYPES)
  st::concat(0, in, st::repeat(1.0, 3));
#elif defined(BITS_OF_SIGNED)
  st::unpack_bits(in);
#elif defined(TRANSFORM_WITHOUT_THE_RESULT)
  st::transform_groups(ex, in, st::discard, st::sum, st::identity{});
#elif defined(TRANSFORM_BEFORE_THE_REDUCER)
  st::transform_groups(ex, in, st::discard, st::minus{}, st::sum);
#elif defined(TRANSFORM_TO_NOTHING)
  st::transform_groups(ex, in, st::discard, st::sum, [](int, long) {});
#elif defined(RESULTS_READ_ONLY)
  st::transform_groups(ex, in, st::discard, st::iota(1), st::sum, st::minus{});
#elif defined(SORT_OF_UNORDERED)
  st::sort(ex, st::repeat(money{1}, 3), st::discard);
#elif defined(SORT_BY_ONE_ELEMENT)
  st::sort(ex, in, in, host_only{});
#elif defined(SORT_WITHOUT_OUT)
  st::sort(ex, in, st::descending);
#elif defined(TOP_K_OF_SEGMENTS)
  st::top_k(ex, st::segments(in, in), 1, in, in);
#elif defined(MERGE_OF_STRANGERS)
  st::merge(ex, in, st::repeat(money{1}, 3), st::discard);
#elif defined(SORT_OF_SEGMENTS_OF_ROWS)
  st::sort(ex, st::segments(in.reshape(1, -1), in, 0), in);
#elif defined(GROUPS_NOT_INTEGERS)
  st::by_index(in, st::repeat(0.5, 3), 2);
#elif defined(UPDATE_WITHOUT_THE_RESULT)
  st::update_groups(ex, st::by_index(in, in, 2), in, st::sum, [](int&) {});
#elif defined(BUCKETS_WITHOUT_OFFSETS)
  st::bucket(ex, in, in, in, st::discard);
#elif defined(EXPAND_WITHOUT_THE_POSITION)
  st::expand(ex, in, in, in, host_only{});
#elif defined(HOST_ONLY_ORDER)
  st::sort(ex, in, in, st::on(host_only{}, st::ascending));
#elif defined(HOST_ONLY_SPREAD)
  st::reduce(ex, st::map(st::spread(host_only{}), st::zip(in)));
#elif defined(HOST_ONLY_FUNCTION)
  st::reduce(ex, st::map(host_only{}, in));
#elif defined(HOST_ONLY_OPERATOR)
  st::reduce(ex, st::repeat(money{1}, 3), st::fold(st::plus{}));
#elif defined(HOST_ONLY_ASSIGNMENT)
  st::copy(ex, in, st::dense_view<host_assigned>());
#elif defined(POINTER_AS_OTHERWISE)
  bool flags[2] = {};
  st::masked(flags, flags, &flags[0]);
#elif defined(HIDDEN_RETURN_TYPE)
  st::reduce(ex, st::map([] __device__(int x) { return x * 0.5F; }, in));
#endif
}
