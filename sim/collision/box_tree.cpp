#include "sim/collision/box_tree.h"

#include <bit>
#include <numeric>

namespace levelproof {
namespace {

constexpr unsigned bits_per_axis = 10;
// One large item would widen every node above it, so items are first parted by size: as shares of their spread.
constexpr std::array size_classes{1.0 / 128, 1.0 / 32, 1.0 / 8};

// Puts two zeros before each of the low ten bits.
std::uint32_t spread_bits(std::uint32_t bits) {
  bits = (bits | bits << 16U) & 0x030000FFU;
  bits = (bits | bits << 8U) & 0x0300F00FU;
  bits = (bits | bits << 4U) & 0x030C30C3U;
  return (bits | bits << 2U) & 0x09249249U;
}

double longest_side_of(const Box& box) { return std::max({box.size().x, box.size().y, box.size().z}); }

struct CodedItem {
  std::uint32_t code;
  std::uint32_t item;
};

// A radix sort, which is several times as fast as a comparison sort on millions.
void sort_by_code(std::span<CodedItem> items) {
  constexpr unsigned digit_bits = 8;
  std::vector<CodedItem> spare(items.size());
  std::span<CodedItem> from = items;
  std::span<CodedItem> to = spare;
  for (unsigned shift = 0; shift < 32; shift += digit_bits, std::swap(from, to)) {
    const auto digit_of = [&](const CodedItem& one) { return one.code >> shift & ((1U << digit_bits) - 1); };
    std::array<std::uint32_t, 1U << digit_bits> starts{};
    for (const CodedItem& one : from) ++starts[digit_of(one)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const CodedItem& one : from) to[starts[digit_of(one)]++] = one;
  }
}

}  // namespace

class BoxTree::Builder {
 public:
  Builder(BoxTree& tree, const std::function<Box(std::uint32_t)>& box_of) : tree_(tree), box_of_(box_of) {}

  // NOLINTNEXTLINE(misc-no-recursion)
  void add_node(std::span<CodedItem> items) {
    const std::size_t index = tree_.nodes_.size();
    tree_.nodes_.emplace_back();
    if (items.size() <= leaf_size) return make_leaf(items);
    if (items.front().code == items.back().code) encode(items);
    const std::size_t count = first_half_of(items);
    add_node(items.first(count));
    const std::size_t second = tree_.nodes_.size();
    add_node(items.subspan(count));
    Node& node = tree_.nodes_[index];
    node.after = static_cast<std::uint32_t>(tree_.nodes_.size());
    for (std::size_t axis = 0; axis < 3; ++axis) {
      node.box.min[axis] = std::min(tree_.nodes_[index + 1].box.min[axis], tree_.nodes_[second].box.min[axis]);
      node.box.max[axis] = std::max(tree_.nodes_[index + 1].box.max[axis], tree_.nodes_[second].box.max[axis]);
    }
  }

 private:
  void make_leaf(std::span<const CodedItem> items) {
    Box box;
    for (const CodedItem& one : items) {
      box.add(box_of_(one.item));
      tree_.items_.push_back(one.item);
    }
    tree_.nodes_.back() = {tree_.in_floats(box), static_cast<std::uint32_t>(tree_.nodes_.size()),
                           static_cast<std::uint32_t>(tree_.leaf_count())};
    tree_.leaf_starts_.push_back(static_cast<std::uint32_t>(tree_.items_.size()));
  }

  // Sorts the items by codes within their own bounds, so that fine detail in a large level is still told apart.
  void encode(std::span<CodedItem> items) const {
    Box centres;
    for (const CodedItem& one : items) centres.add(box_of_(one.item).centre());
    const double spread = longest_side_of(centres);
    if (spread == 0) return;
    const double per_metre = ((1U << bits_per_axis) - 1) / spread;
    for (CodedItem& one : items) {
      const Box box = box_of_(one.item);
      const Vec3 at = (box.centre() - centres.min) * per_metre;
      const auto bits = [](double along) { return spread_bits(static_cast<std::uint32_t>(along)); };
      const double size = longest_side_of(box);
      const auto size_class = std::ranges::count_if(size_classes, [&](double share) { return size <= share * spread; });
      one.code = static_cast<std::uint32_t>(size_class) << 3 * bits_per_axis | bits(at.x) << 2U | bits(at.z) << 1U |
                 bits(at.y);
    }
    sort_by_code(items);
  }

  // Splits at the highest bit in which the codes differ.
  [[nodiscard]] static std::size_t first_half_of(std::span<const CodedItem> items) {
    const std::uint32_t bit = std::bit_floor(items.front().code ^ items.back().code);
    if (bit == 0) return items.size() / 2;
    return std::ranges::partition_point(items, [&](const CodedItem& one) { return (one.code & bit) == 0; }) -
           items.begin();
  }

  BoxTree& tree_;
  const std::function<Box(std::uint32_t)>& box_of_;
};

BoxTree::BoxTree(std::size_t count, const std::function<Box(std::uint32_t)>& box_of, const Vec3& origin)
    : origin_(origin) {
  std::vector<CodedItem> items(count);
  for (std::uint32_t item = 0; item < count; ++item) items[item] = {0, item};
  items_.reserve(count);
  nodes_.reserve(4 * count / leaf_size);
  if (count > 0) Builder(*this, box_of).add_node(items);
}

// The line misses the box only if a plane through it, and through one axis, has all of the box on one side.
bool BoxTree::is_on_line(const SmallBox& box, const Vec3& start, const Vec3& along) {
  const Box wide = Box{{box.min[0], box.min[1], box.min[2]}, {box.max[0], box.max[1], box.max[2]}};
  const Vec3 aside = cross(along, wide.centre() - start);
  const Vec3 half = wide.grown(rounding_margin_m).size() / 2;
  const Vec3 run{std::abs(along.x), std::abs(along.y), std::abs(along.z)};
  return std::abs(aside.x) <= half.y * run.z + half.z * run.y && std::abs(aside.y) <= half.z * run.x + half.x * run.z &&
         std::abs(aside.z) <= half.x * run.y + half.y * run.x;
}

}  // namespace levelproof
