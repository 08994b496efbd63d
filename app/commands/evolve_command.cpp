// Implements `evolve`, which breeds cities by a designer's picks on a web page or by a mix of metrics.
#include <fmt/format.h>

#include <thread>

#include "app/commands/commands.h"
#include "app/evolve/search.h"
#include "app/evolve/server.h"
#include "core/text.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr const char* usual_mix = "playability=max";
// Small enough for a generation to take seconds. The user's own settings come after these.
constexpr std::array quick_settings{"city.size=200", "balance.points=400", "balance.matches=12"};

// The profile is stored by a name that means the same from any folder.
std::string portable_name_of(const std::string& profile) {
  std::error_code ignored;
  const std::string name = profile.empty() ? "levelproof.toml" : profile;
  if (fs::is_regular_file(name, ignored)) return fs::absolute(name).lexically_normal().string();
  return profile.empty() ? "default" : profile;
}

// The settings stored in the folder take precedence. The command line may repeat them or leave them out.
evolve::Terms terms_of(const Options& options, const evolve::Store& store) {
  const EvolveOptions& own = options.evolve;
  evolve::Terms given{own.seed.value_or("1"), portable_name_of(options.profile), options.overrides, own.without};
  if (printable(given.seed) != given.seed) throw InputError("--seed must be printable UTF-8, so that it can be stored");
  if (!store.terms()) return given;
  const evolve::Terms& stored = *store.terms();
  const auto refuse_if = [&](bool differs, std::string_view option, const std::string& value) {
    if (!differs) return;
    throw InputError(fmt::format(
        "{}: this evolution began with {}; leave {} out to go on, or choose another --out", store.folder().string(),
        value.empty() ? fmt::format("no {}", option) : fmt::format("{} {}", option, value), option));
  };
  refuse_if(own.seed && given.seed != stored.seed, "--seed", stored.seed);
  refuse_if(!options.profile.empty() && given.profile != stored.profile, "--profile", stored.profile);
  refuse_if(!given.settings.empty() && given.settings != stored.settings, "--set",
            fmt::format("{}", fmt::join(stored.settings, " --set ")));
  refuse_if(!given.without.empty() && given.without != stored.without, "--without",
            fmt::format("{}", fmt::join(stored.without, ",")));
  return stored;
}

evolve::Setup setup_of(const evolve::Terms& terms, int threads) {
  // As for a generated level, the settings are the profile's and the generator's together.
  Options as_for_check;
  as_for_check.level = "gen:city:" + terms.seed;
  as_for_check.profile = terms.profile;
  as_for_check.overrides.assign(quick_settings.begin(), quick_settings.end());
  as_for_check.overrides.insert(as_for_check.overrides.end(), terms.settings.begin(), terms.settings.end());
  const auto has = [&](std::string_view agent) { return std::ranges::count(terms.without, agent) == 0; };
  evolve::Setup setup{terms.seed,
                      request_in_level_name(as_for_check)->rules.values(),
                      profile_of(as_for_check),
                      has("player"),
                      has("novelty"),
                      threads > 0 ? threads : std::max(1, static_cast<int>(std::thread::hardware_concurrency()))};
  if (setup.has_player && setup.profile.balance.matches == 0)
    throw InputError("balance.matches is 0, but the player agent needs matches; --without player leaves it out");
  return setup;
}

void print_result(const Json& result, const evolve::Mix& mix) {
  const auto shown = [](const Json& number) { return number.is_number() ? format_number(number) : "not measured"; };
  fmt::print("wrote {}, the best of {} maps in {}\n", printable(result["file"].get<std::string>()),
             result["evaluations"].get<int>(), counted(result["generations"].get<int>(), "generation"));
  fmt::print("  {:<20} {:>14} {:>14}\n", "", "in the search", "in new matches");
  const Json& best = result["best"];
  const Json& retest = result["retest"];
  fmt::print("  {:<20} {:>14} {:>14}\n", "score", shown(best["score"]), shown(retest["score"]));
  for (const std::string& name : mix.figure_names()) {
    fmt::print("  {:<20} {:>14} {:>14}\n", name, shown(best["figures"].value(name, Json())),
               shown(retest["figures"].value(name, Json())));
  }
}

void announce(const std::string& address, const Options& options, const fs::path& folder) {
  if (options.json) {
    fmt::print("{}\n", json_text({{"url", address}, {"folder", folder.string()}}, -1));
  } else {
    fmt::print("open {}\nEvery step is saved in {}. Ctrl+C stops the server.\n", address, printable(folder.string()));
  }
  std::fflush(stdout);
}

}  // namespace

ExitCode run_evolve(const Options& options) {
  const EvolveOptions& own = options.evolve;
  if (options.out.empty()) throw InputError("--out must name a folder");
  const fs::path folder = options.out;
  evolve::Store store(folder);
  const evolve::Terms terms = terms_of(options, store);
  evolve::Breeder breeder(setup_of(terms, options.threads));
  const bool uses_usual_mix = own.is_automatic && own.mix.empty();
  const evolve::Mix mix(uses_usual_mix ? std::vector<std::string>{usual_mix} : own.mix, breeder.setup().has_player);
  if (!store.terms()) fmt::print(stderr, "making the first generation\n");
  evolve::Evolution evolution(std::move(store), terms, std::move(breeder));

  if (!own.is_automatic) {
    evolve::PageApi api(std::move(evolution));
    evolve::serve(api, own.port, [&](const std::string& address) { announce(address, options, folder); });
    return ExitPass;
  }
  const Json result = evolve::search(evolution, mix, own.generations,
                                     own.is_random ? evolve::Offspring::Strangers : evolve::Offspring::Children);
  options.json ? fmt::print("{}", laid_out(result)) : print_result(result, mix);
  return std::isfinite(result["best"]["score"].get<double>()) ? ExitPass : ExitInconclusive;
}

}  // namespace levelproof
