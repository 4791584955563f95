#include "dispatch/api/c_effect_options.hpp"

#include <algorithm>
#include <span>
#include <string>

#include "dispatch/textures/resource.hpp"

namespace mulcast::c_api {
namespace {

Result<std::string> call_include_handler(const mulcast_effect_options& options,
                                         std::string_view path) {
  const char* text = nullptr;
  std::size_t text_bytes = 0;
  mulcast_message message = {"no cause"};
  const mulcast_error error = options.read_include(
      options.include_context, std::string(path).c_str(), &text, &text_bytes, &message);
  if (error == MULCAST_ERROR_MEMORY) return detail::out_of_memory();
  if (error != MULCAST_OK) {
    message.text[sizeof(message.text) - 1] = '\0';
    return Status(Error::resource, message.text);
  }
  if (text_bytes == 0) return std::string();
  if (text == nullptr) return Status(Error::resource, "a null text");
  // One byte past the limit is enough to report it.
  return std::string(text, std::min(text_bytes, limits::source_bytes + 1));
}

}  // namespace

bool validate_path(detail::Arguments& check, const char* path, const char* name) {
  return check.present(path, name) &&
         (dispatch::is_path(path) ||
          check.refuse(Error::resource, name, "", " is not a path in UTF-8, or is too long"));
}

bool validate_effect_options(detail::Arguments& check, const mulcast_effect_options* options) {
  if (options == nullptr) return true;
  if ((options->define_count > 0 && !check.present(options->defines, "options.defines")) ||
      (options->include_directory_count > 0 &&
       !check.present(static_cast<const void*>(options->include_directories),
                      "options.include_directories"))) {
    return false;
  }
  return check.within(options->stage, MULCAST_STAGE_ANY, MULCAST_STAGE_MESH, "options.stage") &&
         std::ranges::all_of(std::span(options->defines, options->define_count),
                             [&](const mulcast_define& define) {
                               return check.present(define.name, "the name of a define");
                             }) &&
         std::ranges::all_of(
             std::span(options->include_directories, options->include_directory_count),
             [&](const char* path) { return validate_path(check, path, "an include directory"); });
}

EffectOptions convert_effect_options(const mulcast_effect_options* options) {
  if (options == nullptr) return {};
  EffectOptions converted{.enable_16bit_types = options->enable_16bit_types != 0,
                          .row_major = options->row_major != 0,
                          .stage = static_cast<ShaderStage>(options->stage)};
  for (const mulcast_define& define : std::span(options->defines, options->define_count)) {
    converted.defines.push_back({define.name, define.value != nullptr ? define.value : "1"});
  }
  for (const char* path :
       std::span(options->include_directories, options->include_directory_count)) {
    converted.include_directories.emplace_back(path);
  }
  if (options->read_include != nullptr) {
    converted.include_handler = [options](std::string_view path) {
      return call_include_handler(*options, path);
    };
  }
  return converted;
}

}  // namespace mulcast::c_api
