#include "core/shader/custom/schedule.h"

#include <algorithm>
#include <set>

#include "core/fail.h"

namespace isolume::custom {
namespace {

constexpr size_t kMostOperations = 20000;

bool is_effect(Op op) { return op == Op::output || op == Op::fault; }

bool makes_value(const Node& node) {
  return !is_effect(node.op) && node.op != Op::loop && node.op != Op::repeat && node.variable == kNoId;
}

// Literals come first, since they are shared across loops. Effects are last already.
std::vector<Id> live_nodes(const Builder& builder) {
  std::set<Id> live;
  std::vector<Id> pending;
  for (Id id = 0; id < static_cast<Id>(builder.nodes().size()); ++id) {
    if (is_effect(builder.node(id).op)) pending.push_back(id);
  }
  while (!pending.empty()) {
    const Id id = pending.back();
    pending.pop_back();
    if (id == kNoId || !live.insert(id).second) continue;
    const Node& node = builder.node(id);
    pending.insert(pending.end(), node.operands.begin(), node.operands.end());
    pending.insert(pending.end(), node.needs.begin(), node.needs.end());
  }
  std::vector<Id> order;
  for (const bool literals : {true, false}) {
    for (const Id id : live) {
      if ((builder.node(id).op == Op::literal) == literals) order.push_back(id);
    }
  }
  return order;
}

// For each value, the last node that needs its register: one that a loop uses is kept to the loop's end.
std::map<Id, Id> last_uses(const Builder& builder, const std::vector<Id>& order) {
  std::map<Id, Id> last;
  std::vector<Id> open_loops;
  for (const Id id : order) {
    const Node& node = builder.node(id);
    if (node.op == Op::loop) open_loops.push_back(id);
    if (node.op == Op::repeat) open_loops.pop_back();
    for (const Id used : {node.operands[0], node.operands[1], node.operands[2], node.variable}) {
      const auto loop = std::ranges::upper_bound(open_loops, used);
      if (used != kNoId) last[used] = loop == open_loops.end() ? id : builder.node(*loop).needs.front();
    }
  }
  return last;
}

// The register of each value.
std::map<Id, int> assign_registers(const Builder& builder, const std::vector<Id>& order, Program& program) {
  std::map<Id, int> registers;
  const auto is_uniform = [&](Id id) { return id == kNoId || registers.contains(id); };
  for (const Id id : order) {
    const Node& node = builder.node(id);
    const bool varies = node.op == Op::color || node.op == Op::column || node.op == Op::copy;
    if (makes_value(node) && !varies && std::ranges::all_of(node.operands, is_uniform)) {
      registers[id] = program.uniform_registers++;
    }
  }
  program.registers = program.uniform_registers;
  const std::map<Id, Id> last = last_uses(builder, order);
  std::multimap<Id, int> taken;  // by the node after which they are free
  std::vector<int> free;
  for (const Id id : order) {
    if (!makes_value(builder.node(id)) || registers.contains(id)) continue;
    for (; !taken.empty() && taken.begin()->first <= id; taken.erase(taken.begin())) {
      free.push_back(taken.begin()->second);
    }
    if (free.empty()) free.push_back(program.registers++);
    taken.emplace(last.at(id), registers[id] = free.back());
    free.pop_back();
  }
  return registers;
}

}  // namespace

Program schedule(const Builder& builder) {
  const std::vector<Id> order = live_nodes(builder);
  if (order.size() > kMostOperations) {
    fail("the function has {} operations once its calls are inlined; the limit is {}", order.size(),
         kMostOperations);
  }
  Program program{.table = builder.table()};
  const std::map<Id, int> registers = assign_registers(builder, order, program);
  if (program.registers > kMostRegisters) {
    fail("the function holds {} values at once; the limit is {}", program.registers, kMostRegisters);
  }
  const auto register_of = [&](Id id) { return registers.contains(id) ? registers.at(id) : kNoRegister; };
  std::vector<uint32_t> open_loops;
  for (const Id id : order) {
    const Node& node = builder.node(id);
    const auto index = static_cast<uint32_t>(program.operations.size());
    Operation operation{node.op, register_of(node.variable != kNoId ? node.variable : id), {}, node.number};
    std::ranges::transform(node.operands, operation.operands, register_of);
    if (node.op == Op::loop) {
      open_loops.push_back(index);
    } else if (node.op == Op::fault) {
      program.has_loops = true;
    } else if (node.op == Op::repeat) {
      operation.number = open_loops.back();
      program.operations[operation.number].number = index;
      open_loops.pop_back();
    } else if (node.op == Op::load) {
      std::vector<size_t>& reads = program.reads;
      const auto slot = static_cast<uint32_t>(std::ranges::find(reads, node.number / 4) - reads.begin());
      if (slot == reads.size()) reads.push_back(node.number / 4);
      operation.number = 4 * slot + node.number % 4;
    }
    program.operations.push_back(operation);
  }
  return program;
}

}  // namespace isolume::custom
