#include "formats/assimp/collada_motion.h"

#include <set>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/assimp/collada_elements.h"

namespace levelproof {
namespace {

// Channels may share a source, so the file's size does not bound them.
constexpr ImportLimit channel_value_limit{200e6, "animated values"};

using Numbers = std::vector<double>;

bool is_transform(const pugi::xml_node& element) {
  const std::string_view tag = element.name();
  return tag == "translate" || tag == "rotate" || tag == "scale" || tag == "matrix";
}

bool has_other_than_zero(const Numbers& numbers) {
  return std::ranges::any_of(numbers, [](double number) { return number != 0; });
}

// Which of an element's numbers a channel sets, by what follows the SID in its target: `.X`, `(2)` or `(3)(1)`. Gives
// nothing if it sets them all.
std::optional<std::size_t> member_in(std::string_view selector) {
  const std::vector<std::string_view> words = split(selector, ".()");
  if (words.empty()) return std::nullopt;
  constexpr std::array<std::string_view, 4> names{"X", "Y", "Z", "ANGLE"};
  if (selector.starts_with('.')) return std::ranges::find(names, words[0]) - names.begin();
  const auto number = [&](std::size_t i) {
    return i < words.size() ? static_cast<std::size_t>(std::clamp(parse_number(words[i]).value_or(0), 0.0, 16.0)) : 0;
  };
  return number(0) + 4 * number(1);
}

// The values that one transform element of a node takes: each of its keys, and the range of each of its numbers.
struct ElementKeys {
  Numbers rest{};
  Numbers least{};
  Numbers most{};
  std::vector<Numbers> whole{};  // of the channels that set all its numbers

  explicit ElementKeys(const pugi::xml_node& element) : rest(numbers_of(element)), least(rest), most(rest) {}

  void add(const Numbers& values, std::optional<std::size_t> member) {
    if (rest.empty() || member >= rest.size()) return;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::size_t at = member.value_or(i % rest.size());
      least[at] = std::min(least[at], values[i]);
      most[at] = std::max(most[at], values[i]);
    }
    for (std::size_t i = 0; !member && i + rest.size() <= values.size(); i += rest.size())
      whole.emplace_back(values.begin() + i, values.begin() + i + rest.size());
  }
};

Eigen::Affine3d matrix_of(const Numbers& rows) {
  Eigen::Affine3d transform = Eigen::Affine3d::Identity();
  for (int i = 0; i < 12; ++i) transform(i / 4, i % 4) = rows[i];
  return transform;
}

// An importer may blend two matrices entry by entry, or take them apart and turn from one to the other.
TransformRange range_of_matrix(const ElementKeys& keys) {
  TransformRange range(matrix_of(keys.least));
  range.add(TransformRange(matrix_of(keys.most)));
  range.add(TransformRange(matrix_of(keys.rest)));
  if (keys.whole.empty() || !range.moves()) return range;
  std::vector<Eigen::Vector3d> translations;
  std::vector<Eigen::Quaterniond> rotations;
  std::vector<Eigen::Vector3d> scales;
  for (const Numbers& key : keys.whole) {
    const auto [rotation, scale] = rotation_and_scale_of(matrix_of(key));
    translations.emplace_back(matrix_of(key).translation());
    rotations.push_back(rotation);
    scales.push_back(scale);
  }
  range.add(TransformRange::of_translations(translations) * TransformRange::of_rotations(rotations) *
            TransformRange::of_scales(scales));
  return range;
}

TransformRange range_of_turn(const ElementKeys& keys) {
  TransformRange range = TransformRange::of_turn(Eigen::Vector3d(keys.rest.data()), keys.least[3], keys.most[3]);
  std::vector<Eigen::Quaterniond> rotations;
  for (const Numbers& key : keys.whole)
    rotations.emplace_back(Eigen::AngleAxisd(radians(key[3]), Eigen::Vector3d(key.data()).normalized()));
  if (!rotations.empty()) range.add(TransformRange::of_rotations(rotations));
  return range;
}

TransformRange range_of_element(std::string_view tag, const ElementKeys& keys) {
  if (tag == "matrix" && keys.rest.size() == 16) return range_of_matrix(keys);
  if (tag == "rotate" && keys.rest.size() == 4) return range_of_turn(keys);
  if (keys.rest.size() != 3) return TransformRange();
  const std::vector ends{Eigen::Vector3d(keys.least.data()), Eigen::Vector3d(keys.most.data())};
  return tag == "translate" ? TransformRange::of_translations(ends) : TransformRange::of_scales(ends);
}

class ChannelReader {
 public:
  explicit ChannelReader(const ElementIndex& index) : index_(index) {}

