#include "dispatch/lower/planes/numbers.hpp"

#include "dispatch/ir/access.hpp"

#include <algorithm>

namespace mulcast::dispatch {
namespace {

using kernels::Codec;
using kernels::Fields;

Component unsigned_of(std::size_t bytes) {
  return bytes == 1 ? Component::uint8 : Component::uint16;
}

/// Whether a number is all that its plane holds.
bool fills_plane(Graph& graph, const Number& number) {
  return number.coding.bits == 8 * graph[number.plane].bytes &&
         number.coding.component().has_value();
}

Id convert_plane(Graph& graph, Id plane, Component from, Component to) {
  if (kernels::same_bits(from, to)) return plane;
  if (const kernels::Kernel kernel = graph.kernels(kernels::conversions).between(from, to)) {
    return graph.compute({StageKind::convert, kernel}, 1, size_bytes(to), {plane});
  }
  // Pairs with a narrow number that have no kernel go through that number's widened type.
  const Component via = widened(size_bytes(from) < 4 ? from : to);
  return convert_plane(graph, convert_plane(graph, plane, from, via), via, to);
}

/// The plane of a 64-bit number.
Id joined(Graph& graph, const Number& number) {
  if (number.other == no_id) return number.plane;
  if (const Id whole = unsplit(graph, number.plane, number.other); whole != no_id) return whole;
  return graph.compute({StageKind::join_words, graph.kernels(kernels::conversions).join}, 1, 8,
                       {number.plane, number.other});
}

/// `source` is the type of the number that is to be encoded, or of the field that is decoded.
Codec codec_of(Coding field, Component source) {
  switch (field.encoding) {
    case Encoding::floating:
      return field.bits == 16 ? Codec::half : Codec::small_float;
    case Encoding::unorm:
      return Codec::unorm;
    case Encoding::snorm:
      return Codec::snorm;
    case Encoding::srgb:
      return Codec::srgb;
    case Encoding::truth:
      return Codec::bits;
    default:
      return source == Component::int32 ? Codec::from_int : Codec::from_uint;
  }
}

/// Decodes `numbers.front()` and all the others that lie in its word and have its codec.
void decode(Graph& graph, std::span<Number> numbers) {
  const Number first = numbers.front();
  const Codec codec = codec_of(first.coding, first.coding.widened());
  Fields fields{};
  std::size_t count = 0;
  const auto position = [&](const Number& number) {
    const auto same = [&](kernels::Field field) {
      return field.shift == number.shift && field.bits == number.coding.bits;
    };
    return static_cast<std::size_t>(std::find_if(fields.begin(), fields.begin() + count, same) -
                                    fields.begin());
  };
  const auto is_sibling = [&](const Number& number) {
    return number.plane == first.plane && number.coding.encoding == first.coding.encoding &&
           number.coding.bits < 32 && codec_of(number.coding, number.coding.widened()) == codec;
  };
  for (const Number& number : numbers) {
    if (is_sibling(number) && count < fields.size() && position(number) == count) {
      fields[count++] = {number.shift, number.coding.bits};
    }
  }
  const kernels::Kernel kernel =
      graph.kernels(kernels::fields).decode[static_cast<std::size_t>(codec)][count - 1];
  const Id planes =
      graph.compute({StageKind::decode, kernel, fields}, count, 4, {in_words(graph, first).plane});
  for (Number& number : numbers) {
    if (!is_sibling(number) || position(number) == count) continue;
    const Component decoded =
        first.coding.encoding == Encoding::truth ? Component::bool32 : first.coding.widened();
    number = Number::whole(static_cast<Id>(planes + position(number)), decoded);
  }
}

Number unfold(Graph& graph, const Number& number) {
  const Coding half{Encoding::snorm, static_cast<std::uint8_t>(number.coding.bits / 2)};
  Number uv[] = {{number.plane, no_id, number.shift, half},
                 {number.plane, no_id, static_cast<std::uint8_t>(number.shift + half.bits), half}};
  decode(graph, uv);
  const Id xyz = graph.compute(
      {StageKind::unfold_octahedron, graph.kernels(kernels::fields).unfold_octahedron}, 3, 4,
      {uv[0].plane, uv[1].plane});
  const Id unit =
      graph.compute({StageKind::normalize, graph.kernels(kernels::arithmetic).normalize[0][3]}, 3,
                    4, {xyz, static_cast<Id>(xyz + 1), static_cast<Id>(xyz + 2)});
  return Number::whole(static_cast<Id>(unit + number.other), Component::float32);
}

/// Leaves each number in a plane of its own, though maybe as a bool or a narrow type.
void isolate(Graph& graph, std::span<Number> numbers) {
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    Number& number = numbers[i];
    if (number.is_implied() || fills_plane(graph, number)) continue;
    if (number.coding.encoding == Encoding::octahedral) {
      number = unfold(graph, number);
    } else if (number.coding.bits == 64) {
      number = {joined(graph, number), no_id, 0, number.coding};
    } else {
      decode(graph, numbers.subspan(i));
    }
  }
}

void convert_isolated(Graph& graph, Number& number, Component to) {
  if (number.is_implied()) return;
  const Component from = number.coding.component().value_or(to);
  number = Number::whole(convert_plane(graph, number.plane, from, to), to);
}

/// The type from which a field is encoded.
Component source_for(Coding field, Component number) {
  if (field.encoding == Encoding::truth) return Component::bool32;
  if (field.widened() == Component::float32) return Component::float32;
  return is_unsigned(number) ? Component::uint32 : Component::int32;
}

/// A part with the plane and the codec that its stage takes.
struct Piece {
  Id plane;
  Codec codec;
  kernels::Field field;
};

Piece piece_of(Graph& graph, Part part) {
  if (part.is_encoded) {
    const Number bits = in_words(graph, part.number);
    return {plane_of(graph, bits, Component::int32),
            Codec::bits,
            {part.shift, part.coding.bits, bits.shift}};
  }
  const Component source = source_for(part.coding, part.number.coding.widened());
  convert(graph, {&part.number, 1}, source);
  const bool is_signed = part.coding.encoding == Encoding::signed_integer;
  return {plane_of(graph, part.number, source),
          codec_of(part.coding, source),
          {part.shift, part.coding.bits, 0, static_cast<std::uint8_t>(is_signed)}};
}

/// One stage, for the first piece and up to three more with its codec, which it takes off the list.
Id encode_some(Graph& graph, List<Piece>& pieces, Codec codec) {
  Fields fields{};
  std::array<Argument, 4> planes;
  std::size_t count = 0;
  std::size_t kept = 0;
  for (const Piece piece : pieces) {
    if (piece.codec == codec && count < fields.size()) {
      planes[count] = piece.plane;
      fields[count++] = piece.field;
    } else {
      pieces[kept++] = piece;
    }
  }
  pieces.shorten(kept);
  const kernels::Kernel kernel =
      graph.kernels(kernels::fields).encode[static_cast<std::size_t>(codec)][count - 1];
  return graph.compute(
      {codec == Codec::bits ? StageKind::move_bits : StageKind::encode, kernel, fields}, 1, 4,
      {planes.data(), count});
}

/// Like `encode`, but the other bits are 0.
Id encode_exactly(Graph& graph, std::span<const Part> parts) {
  ShortList<Piece, 12> pieces;
  for (const Part& part : parts) {
    if (!part.is_encoded || part.number.plane != Number::zero)
      pieces.push_back(piece_of(graph, part));
  }
  if (pieces.empty()) return graph.constant(0, Component::uint32);
  while (true) {
    const Codec codec = std::ranges::max(pieces, {}, &Piece::codec).codec;
    const Id word = encode_some(graph, pieces, codec);
    if (pieces.empty()) return word;
    pieces.push_back({word, Codec::bits, {0, 32}});
  }
}

}  // namespace

