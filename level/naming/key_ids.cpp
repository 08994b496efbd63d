#include "level/naming/key_ids.h"

#include <fmt/format.h>

#include <set>

#include "core/lists.h"
#include "level/naming/loose_names.h"
#include "level/naming/naming.h"

namespace levelproof {
namespace {

using IdWords = std::vector<std::string>;

IdWords id_words_of(std::string_view name) {
  IdWords words;
  for (const std::string& word : own_words_of(name)) {
    if (!is_among(word, "key door card locked")) words.push_back(canonical_id(word));
  }
  return words;
}

// Whether `more` only adds words to `fewer`. A number alone, away from the start, is that of a copy.
bool extends(const IdWords& more, const IdWords& fewer) {
  if (fewer.empty()) return std::ranges::all_of(more, is_number_word);
  const bool has_all = std::ranges::all_of(fewer, [&](const std::string& word) { return has(more, word); });
  return has_all && (more.front() == fewer.front() || !std::ranges::all_of(fewer, is_number_word));
}

// Keys, or doors, whose names have the same words.
struct Namesakes {
  IdWords words;
  std::string spelling;
  std::string short_id;
  std::vector<Marker*> markers{};
  int key = -1;  // index of the keys whose ID these take
};

class KeyPairer {
 public:
  explicit KeyPairer(const std::vector<KeyOrDoor>& named) {
    std::set<std::string> counted;
    for (const KeyOrDoor& one : named) {
      if (one.is_counted) counted.insert(one.marker->id);
    }
    std::map<std::pair<MarkerKind, std::string>, std::size_t> places;
    for (const auto& [marker, name, is_counted] : named) {
      const IdWords words = id_words_of(counted.contains(marker->id) ? "key_" + marker->id : name);
      std::vector<Namesakes>& list = marker->kind == MarkerKind::Key ? keys_ : doors_;
      const std::string spelling = spelling_of(words);
      const auto [place, is_new] = places.try_emplace({marker->kind, spelling}, list.size());
      if (is_new) list.push_back({words, spelling, marker->id});
      list[place->second].markers.push_back(marker);
    }
  }

  void run() {
    for (Namesakes& door : doors_) take_closest_key(door);
    for (Namesakes& door : doors_)
      take_any_key(door, [&](const Namesakes& key) { return extends(key.words, door.words); });
    for (Namesakes& door : doors_)
      take_any_key(door, [&](const Namesakes& key) { return key.short_id == door.short_id; });
    for (int index = 0; index < std::ssize(keys_); ++index) join_spare_key(index);
    give_ids();
  }

 private:
  // `door_DarkRed` and `key_darkred` are spelt alike, but `door_1_2` and `key_12` are not.
  static std::string spelling_of(const IdWords& words) {
    std::string spelling;
    for (const std::string& word : words) spelling += is_number_word(word) ? '_' + word : word;
    return spelling;
  }

  void take_closest_key(Namesakes& door) {
    for (int index = 0; index < std::ssize(keys_); ++index) {
      const IdWords& words = keys_[index].words;
      const bool is_same = keys_[index].spelling == door.spelling;
      if (is_same || (extends(door.words, words) && (door.key < 0 || words.size() > keys_[door.key].words.size())))
        door.key = index;
      if (is_same) break;
    }
    if (door.key >= 0) keys_[door.key].key = door.key;
  }

  // Keys that open no other door come first.
  template <typename Fits>
  void take_any_key(Namesakes& door, const Fits& fits) {
    if (door.key >= 0) return;
    for (int index = 0; index < std::ssize(keys_); ++index) {
      if (keys_[index].key >= 0 || !fits(keys_[index])) continue;
      if (door.key < 0) door.key = index;
      keys_[index].key = door.key;
    }
    if (const auto used = std::ranges::find_if(keys_, fits); door.key < 0 && used != keys_.end()) door.key = used->key;
  }

  // `key_red_2` is a second key for `door_red`, and `key_red` one for `door_red_1`.
  void join_spare_key(int index) {
    Namesakes& key = keys_[index];
    if (key.key >= 0) return;
    const auto door = std::ranges::find_if(doors_, [&](const Namesakes& other) {
      return other.key >= 0 &&
             (extends(key.words, other.words) || (!key.words.empty() && key.words == without_numbers(other.words)));
    });
    key.key = door == doors_.end() ? index : door->key;
  }

  void give_ids() {
    std::map<std::string, int> uses;
    for (int index = 0; index < std::ssize(keys_); ++index) uses[keys_[index].short_id] += keys_[index].key == index;
    for (const std::vector<Namesakes>* list : {&keys_, &doors_}) {
      for (const Namesakes& named : *list) {
        if (named.key < 0) continue;
        const Namesakes& key = keys_[named.key];
        const std::string id = uses[key.short_id] == 1 ? key.short_id : fmt::format("{}", fmt::join(key.words, "_"));
        for (Marker* marker : named.markers) marker->id = id;
      }
    }
  }

  std::vector<Namesakes> keys_;
  std::vector<Namesakes> doors_;
};

}  // namespace

void pair_keys_with_doors(const std::vector<KeyOrDoor>& named) { KeyPairer(named).run(); }

std::string whole_id_of(std::string_view name) { return fmt::format("{}", fmt::join(id_words_of(name), "_")); }

}  // namespace levelproof
