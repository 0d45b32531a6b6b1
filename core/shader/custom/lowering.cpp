#include "core/shader/custom/lowering.h"

#include <algorithm>
#include <set>

#include "core/shader/custom/source.h"
#include "core/shader/custom/values.h"

namespace isolume::custom {
namespace {

using namespace spv;

constexpr size_t kMostStatements = 1000000;
// A loop is unrolled if it ends within so many rounds and nodes, and the program is not large already.
constexpr size_t kMostUnrolledRounds = 32, kMostUnrolledNodes = 1500, kNoUnrollingFromNode = 4000;
constexpr uint32_t kReturn = 0;  // the label that a return branches to

// Cells that no variable has: how often the pixel's loops have repeated, and its result.
constexpr size_t kRepeatsCell = 0;
constexpr size_t kOutputCells = 1;

// The pixels that take one way through the code, and what their variables hold.
struct Path {
  Id mask;
  Scalars cells;
  uint32_t from = 0;  // the block that they come from
};

// A function, or a loop in it, while its blocks are lowered.
struct Region {
  const Function& function;
  size_t result_cells;
  std::map<uint32_t, std::vector<Path>> waiting;  // by the label that they go to

  std::vector<Path> take(uint32_t label) { return std::exchange(waiting[label], {}); }
};

class Lowering {
 public:
  Lowering(const Module& module, size_t image_count, Builder& builder)
      : module_(module),
        image_count_(image_count),
        builder_(builder),
        start_{builder.truth(true), Scalars(kOutputCells + 4, builder.literal(0))},
        values_(module, builder, start_.cells) {}

  void run() {
    Path path = start_;
    try {
      call(module_.functions.at(module_.entry), 0, path);
    } catch (const Error& error) {
      if (line_ == 0) throw;
      fail("line {}: {}", line_, error.what());
    }
    for (uint32_t channel = 0; channel < 4; ++channel) {
      const Id value = path.cells[kOutputCells + channel];
      if (value != builder_.input(Op::color, channel)) builder_.effect(Op::output, value, channel);
    }
    // Only the budget keeps a pixel from reaching the end.
    if (has_loops_) builder_.effect(Op::fault, builder_.apply(Op::bit_not, path.mask));
  }

 private:
  Id mask_of(const std::vector<Path>& paths) {
    Id mask = builder_.truth(false);
    for (const Path& path : paths) mask = builder_.apply(Op::bit_or, mask, path.mask);
    return mask;
  }

  // A pixel that is on none of the paths keeps `otherwise`.
  Path merge(const std::vector<Path>& paths, const Scalars& otherwise) {
    Path merged{mask_of(paths), otherwise};
    for (const Path& path : paths) {
      for (size_t i = 0; i < otherwise.size(); ++i) {
        if (path.cells[i] != otherwise[i])
          merged.cells[i] = builder_.select(path.mask, path.cells[i], merged.cells[i]);
      }
    }
    return merged;
  }

  Scalars call(const Function& function, size_t result_size, Path& path) {
    Region region{function, path.cells.size()};
    path.cells.resize(region.result_cells + result_size, builder_.literal(0));
    region.waiting[function.blocks.front().label] = {path};
    lower_blocks(region, function.blocks);
    const std::vector<Path> returns = region.take(kReturn);
    path = merge(returns, returns.empty() ? path.cells : returns.front().cells);
    const auto first = path.cells.begin() + static_cast<ptrdiff_t>(region.result_cells);
    Scalars result(first, first + static_cast<ptrdiff_t>(result_size));
    path.cells.resize(region.result_cells);
    return result;
  }

  void lower_blocks(Region& region, std::span<const Block> blocks) {
    for (auto block = blocks.begin(); block != blocks.end();) {
      const auto end =
          block->loop_merge == 0 ? block + 1 : std::ranges::find(blocks, block->loop_merge, &Block::label);
      if (const std::vector<Path> paths = region.take(block->label); !paths.empty()) {
        if (block->loop_merge == 0) {
          lower_block(region, *block, paths);
        } else {
          const Path entry = merge(paths, paths.front().cells);
          bool done = unroll_loop(region, {block, end}, entry);
          while (!done) done = lower_loop(region, {block, end}, entry);
        }
      }
      block = end;
    }
  }