std::optional<Component> Coding::component() const {
  for (std::size_t c = 0; c < kernels::plane_components; ++c) {
    if (Coding::of(static_cast<Component>(c)) == *this) return static_cast<Component>(c);
  }
  return std::nullopt;
}

Component Coding::widened() const {
  if (encoding == Encoding::unsigned_integer)
    return bits == 64 ? Component::uint64 : Component::uint32;
  if (encoding == Encoding::signed_integer || encoding == Encoding::truth) {
    return bits == 64 ? Component::int64 : Component::int32;
  }
  return bits == 64 ? Component::float64 : Component::float32;
}

Field field_of(const Slot& slot) {
  const auto [shift, width] = ir::get_field_bits(slot);
  const Encoding encoding = format_of(slot.component).encoding;
  return {{encoding == Encoding::srgb && slot.field == 3 ? Encoding::unorm : encoding, width},
          shift};
}

void widen(Graph& graph, std::span<Number> numbers) {
  isolate(graph, numbers);
  for (Number& number : numbers) convert_isolated(graph, number, number.coding.widened());
}

void convert(Graph& graph, std::span<Number> numbers, Component to) {
  isolate(graph, numbers);
  for (Number& number : numbers) convert_isolated(graph, number, to);
}

Id plane_of(Graph& graph, Number number, Component component) {
  if (!number.is_implied()) return number.plane;
  return graph.constant(number.plane == Number::one ? 1 : 0, component);
}

Number in_words(Graph& graph, Number number) {
  if (number.is_implied()) return number;
  const std::size_t bytes = graph[number.plane].bytes;
  if (bytes < 4)
    number.plane = convert_plane(graph, number.plane, unsigned_of(bytes), Component::uint32);
  if (bytes == 8) {
    number.plane = graph.compute(
        {StageKind::split_words, graph.kernels(kernels::conversions).split}, 2, 4, {number.plane});
    number.other = static_cast<Id>(number.plane + 1);
  }
  return number;
}

Id unsplit(const Graph& graph, Id low, Id high) {
  return high == low + 1 ? graph.operand_of(StageKind::split_words, low) : no_id;
}

bool keeps_bits(Coding from, Coding to) {
  const auto is_wide_integer = [](Coding coding) {
    return coding.bits >= 32 && (coding.encoding == Encoding::signed_integer ||
                                 coding.encoding == Encoding::unsigned_integer);
  };
  return from == to ? from.encoding != Encoding::truth
                    : from.bits == to.bits && is_wide_integer(from) && is_wide_integer(to);
}

Id encode(Graph& graph, std::span<const Part> parts) {
  const Id first = parts.front().number.plane;
  const bool stay_put = std::ranges::all_of(parts, [&](const Part& part) {
    return part.is_encoded && !part.number.is_implied() && part.number.plane == first &&
           part.number.shift == part.shift;
  });
  return stay_put ? in_words(graph, parts.front().number).plane : encode_exactly(graph, parts);
}

Id encode_narrow(Graph& graph, std::span<const Part> parts, std::size_t bytes) {
  const Part& first = parts.front();
  const std::optional<Component> to = first.coding.component();
  if (parts.size() == 1 && to && !first.number.is_implied()) {
    if (!first.is_encoded) {
      return convert_plane(graph, first.number.plane, first.number.coding.widened(), *to);
    }
    if (graph[first.number.plane].bytes == bytes) return first.number.plane;
  }
  return convert_plane(graph, encode_exactly(graph, parts), Component::uint32, unsigned_of(bytes));
}

}  // namespace mulcast::dispatch
