add_executable(isolume_benchmarks passes.cpp)
target_compile_options(isolume_benchmarks PRIVATE -O1)
target_link_libraries(isolume_benchmarks PRIVATE isolume fmt::fmt benchmark::benchmark)

if(ISOLUME_TESTS)
  add_test(NAME benchmarks_run COMMAND isolume_benchmarks "--benchmark_filter=^(pass|chain)/.*/cpu:baseline/256x256")
  set_tests_properties(benchmarks_run PROPERTIES PASS_REGULAR_EXPRESSION "pass/bloom.down.1/.*of_copy")
endif()
