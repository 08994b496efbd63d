#include "generators/flags/name_chain.h"

#include <algorithm>
#include <array>

namespace levelproof {
namespace {

constexpr auto samples = std::to_array<std::string_view>(
    {"aberdeen", "alnwick",  "ambleside", "andover",  "appleby",  "arundel",    "ashford",   "aviemore", "bakewell",
     "bamburgh", "banbury",  "bangor",    "barmouth", "berwick",  "beverley",   "bodmin",    "braemar",  "brecon",
     "bristol",  "buxton",   "callander", "camborne", "cardigan", "carlisle",   "chester",   "conwy",    "corbridge",
     "cromer",   "darwen",   "denbigh",   "dornoch",  "dover",    "dunbar",     "dundee",    "durham",   "elgin",
     "evesham",  "falmouth", "farnham",   "fowey",    "galloway", "glossop",    "halifax",   "harlech",  "harrogate",
     "hastings", "helmsley", "hereford",  "hexham",   "ilkley",   "inverness",  "kelso",     "kendal",   "keswick",
     "kinross",  "lanark",   "langholm",  "lavenham", "ledbury",  "lerwick",    "lewes",     "lincoln",  "ludlow",
     "malton",   "malvern",  "marlow",    "melrose",  "monmouth", "montrose",   "morpeth",   "newark",   "oakham",
     "oban",     "otley",    "padstow",   "pembroke", "penrith",  "perth",      "pickering", "portree",  "redruth",
     "richmond", "ripon",    "romsey",    "salcombe", "selkirk",  "settle",     "sherborne", "stamford", "stirling",
     "stroud",   "taunton",  "tavistock", "tenby",    "thirsk",   "tintagel",   "totnes",    "truro",    "ullapool",
     "ventnor",  "wareham",  "warwick",   "wells",    "whitby",   "windermere", "winslow",   "yeovil"});
// Names that contain any of these are rejected as offensive.
constexpr auto unwanted = std::to_array<std::string_view>(
    {"anal", "ars", "ass", "cock", "coon", "cum", "dick", "fag", "nig", "peni", "porn", "rape", "tard", "tit", "turd"});

constexpr std::size_t shortest_name = 5;
constexpr std::size_t longest_name = 10;
constexpr char name_edge = ' ';

}  // namespace

std::span<const std::string_view> sample_names() { return samples; }

NameChain::NameChain() {
  for (const std::string_view sample : samples) {
    const std::string padded = std::string(2, name_edge).append(sample) + name_edge;
    for (std::size_t i = 2; i < padded.size(); ++i) followers_[padded.substr(i - 2, 2)] += padded[i];
    taken_.emplace(sample);
  }
}

std::string NameChain::next_name(Random& random) {
  for (;;) {
    std::string padded(2, name_edge);
    do {
      padded += random.pick(followers_.at(padded.substr(padded.size() - 2)));
    } while (padded.back() != name_edge);
    std::string name = padded.substr(2, padded.size() - 3);
    const auto is_in_name = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    if (name.size() < shortest_name || name.size() > longest_name || std::ranges::any_of(unwanted, is_in_name) ||
        !taken_.insert(name).second)
      continue;
    name.front() = static_cast<char>(name.front() - 'a' + 'A');
    return name;
  }
}

}  // namespace levelproof
