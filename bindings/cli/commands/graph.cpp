#include "bindings/cli/job_options.h"
#include "core/fail.h"
#include "core/graph/plan_text.h"

namespace isolume::cli {
namespace {

struct GraphCommand {
  JobOptions job;
  std::string input = "demo";
  bool dot = false, taps = false, unfused = false;
};

void print_plan(const GraphCommand& command) {
  const Frame frame = command.job.read_frame(command.input);
  const auto plan = command.job.choose_pipeline(frame).pipeline.plan(frame, command.taps, !command.unfused);
  fmt::print("{}", command.dot ? plan_dot(*plan) : plan_text(*plan));
}

}  // namespace

void add_graph(CLI::App& app) {
  CLI::App* subcommand =
      app.add_subcommand("graph", "Show the plan: passes, images, fusion, reuse and memory");
  const auto command = std::make_shared<GraphCommand>();
  subcommand->add_option("input", command->input, "An image file, or demo[:WxH] or chart[:WxH]")
      ->capture_default_str();
  subcommand->add_flag("--dot", command->dot, "For Graphviz: isolume graph --dot | dot -Tsvg > plan.svg");
  subcommand->add_flag("--taps", command->taps, "The plan that keeps every pass's output");
  subcommand->add_flag("--unfused", command->unfused, "The plan with a dispatch for each pass");
  command->job.add_to(*subcommand);
  subcommand->callback([command] { print_plan(*command); });
}

}  // namespace isolume::cli