  // Gives the paths that go round again. Those that leave the loop wait in `body`.
  std::vector<Path> lower_round(Region& body, std::span<const Block> blocks, const std::vector<Path>& paths) {
    lower_block(body, blocks.front(), paths);
    lower_blocks(body, blocks.subspan(1));
    std::vector<Path> repeating = body.take(blocks.front().label);
    for (Path& path : repeating) {
      Id& repeats = path.cells[kRepeatsCell];
      const Id allowed = builder_.apply(Op::uint_less, repeats, builder_.literal(kLoopBudget));
      path.mask = builder_.apply(Op::bit_and, path.mask, allowed);
      repeats = builder_.apply(Op::int_add, repeats, builder_.literal(1));
    }
    return repeating;
  }

  // False if the loop is not seen to end soon; nothing uses the attempt then.
  bool unroll_loop(Region& outer, std::span<const Block> blocks, const Path& entry) {
    const size_t most_nodes = std::min(builder_.nodes().size() + kMostUnrolledNodes, kNoUnrollingFromNode);
    Region body{outer.function, outer.result_cells};
    std::vector<Path> paths{entry};
    for (size_t round = 0; !paths.empty(); ++round) {
      if (round > kMostUnrolledRounds || builder_.nodes().size() > most_nodes)
        kept_loops_.insert(blocks.front().label);
      if (kept_loops_.contains(blocks.front().label)) return false;
      paths = lower_round(body, blocks, paths);
    }
    for (const auto& [label, leaving] : body.waiting)
      std::ranges::copy(leaving, std::back_inserter(outer.waiting[label]));
    return true;
  }

  // Which cells a loop changes shows only when it is lowered. If it changes one that was taken to be
  // constant, this gives false; nothing uses the attempt then, and the next one knows more.
  bool lower_loop(Region& outer, std::span<const Block> blocks, const Path& entry) {
    has_loops_ = true;
    const Block& header = blocks.front();
    std::set<size_t>& changing = changing_cells_[{header.label, entry.cells.size()}];
    Path start{builder_.variable(entry.mask), entry.cells};
    for (const size_t cell : changing) start.cells[cell] = builder_.variable(entry.cells[cell]);
    std::map<uint32_t, Id> gone;  // the pixels that have left, by where to
    for (const uint32_t label : {header.loop_merge, kReturn})
      gone[label] = builder_.variable(builder_.truth(false));

    const Id loop = builder_.begin_loop(start.mask);
    Region body{outer.function, outer.result_cells};
    std::vector<Path> ends = lower_round(body, blocks, {start});
    std::map<Id, Id> next{{start.mask, mask_of(ends)}};
    for (const auto& [label, mask] : gone) {
      const std::vector<Path>& leaving = body.waiting[label];
      if (!leaving.empty()) next[mask] = builder_.apply(Op::bit_or, mask, mask_of(leaving));
      ends.insert(ends.end(), leaving.begin(), leaving.end());
    }
    const Scalars after = merge(ends, start.cells).cells;
    bool complete = true;
    for (size_t cell = 0; cell < after.size(); ++cell) {
      if (after[cell] == start.cells[cell]) continue;
      if (changing.insert(cell).second) {
        complete = false;
      } else {
        next[start.cells[cell]] = after[cell];
      }
    }
    builder_.end_loop(loop, next);
    for (const auto& [label, mask] : gone) {
      if (complete && next.contains(mask)) outer.waiting[label].push_back({mask, start.cells});
    }
    return complete;
  }

  void lower_block(Region& region, const Block& block, const std::vector<Path>& paths) {
    Path path = merge(paths, paths.front().cells);
    const auto branch = [&](uint32_t label, Id condition) {
      const Id mask = builder_.apply(Op::bit_and, path.mask, condition);
      if (builder_.bits_of(mask) != 0U) region.waiting[label].push_back({mask, path.cells, block.label});
    };
    const auto scalar_of = [&](uint32_t id) { return values_.value(id).scalars.front(); };
    for (const Statement& statement : block.statements) {
      const auto& [op, operands, line] = statement;
      if (line > 0 && line < kFirstForeignLine) line_ = line;
      if (++statements_ > kMostStatements) fail("the function is too large once its calls are inlined");
      if (op == OpBranch) {
        branch(operands[0], builder_.truth(true));
      } else if (op == OpBranchConditional) {
        branch(operands[1], scalar_of(operands[0]));
        branch(operands[2], builder_.apply(Op::bit_not, scalar_of(operands[0])));
      } else if (op == OpSwitch) {
        Id any = builder_.truth(false);
        for (size_t i = 2; i < operands.size(); i += 2) {
          const Id matches =
              builder_.apply(Op::int_equal, scalar_of(operands[0]), builder_.literal(operands[i]));
          branch(operands[i + 1], matches);
          any = builder_.apply(Op::bit_or, any, matches);
        }
        branch(operands[1], builder_.apply(Op::bit_not, any));
      } else if (op == OpReturn || op == OpReturnValue) {
        if (op == OpReturnValue)
          std::ranges::copy(values_.value(operands[0]).scalars, &path.cells[region.result_cells]);
        branch(kReturn, builder_.truth(true));
      } else if (op == OpPhi) {
        values_.define(operands[1], operands[0], phi(operands.subspan(2), paths));
      } else if (op == OpFunctionCall) {
        values_.define(operands[1], operands[0], lower_call(operands, path));
      } else if (op != OpSelectionMerge && op != OpLoopMerge && op != OpUnreachable) {
        values_.execute(statement, path.cells);
      }
    }
  }

