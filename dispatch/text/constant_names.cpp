// The names of types and constants inside an expression.
#include "dispatch/text/constants.hpp"
#include "dispatch/text/text.hpp"

namespace mulcast::detail {

std::uint32_t ConstantReader::read_size(TokenStream& tokens) const {
  const Symbol* symbol = scopes_.read(tokens);
  if (symbol == nullptr) return decimal<std::uint32_t>(tokens.take().text).value_or(0);
  if (!symbol->constant || !symbol->constant->fault.empty() || !symbol->constant->is_scalar())
    return 0;
  const double size = symbol->constant->scalars[0].to_double();
  return size >= 1 && size <= limits::components ? static_cast<std::uint32_t>(size) : 0;
}

std::optional<Shape> ConstantReader::read_type(TokenStream& tokens) const {
  if (!tokens.at(Token::Kind::word) && !tokens.at("::")) return std::nullopt;
  TokenStream ahead = tokens;
  std::optional<Shape> shape;
  if (const Symbol* symbol = scopes_.read(ahead)) {
    if (symbol->type) shape = symbol->type->get_shape();
  } else if (ahead.at("vector") || ahead.at("matrix")) {
    const Class kind = ahead.take().text == "vector" ? Class::vector : Class::matrix;
    std::uint32_t sizes[] = {kind == Class::matrix ? 4U : 1U, 4};
    shape = Shape();
    if (ahead.accept("<")) {
      shape = shape_named(ahead.take().text, widths_);
      if (kind == Class::matrix) sizes[0] = ahead.accept(",") ? read_size(ahead) : 0;
      sizes[1] = ahead.accept(",") ? read_size(ahead) : 0;
      if (!shape || sizes[0] - 1 > 3 || sizes[1] - 1 > 3 || !ahead.accept(">")) return std::nullopt;
    }
    shape =
        Shape::of(kind, shape->component, static_cast<int>(sizes[0]), static_cast<int>(sizes[1]));
  } else {
    const bool is_unsigned = ahead.accept("unsigned");
    shape = shape_named(ahead.peek().text, widths_);
    if (shape) ahead.take();
    if (is_unsigned) (shape = shape.value_or(Shape()))->component = Component::uint32;
  }
  while (shape && ahead.accept("[")) {
    shape = make_array_shape(*shape, read_size(ahead));
    if (!ahead.accept("]")) return std::nullopt;
  }
  if (shape) tokens = ahead;
  return shape;
}

Constant ConstantReader::read_named_constant(TokenStream& tokens) {
  const Token name = tokens.peek();
  const Symbol* symbol = scopes_.read(tokens);
  if (symbol == nullptr || !symbol->constant) {
    tokens.fail(name,
                "expected a number, a macro or a static const, found " + in_quotes(name.text));
    return {};
  }
  const Constant& constant = *symbol->constant;
  if (constant.shape.is_numeric() || charge_components(constant.scalars.size())) return constant;
  return make_fault("copies too many components");
}

bool ConstantReader::charge_components(std::size_t count) {
  if (count > limits::tokens - copied_component_count_) return false;
  copied_component_count_ += count;
  return true;
}

}  // namespace mulcast::detail
