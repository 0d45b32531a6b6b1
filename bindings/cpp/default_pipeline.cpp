#include "bindings/cpp/default_pipeline.h"

#include <algorithm>

#include "core/fail.h"
#include "core/stages/all.h"

namespace isolume {
namespace {

// What the choices ask for, before there is a pipeline to apply them to.
class Wishes {
 public:
  explicit Wishes(const DefaultChoices& choices) : assignments_(choices.assignments) {}

  bool mention(std::string_view stage) const { return text_after(fmt::format("{}.", stage)).has_value(); }
  std::optional<std::string> value(std::string_view key) const { return text_after(fmt::format("{}=", key)); }

 private:
  std::optional<std::string> text_after(const std::string& prefix) const {
    const auto found = std::find_if(assignments_.rbegin(), assignments_.rend(),
                                    [&](const std::string& text) { return text.starts_with(prefix); });
    if (found == assignments_.rend()) return std::nullopt;
    return found->substr(prefix.size());
  }

  const std::vector<std::string>& assignments_;
};

std::string lut_stage_name(size_t index) { return index == 0 ? "lut" : fmt::format("lut_{}", index + 1); }

// How many LUTs, from the first, work on scene light; and whether the last of those maps it to a display.
std::pair<size_t, bool> scene_luts(size_t count, const Wishes& wishes) {
  const auto space = [&](size_t index, std::string_view end) {
    const std::string text = wishes.value(fmt::format("{}.{}", lut_stage_name(index), end)).value_or("srgb");
    return text == "raw" ? Transfer::srgb : parse_space(text, Transfer::srgb).transfer;
  };
  size_t index = 0;
  for (; index < count && !is_sdr_display(space(index, "input")); ++index) {
    const bool takes_scene = !is_hdr_display(space(index, "input"));
    if (is_sdr_display(space(index, "output")) || (takes_scene && is_hdr_display(space(index, "output")))) {
      return {index + 1, true};
    }
    if (!takes_scene || space(index, "input") == Transfer::linear) break;
  }
  return {index, false};
}

Encode default_encode(const Frame& frame, const DefaultChoices& choices, const Wishes& wishes,
                      bool keeps_encoding) {
  Encode encode;
  if (keeps_encoding && frame.tag.space.transfer != Transfer::linear && !wishes.value("encode.transfer")) {
    encode.transfer = transfer_name(frame.tag.space.transfer);
    encode.primaries = primaries_name(frame.tag.space.primaries);
  }
  if (wishes.value("tonemap.curve") == "bt2390") encode.transfer = "pq";
  if (is_hdr_display(parse_transfer(wishes.value("encode.transfer").value_or(encode.transfer))))
    encode.bits = 10;
  if (keeps_encoding && frame.tag.bits != 0) {
    // Codes that no stage has moved must come back as they were.
    encode.bits = std::max(frame.tag.bits, 8);
    encode.dither = "none";
  }
  if (choices.float_output) {
    encode.transfer = "linear";
    encode.bits = wishes.value("encode.format") ? Encode{}.bits : 32;
  } else if (wishes.value("encode.format")) {
    encode.bits = Encode{}.bits;
  }
  return encode;
}

}  // namespace

ChosenPipeline default_pipeline(const Frame& frame, const DefaultChoices& choices) {
  const Wishes wishes(choices);
  const bool display = frame.tag.light == Light::display && !wishes.mention("decode");
  const auto [early_luts, lut_maps] = scene_luts(choices.luts.size(), wishes);
  const std::string_view shown = display ? "the picture is display-referred already" : "";
  const std::string_view mapped = wishes.mention("colormap") ? "a colour map is shown instead" : shown;
  const auto encoding = wishes.value("encode.transfer");
  const bool stays_scene = encoding && is_log(parse_transfer(*encoding));
  const bool hdr_output = encoding && is_hdr_display(parse_transfer(*encoding));

  std::vector<Stage> stages;
  std::vector<std::string> left_out;
  const auto offer = [&](const Stage& stage, std::string_view reason_against) {
    if (reason_against.empty() || wishes.mention(stage.name())) {
      stages.push_back(stage);
    } else {
      left_out.push_back(fmt::format("{}: {}", stage.name(), reason_against));
    }
  };
  const auto add_luts = [&](size_t first, size_t end) {
    for (size_t index = first; index < end; ++index) {
      const auto layout = wishes.value(lut_stage_name(index) + ".layout");
      stages.emplace_back(Lut{.table = choices.luts[index], .layout = layout.value_or("auto")});
    }
  };

  // The registry's order places whatever else is asked for.
  for (const StageType* type : stage_types()) {
    if (type == &Ssao::type()) {
      offer(Ssao{}, !frame.depth ? "the frame has no depth" : !frame.camera ? "no camera was given" : "");
    } else if (type == &Exposure::type()) {
      if (mapped.empty() || wishes.mention("exposure")) stages.emplace_back(Exposure{});
    } else if (type == &Bloom::type()) {
      offer(Bloom{}, frame.color.shape().pixels() == 1 ? "one pixel has no neighbours" : mapped);
    } else if (type == &Tonemap::type()) {
      add_luts(0, early_luts);
      offer(Tonemap{.curve = hdr_output ? "bt2390" : "agx"}, !mapped.empty() ? mapped
                                                             : lut_maps      ? "the LUT maps to the display"
                                                             : stays_scene   ? "the output is log"
                                                                             : "");
    } else if (type == &Lut::type()) {
      add_luts(early_luts, choices.luts.size());
    } else if (type == &Encode::type()) {
      const bool sets_space =
          lut_maps || wishes.mention("tonemap") || wishes.mention("colormap") || wishes.value("lut.output");
      stages.emplace_back(default_encode(frame, choices, wishes, display && !sets_space));
    } else if (wishes.mention(type->name)) {
      stages.emplace_back(*type, Values{});
    }
  }
  return {Pipeline(std::move(stages)).replace_text(choices.assignments), std::move(left_out)};
}

}  // namespace isolume