  // `choices` holds pairs of a value and the block that it comes from.
  Scalars phi(std::span<const uint32_t> choices, const std::vector<Path>& paths) {
    std::vector<Path> chosen;
    for (size_t i = 0; i < choices.size(); i += 2) {
      for (const Path& path : paths) {
        if (path.from == choices[i + 1]) chosen.push_back({path.mask, values_.value(choices[i]).scalars});
      }
    }
    return merge(chosen, chosen.at(0).cells).cells;
  }

  Scalars lower_call(std::span<const uint32_t> operands, Path& path) {
    const Function& function = module_.functions.at(operands[2]);
    const std::span<const uint32_t> arguments = operands.subspan(3);
    if (!function.name.starts_with(kReservedPrefix)) {
      for (size_t i = 0; i < arguments.size(); ++i) values_.bind(function.parameters[i], arguments[i]);
      return call(function, values_.type(operands[0]).size, path);
    }
    // A macro can paste together a reserved name; only the library's own functions are operations.
    if (function.blocks.front().statements.back().line < kFirstForeignLine)
      fail("the name {} is reserved", function.name);
    Scalars scalars;
    for (const uint32_t id : arguments)
      std::ranges::copy(values_.argument(id, path.cells), std::back_inserter(scalars));
    return primitive(std::string_view(function.name).substr(kReservedPrefix.size()), scalars, path);
  }

  // The functions at the top of library.glsl.
  Scalars primitive(std::string_view name, const Scalars& arguments, Path& path) {
    const auto fixed = [&](size_t count) {
      const auto number = builder_.bits_of(arguments.at(0));
      if (!number || *number >= count)
        fail("an image is a name in quotes, and cannot be chosen while the pass runs");
      return *number;
    };
    if (name == "constant" || name == "parameter")
      return {builder_.input(Op::constant, fixed(kConstantWords))};
    if (name == "color") return {builder_.input(Op::color, fixed(4))};
    if (name == "place") return {builder_.input(Op::column), builder_.input(Op::row)};
    Scalars result;
    if (name == "size") {
      for (const size_t word : {kSizeWords, kSizeWords + 1}) {
        result.push_back(builder_.input(Op::constant, static_cast<uint32_t>(word) + 2 * fixed(image_count_)));
      }
    } else if (name == "load") {
      for (uint32_t channel = 0; channel < 4; ++channel) {
        result.push_back(
            builder_.input(Op::load, 4 * fixed(image_count_) + channel, arguments[1], arguments[2]));
      }
    } else if (name == "output") {
      std::ranges::copy(arguments, &path.cells[kOutputCells]);
    } else {
      for (const Op op : {Op::inverse, Op::sqrt, Op::cbrt, Op::exp2, Op::log2, Op::pow, Op::sin_turns,
                          Op::cos_turns, Op::hash}) {
        if (op_name(op) == name)
          result = {builder_.apply(op, arguments[0], op == Op::pow ? arguments[1] : kNoId)};
      }
    }
    return result;
  }

  const Module& module_;
  size_t image_count_;
  Builder& builder_;
  Path start_;
  ValueTable values_;
  // By a loop's header and the number of cells in use at it.
  std::map<std::pair<uint32_t, size_t>, std::set<size_t>> changing_cells_;
  std::set<uint32_t> kept_loops_;  // the headers of those that did not unroll
  bool has_loops_ = false;
  size_t statements_ = 0;
  int line_ = 0;  // the last of the user's own that was reached
};

}  // namespace

void lower(const Module& module, size_t image_count, Builder& builder) {
  Lowering(module, image_count, builder).run();
}

}  // namespace isolume::custom
