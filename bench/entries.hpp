// The functions that enter contenders in a field.
#pragma once

#include <string>
#include <vector>

#include "bench/field.hpp"

namespace bench {

using Entry = void (*)(Field&);

// mulcast, on one thread and through the run-time API unless the name says otherwise. The first two
// are named after their ISA.
void best_isa(Field& field);
void each_isa(Field& field);
void tbb(Field& field);
/// One thread and default threading, each after a pause.
void after_idle(Field& field);
void each_thread_count(Field& field);
void fma(Field& field);
void aligned(Field& field);
void prepared(Field& field);
void three_calls(Field& field);
void typed_engine_call(Field& field);
/// A call on one element through each API, and an inline 4x4 product. For a cast, setting a
/// shader's parameter.
void single_calls(Field& field);

// mulcast in the jobs, named after its ISA.
void vertex_pass(Field& field);
/// All but scalar, unless that is the only one.
void vertex_pass_on_each_isa(Field& field);
void prepared_vertex_pass(Field& field);
void attribute_call(Field& field);
void frame_pass(Field& field);
/// Also `baseline` and `prepared`, where the scenario has them.
void enter_scenario_calls(Field& field);

// The rivals.
void peers(Field& field);
void v3_peers(Field& field);
void opencv(Field& field);
void vertex_peers(Field& field);
void frame_peers(Field& field);
/// The plain loops, and the limit where the scenario only streams its data.
void enter_scenario_peers(Field& field);
void limit(Field& field);
void limit_on_all_threads(Field& field);
void limit_on_each_thread_count(Field& field);

/// Those that this CPU has, from the narrowest on.
std::vector<std::string> isa_names();
std::string best_isa_name();
/// The powers of two below the number of logical CPUs, and that number.
std::vector<unsigned> thread_counts();
/// The peers that were not installed at build time, separated by commas.
std::string missing_peers();

}  // namespace bench
