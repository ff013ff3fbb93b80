#include "app/eval.hpp"
#include "cli/sandbox_options.hpp"

namespace firedamp::cli {
namespace {

void AddBenchmarkOptions(CLI::App& parser, app::BenchmarkOptions& benchmark) {
  for (CLI::Option* option : {
           parser
               .add_option("--size,--rows", benchmark.size,
                           "How many rows to generate (default: 500000)")
               ->check(CLI::Range(20'000, 20'000'000)),
           parser.add_option("--suite", benchmark.suites, "Run only these suites"),
           parser.add_option("--only", benchmark.only, "Run only the cases that match this glob"),
       }) {
    option->group("Benchmark")->excludes("project");
  }
}

Action DefineEval(CLI::App& parser) {
  struct Arguments {
    app::ProjectOptions project;
    app::EvalOptions eval;
    app::BenchmarkOptions benchmark;
  };
  auto arguments = std::make_shared<Arguments>();
  AddProjectOptions(parser, arguments->project);
  parser.get_option("project")->description(
      "The dbt project, such as `.` (default: none, which runs the benchmark)");
  parser.add_option("--days", arguments->eval.days, "How many past days to check (default: 90)")
      ->check(CLI::Range(1, 3660));
  parser
      .add_option("--as-of", arguments->eval.as_of, "Use this ISO 8601 time in place of the clock")
      ->type_name("TIMESTAMP");
  AddSandboxOptions(parser, arguments->eval.sandbox);
  for (CLI::Option* option : parser.get_options()) {
    const bool is_shared = option == parser.get_help_ptr() || option->get_name() == "--threads";
    if (option->nonpositional() && !is_shared) option->needs("project");
  }
  AddBenchmarkOptions(parser, arguments->benchmark);
  return [arguments](const app::Context& context) {
    if (arguments->project.project.empty()) {
      arguments->benchmark.threads = arguments->project.threads;
      return app::RunBenchmark(context, arguments->benchmark);
    }
    app::Session session(context, arguments->project);
    return app::Evaluate(session, arguments->eval);
  };
}

const Command kEval(41, "eval", "Plant faults, and measure what `check` would catch", DefineEval);

}  // namespace
}  // namespace firedamp::cli
