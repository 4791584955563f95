#include "dispatch/text/registers.hpp"

#include <algorithm>
#include <string>
#include <tuple>

#include "dispatch/text/text.hpp"
#include "dispatch/types/packing.hpp"

namespace mulcast::detail {
namespace {

/// Takes a word such as `t3`, whose letter is one of `letters`. `what` describes it to the user. As
/// in DXC, a letter alone has the index 0.
Register read_register_name(TokenStream& tokens, std::string_view letters, std::string_view what) {
  const std::string word = lower_case(tokens.peek().text);
  const std::optional<std::uint32_t> index =
      word.size() > 1 ? decimal<std::uint32_t>(word.substr(1)) : 0;
  if (word.empty() || !letters.contains(word[0]) || !index) tokens.fail_expecting(what);
  tokens.take();
  return {.letter = word[0], .index = index.value_or(0)};
}

/// Takes `.y`, if it is next. Returns the offset of that component of the constant register
/// `index`.
std::size_t read_component_offset(TokenStream& tokens, const Token& name, std::uint32_t index,
                                  std::string_view keyword) {
  if (index >= limits::type_bytes / register_bytes) {
    tokens.report(name, past_limit(keyword, limits::type_bytes, "bytes"));
  }
  std::size_t component = 0;
  if (tokens.accept(".")) {
    const std::string letter = lower_case(tokens.peek().text);
    component =
        letter.size() == 1 ? std::string_view("xyzwrgba").find(letter) : std::string_view::npos;
    if (component == std::string_view::npos) tokens.fail_expecting("x, y, z or w");
    tokens.take();
  }
  return index * register_bytes + component % 4 * sizeof(float);
}

/// Returns the stage of `vs` or `vs_5_0`, or `ShaderStage::any` if `word` is no profile.
ShaderStage find_stage(std::string_view word) {
  constexpr std::string_view prefixes[] = {"vs", "hs", "ds", "gs", "ps", "cs", "as", "ms"};
  const auto* const found = std::ranges::find(prefixes, lower_case(word.substr(0, word.find('_'))));
  return static_cast<ShaderStage>(found == std::end(prefixes) ? 0 : found - prefixes + 1);
}

/// Shader models 1 to 3, as in `vs_2_0`, have no constant buffers.
bool is_direct3d9_profile(std::string_view word) {
  return word.size() > 3 && word[2] == '_' && word[3] >= '1' && word[3] <= '3';
}

std::uint32_t read_space(TokenStream& tokens) {
  constexpr std::string_view prefix = "space";
  const std::string word = lower_case(tokens.peek().text);
  const std::optional<std::uint32_t> space =
      word.starts_with(prefix) ? decimal<std::uint32_t>(word.substr(prefix.size())) : std::nullopt;
  if (!space) tokens.fail_expecting("a register space such as space1");
  tokens.take();
  return space.value_or(0);
}

bool has_use(const Register& entry, RegisterUse use) {
  if (use == RegisterUse::offset) return entry.letter == 'c';
  return entry.letter == 0 ||
         std::string_view(use == RegisterUse::binding ? "btu" : "s").contains(entry.letter);
}

}  // namespace

void read_register(TokenStream& tokens, std::vector<Register>& registers) {
  tokens.expect("(");
  const std::string_view profile = tokens.peek().text;
  const ShaderStage stage = find_stage(profile);
  if (stage != ShaderStage::any) {
    tokens.take();
    tokens.expect(",");
  }
  Register entry;
  const Token name = tokens.peek();
  const bool has_only_space = lower_case(name.text).starts_with("space");
  if (!has_only_space)
    entry = read_register_name(tokens, "bcistu", "a register such as b0, t0 or c0");
  if (entry.letter == 'c')
    entry.offset_bytes = read_component_offset(tokens, name, entry.index, "register");
  if (tokens.at("[")) tokens.skip_brackets("[");  // DXC reads `c3[2]` as `c3`.
  if (has_only_space || tokens.accept(",")) entry.space = read_space(tokens);
  tokens.expect(")");
  entry.stage = stage;
  if (!is_direct3d9_profile(profile)) registers.push_back(entry);
}

std::size_t read_packoffset(TokenStream& tokens) {
  tokens.expect("(");
  const Token name = tokens.peek();
  const std::uint32_t index = read_register_name(tokens, "c", "a register such as c0").index;
  const std::size_t offset_bytes = read_component_offset(tokens, name, index, "packoffset");
  tokens.expect(")");
  return offset_bytes;
}

RegisterSelection select_register(std::span<const Register> registers, RegisterUse use,
                                  ShaderStage stage) {
  const bool takes_all_stages = stage == ShaderStage::any && use != RegisterUse::offset;
  const auto get_key = [](const Register& entry) {
    return std::tuple(entry.letter, entry.index, entry.space, entry.offset_bytes);
  };
  RegisterSelection selection;
  for (const ShaderStage candidate : {stage, ShaderStage::any}) {
    for (const Register& entry : registers) {
      if (!has_use(entry, use) || (entry.stage != candidate && !takes_all_stages)) continue;
      if (selection.selected != nullptr && get_key(*selection.selected) != get_key(entry))
        selection.is_ambiguous = true;
      selection.selected = &entry;
    }
    if (selection.selected != nullptr) break;
  }
  return selection;
}

}  // namespace mulcast::detail
