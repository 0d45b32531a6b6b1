// Pipelines as TOML text. docs/recipes.md describes the format.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "bindings/cpp/default_pipeline.h"

namespace isolume {

inline constexpr int kRecipeVersion = 1;

// Where a recipe's LUT files are counted from. Without one the text is self-contained: it holds every table.
using RecipeFolder = std::optional<std::filesystem::path>;

// Text that parse_recipe turns into a pipeline with the same bits. A LUT is embedded unless its file still
// holds the same table.
std::string format_recipe(const Pipeline& pipeline, const RecipeFolder& folder = {});
// Errors name the line.
Pipeline parse_recipe(std::string_view text, const RecipeFolder& folder = {});

// LUT files are counted from the recipe's own folder.
void save_recipe(const std::filesystem::path& path, const Pipeline& pipeline);
Pipeline load_recipe(const std::filesystem::path& path);

// The recipe with the LUTs added and the assignments applied. A stage that an assignment names and the recipe
// lacks is added where a pipeline usually has it.
Pipeline amend_recipe(const Pipeline& recipe, const DefaultChoices& choices);

// The files that the pipeline's stages were read from.
std::vector<std::filesystem::path> files_of(const Pipeline& pipeline);

}  // namespace isolume
