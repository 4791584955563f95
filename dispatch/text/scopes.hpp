// What the names of a text stand for, before any packing gives them a layout.
#pragma once

#include <mulcast/effect.hpp>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "dispatch/text/constant_values.hpp"
#include "dispatch/text/tokens.hpp"
#include "dispatch/types/packing.hpp"

namespace mulcast::detail {

struct Scope;

/// A struct is laid out where it is defined, in each packing that the text may need. Its errors are
/// kept, and reported only where a variable needs its layout.
struct Structure {
  struct Layout {
    Packed packed;
    Failure failure{};
  };

  Token brace;
  Scope* scope = nullptr;
  std::map<Packing, Layout> layouts{};
};

struct Length {
  Token where;
  /// 0 for `[]`, until an initializer says more.
  std::uint32_t value = 0;
  /// Why there is no value. That matters only if the array needs a layout.
  Failure failure{};
};

/// A type as the text spells it.
struct Declared {
  Token start{};
  /// Of a scalar, vector, matrix or object.
  Shape shape{};
  std::optional<Order> order{};
  const Structure* structure = nullptr;
  /// Outermost first.
  std::vector<Length> lengths{};
  /// A sampler, a state block or another resource that has no `Type` and takes no bytes.
  bool is_opaque = false;
  /// Set for `ConstantBuffer<T>` and the like, where all the above describes `T`.
  std::optional<BufferKind> buffer{};
  /// The name of the built-in type, if it is a resource that has a register.
  std::string_view resource_type_name{};
  /// For an array of buffers, the product of the lengths; 0 if one is unknown.
  std::optional<std::uint32_t> buffer_count{};
  /// Whether it is a `min16float` or one of its kin, with 32 bits.
  bool is_min_precision = false;
  /// Why the name is no type. That matters only if a variable needs the layout.
  Failure failure{};

  /// Whether `shape` is all there is to say of it.
  [[nodiscard]] bool is_basic() const {
    return structure == nullptr && lengths.empty() && !is_opaque && !buffer && failure.status.ok();
  }
  /// The shape of a constant of this type, if there can be one.
  [[nodiscard]] std::optional<Shape> get_shape() const;
  /// The number of resources or buffers that a variable of this type declares; 0 if it is
  /// unbounded.
  [[nodiscard]] std::uint32_t count_descriptors() const;
};

/// Returns the shape of `element[length]`, unless that is empty or past `limits::components`. An
/// array of structs has `Class::structure`, since its components may differ.
std::optional<Shape> make_array_shape(Shape element, std::uint32_t length);

/// Returns the shape that a constant of `type` has.
Shape get_constant_shape(const Type& type);

struct Symbol {
  std::optional<Declared> type{};
  std::optional<Constant> constant{};
  /// Of a struct, an enum or a namespace.
  Scope* scope = nullptr;
};

struct Scope {
  /// From `using namespace`. The names count as those of the enclosing scope at `depth`.
  struct Import {
    const Scope* scope;
    std::size_t depth;
  };

  Scope* outer = nullptr;
  /// The number of scopes around it.
  std::size_t depth = 0;
  std::vector<Import> imports{};
  /// Of the struct that this one derives from.
  const Scope* base = nullptr;
  std::size_t base_count = 0;
  std::map<std::string_view, Symbol> symbols{};
};

class Scopes {
 public:
  Scopes() : current_(&all_.emplace_back()) {}
  Scopes(const Scopes&) = delete;
  Scopes& operator=(const Scopes&) = delete;

  [[nodiscard]] Scope& current() const { return *current_; }
  /// A new scope inside the current one.
  Scope& add() { return all_.emplace_back(Scope{current_, current_->depth + 1}); }
  void enter(Scope& scope) { current_ = &scope; }
  void leave() { current_ = current_->outer; }

  /// Lets a struct that is defined inside another be named outside it, unless something else is.
  void expose(std::string_view name, const Symbol& symbol) {
    exposed_.symbols.emplace(name, symbol);
  }

  /// Executes `using namespace` in the current scope. Fails past `limits::nesting` visible imports.
  Status import_namespace(const Scope& imported);

  /// Takes `name` or `outer::name`. Takes nothing and gives null if that is not declared.
  const Symbol* read(TokenStream& tokens) const;

 private:
  std::deque<Scope> all_;
  Scope exposed_;
  Scope* current_;
};

}  // namespace mulcast::detail