  // A channel that has no node for its target may be one of the ways in which exporters animate a morph weight.
  void add(const pugi::xml_node& channel, FileMotion& motion) {
    const std::string_view target = channel.attribute("target").value();
    const pugi::xml_node sampler = index_.find("sampler", channel.attribute("source").value());
    const Numbers values = numbers_of(index_.source_of(sampler, "OUTPUT").child("float_array"));
    require_within(channel_value_limit, values_read_ += static_cast<double>(values.size()));
    const std::size_t slash = target.find('/');
    const pugi::xml_node node = index_.find("node", target.substr(0, slash));
    const std::string_view member = slash == std::string_view::npos ? "" : target.substr(slash + 1);
    const std::string sid(member.substr(0, member.find_first_of(".(")));
    const pugi::xml_node element = node.find_child_by_attribute("sid", sid.c_str());
    if (!is_transform(element)) {
      motion.has_morph_weights = motion.has_morph_weights || has_other_than_zero(values);
      return;
    }
    keys_.try_emplace(element, element).first->second.add(values, member_in(member.substr(sid.size())));
    nodes_.insert(node);
  }

  void add_ranges(FileMotion& motion) const {
    for (const pugi::xml_node& node : nodes_) {
      TransformRange range;
      for (const pugi::xml_node& element : node.children()) {
        if (!is_transform(element)) continue;
        const auto keys = keys_.find(element);
        range = range * range_of_element(element.name(), keys == keys_.end() ? ElementKeys(element) : keys->second);
      }
      if (range.moves()) motion.transforms.emplace(node.attribute("id").value(), range);
    }
  }

 private:
  const ElementIndex& index_;
  std::map<pugi::xml_node, ElementKeys> keys_;
  std::set<pugi::xml_node> nodes_;
  double values_read_ = 0;
};

void add_joints_below(const pugi::xml_node& root, std::map<std::string_view, pugi::xml_node>& by_sid) {
  for (std::vector pending{root}; !pending.empty();) {
    const pugi::xml_node node = pending.back();
    pending.pop_back();
    by_sid.try_emplace(node.attribute("sid").value(), node);
    for (const pugi::xml_node& child : node.children("node")) pending.push_back(child);
  }
}

}  // namespace

FileMotion read_collada_motion(const std::vector<pugi::xml_node>& elements) {
  const ElementIndex index(elements);
  ChannelReader channels(index);
  FileMotion motion{.may_move_skins_with_node = true};
  for (const pugi::xml_node& element : elements) {
    if (std::string_view(element.name()) == "channel") channels.add(element, motion);
  }
  channels.add_ranges(motion);
  return motion;
}

void label_joints(const std::vector<pugi::xml_node>& elements, const std::map<pugi::xml_node, std::string>& labels) {
  const ElementIndex index(elements);
  std::set<pugi::xml_node> done;
  for (const pugi::xml_node& instance : elements) {
    if (std::string_view(instance.name()) != "instance_controller") continue;
    const pugi::xml_node skin = index.find("controller", instance.attribute("url").value()).child("skin");
    const pugi::xml_node names = name_array_of(index.source_of(skin.child("joints"), "JOINT"));
    if (names.empty() || !done.insert(names).second) continue;
    std::map<std::string_view, pugi::xml_node> by_sid;
    for (const pugi::xml_node& root : instance.children("skeleton"))
      add_joints_below(index.find("node", trimmed(root.text().get(), collada_blanks)), by_sid);
    std::string text;
    for (const std::string_view name : split(names.text().get(), collada_blanks)) {
      const auto label = labels.find(by_sid.contains(name) ? by_sid.at(name) : index.find("node", name));
      text.append(label == labels.end() ? name : label->second).append(1, ' ');
    }
    names.text().set(text.c_str());
  }
}

}  // namespace levelproof
