#include "dispatch/text/scopes.hpp"

#include <algorithm>

#include "dispatch/text/text.hpp"
#include "dispatch/types/slots.hpp"

namespace mulcast::detail {
namespace {

/// Looks in `scope` and in its bases.
const Symbol* symbol_in(const Scope* scope, std::string_view name) {
  for (; scope != nullptr; scope = scope->base) {
    const auto entry = scope->symbols.find(name);
    if (entry != scope->symbols.end()) return &entry->second;
  }
  return nullptr;
}

/// Looks up a name that follows `scope::`.
const Symbol* find_qualified(const Scope* scope, std::string_view name) {
  const Symbol* symbol = symbol_in(scope, name);
  if (scope == nullptr) return nullptr;
  for (const Scope::Import& entry : scope->imports) {
    if (symbol == nullptr) symbol = symbol_in(entry.scope, name);
  }
  return symbol;
}

/// Looks in `scope` and outward. The name of the innermost scope hides the others.
const Symbol* find_unqualified(const Scope* scope, std::string_view name) {
  const Symbol* found = nullptr;
  std::size_t found_depth = 0;
  const auto search = [&](const Scope* candidate, std::size_t depth) {
    if (found != nullptr && depth <= found_depth) return;
    if (const Symbol* symbol = symbol_in(candidate, name)) {
      found = symbol;
      found_depth = depth;
    }
  };
  for (; scope != nullptr; scope = scope->outer) {
    search(scope, scope->depth);
    for (const Scope::Import& entry : scope->imports) search(entry.scope, entry.depth);
  }
  return found;
}

/// Returns the depth of the innermost scope that encloses both.
std::size_t find_common_depth(const Scope* a, const Scope* b) {
  while (a != b) {
    const Scope*& deeper = a->depth > b->depth ? a : b;
    deeper = deeper->outer;
  }
  return a->depth;
}

}  // namespace

std::optional<Shape> make_array_shape(Shape element, std::uint32_t length) {
  if (length == 0 || length > limits::components / element.components) return std::nullopt;
  return Shape{element.kind == Class::structure ? Class::structure : Class::array,
               element.component, 1, 1, element.components * length};
}

Shape get_constant_shape(const Type& type) {
  Shape shape = type.shape();
  if (dispatch::innermost(type).shape().kind == Class::structure) shape.kind = Class::structure;
  return shape;
}

std::optional<Shape> Declared::get_shape() const {
  if (is_opaque || buffer || !failure.status.ok()) return std::nullopt;
  std::optional<Shape> result = shape;
  if (structure != nullptr) {
    const Structure::Layout& layout = structure->layouts.begin()->second;
    if (!layout.failure.status.ok() || !layout.packed.has_type) return std::nullopt;
    result = layout.packed.type.shape();
  }
  for (const Length& length : lengths) {
    if (result) result = make_array_shape(*result, length.value);
  }
  return result;
}

std::uint32_t Declared::count_descriptors() const {
  if (buffer) return buffer_count.value_or(1);
  std::uint64_t count = 1;
  for (const Length& length : lengths)
    count = std::min<std::uint64_t>(count * length.value, UINT32_MAX);
  return static_cast<std::uint32_t>(count);
}

Status Scopes::import_namespace(const Scope& imported) {
  std::vector<Scope::Import> entries = imported.imports;
  entries.push_back({&imported, 0});
  for (const Scope::Import& entry : entries) {
    if (std::ranges::contains(current_->imports, entry.scope, &Scope::Import::scope)) continue;
    current_->imports.push_back({entry.scope, find_common_depth(current_, entry.scope)});
  }
  std::size_t count = 0;
  for (const Scope* scope = current_; scope != nullptr; scope = scope->outer)
    count += scope->imports.size();
  return count <= limits::nesting ? Status()
                                  : past_limit("scope", limits::nesting, "using-directives");
}

const Symbol* Scopes::read(TokenStream& tokens) const {
  TokenStream ahead = tokens;
  const Scope* scope = ahead.accept("::") ? &all_.front() : current_;
  const std::string_view first = ahead.take().text;
  const Symbol* symbol = find_unqualified(scope, first);
  if (symbol == nullptr) symbol = symbol_in(&exposed_, first);
  while (symbol != nullptr && ahead.accept("::")) {
    symbol = find_qualified(symbol->scope, ahead.take().text);
  }
  if (symbol != nullptr) tokens = ahead;
  return symbol;
}

}  // namespace mulcast::detail
