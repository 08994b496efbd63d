#include "app/batch/history.h"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>

#include "app/batch/timeline.h"
#include "app/files.h"
#include "level/input_error.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr int history_application_id = 0x4C565048;  // "LVPH"
constexpr int history_format = 2;
constexpr int busy_timeout_ms = 60'000;  // other jobs of the night may be writing

constexpr const char* history_tables = R"(
CREATE TABLE nights (
  id INTEGER PRIMARY KEY, series TEXT NOT NULL, batch TEXT NOT NULL, date TEXT NOT NULL,
  levels INTEGER NOT NULL, failing INTEGER NOT NULL, UNIQUE (series, batch));
CREATE TABLE causes (
  night INTEGER NOT NULL REFERENCES nights ON DELETE CASCADE, cause TEXT NOT NULL, kind TEXT NOT NULL,
  levels INTEGER NOT NULL, PRIMARY KEY (night, cause, kind));
CREATE TABLE medians (
  night INTEGER NOT NULL REFERENCES nights ON DELETE CASCADE, metric TEXT NOT NULL, value REAL NOT NULL,
  PRIMARY KEY (night, metric));
)";

// Format 2 adds this table. Older nights did not record their checks, but each check that ran left its metrics.
constexpr const char* checks_table = R"(
CREATE TABLE checks (
  night INTEGER NOT NULL REFERENCES nights ON DELETE CASCADE, name TEXT NOT NULL,
  decided INTEGER NOT NULL, undecided INTEGER NOT NULL, PRIMARY KEY (night, name));
INSERT INTO checks SELECT DISTINCT night, substr(metric, 1, instr(metric, '.') - 1), levels, 0
  FROM medians JOIN nights ON night = id;
)";

int number_of(SQLite::Database& database, const char* query) { return database.execAndGet(query).getInt(); }

// Makes the tables in an empty database, migrates an older history, and refuses any other database.
void prepare(SQLite::Database& database) {
  const int id = number_of(database, "PRAGMA application_id");
  const int format = number_of(database, "PRAGMA user_version");
  if (id == 0 && format == 0 && number_of(database, "SELECT count(*) FROM sqlite_master") == 0) {
    database.exec(history_tables);
    database.exec(fmt::format("PRAGMA application_id = {}", history_application_id));
  } else if (id != history_application_id) {
    throw InputError("it is another program's database, and no history of levelproof");
  } else if (format < 1 || format > history_format) {
    throw InputError(
        fmt::format("the history has format {}, and this levelproof reads format {}", format, history_format));
  }
  if (format < 2) database.exec(checks_table);
  // This is written even if it is already set, since only a write shows that the file is writable.
  database.exec(fmt::format("PRAGMA user_version = {}", history_format));
}

// All of `work` is one transaction. Closing the database rolls it back, unless `work` commits.
template <typename Work>
auto with_history(const fs::path& file, const Work& work) {
  if (file.has_parent_path()) make_folder(file.parent_path());
  try {
    // SQLite gives names such as ":memory:" and "file:..." a meaning, unless a folder comes first.
    SQLite::Database database((fs::path(".") / file).string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
                              busy_timeout_ms);
    database.exec("PRAGMA foreign_keys = ON");
    // A transaction that reads first does not wait for another writer, but fails.
    database.exec("BEGIN IMMEDIATE");
    prepare(database);
    return work(database);
  } catch (const SQLite::Exception& error) {
    throw InputError(fmt::format("{}: it cannot be used as a history: {}", file.string(), error.what()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

template <typename... Values>
SQLite::Statement bound(SQLite::Database& database, const char* query, const Values&... values) {
  SQLite::Statement statement(database, query);
  int index = 0;
  (statement.bind(++index, values), ...);
  return statement;
}

std::map<std::string, std::vector<CauseGroup>*> groups_by_kind(BatchSummary& summary) {
  return {{"error", &summary.causes},
          {"warning", &summary.warnings},
          {"undecided", &summary.undecided},
          {"waived", &summary.waived}};
}

// A batch that is recorded again keeps its place among those of its day.
std::int64_t store_night(SQLite::Database& database, const std::string& series, const std::string& batch_id,
                         const std::string& date, BatchSummary& summary) {
  bound(database,
        "INSERT OR REPLACE INTO nights VALUES ((SELECT id FROM nights WHERE series = ?1 AND batch = ?2), ?1, ?2, ?3, "
        "?4, ?5)",
        series, batch_id, date, summary.levels - summary.missing, summary.failing)
      .exec();
  const std::int64_t night = database.getLastInsertRowid();
  for (const auto& [kind, groups] : groups_by_kind(summary)) {
    // Two waivers may each cover some levels of one cause.
    for (const CauseGroup& group : *groups) {
      bound(database,
            "INSERT INTO causes VALUES (?, ?, ?, ?) ON CONFLICT (night, cause, kind) DO UPDATE SET levels = levels + "
            "excluded.levels",
            night, group.key, kind, group.count)
          .exec();
    }
  }
  for (const auto& [metric, distribution] : summary.metrics) {
    if (std::isfinite(distribution.median))
      bound(database, "INSERT INTO medians VALUES (?, ?, ?)", night, metric, distribution.median).exec();
  }
  for (auto [check, levels] : summary.checks) {
    bound(database, "INSERT INTO checks VALUES (?, ?, ?, ?)", night, check,
          levels[Verdict::Pass] + levels[Verdict::Fail], levels[Verdict::Inconclusive])
        .exec();
  }
  return night;
}

RecordedNight read_night(SQLite::Database& database, std::int64_t id, Night night) {
  RecordedNight recorded;
  SQLite::Statement causes = bound(database, "SELECT cause, kind, levels FROM causes WHERE night = ?", id);
  while (causes.executeStep()) {
    const std::string cause = causes.getColumn(0).getString();
    const std::string kind = causes.getColumn(1).getString();
    (kind == "undecided" ? recorded.doubts : recorded.findings).insert(cause);
    if (kind == "error") night.causes[cause] = causes.getColumn(2).getInt();
  }
  SQLite::Statement medians = bound(database, "SELECT metric, value FROM medians WHERE night = ?", id);
  while (medians.executeStep()) night.medians[medians.getColumn(0).getString()] = medians.getColumn(1).getDouble();
  SQLite::Statement checks = bound(database, "SELECT name, decided, undecided FROM checks WHERE night = ?", id);
  while (checks.executeStep()) {
    if (checks.getColumn(1).getInt() > 0) recorded.decided.insert(checks.getColumn(0).getString());
    if (checks.getColumn(2).getInt() > 0) recorded.undecided.insert(checks.getColumn(0).getString());
  }
  recorded.night = std::move(night);
  return recorded;
}

std::vector<RecordedNight> nights_up_to(SQLite::Database& database, const std::string& series, const std::string& date,
                                        std::int64_t last) {
  std::vector<RecordedNight> nights;
  SQLite::Statement rows =
      bound(database,
            "SELECT id, date, levels, failing FROM nights WHERE series = ? AND (date, id) <= (?, ?) ORDER BY date, id",
            series, date, last);
  while (rows.executeStep()) {
    nights.push_back(
        read_night(database, rows.getColumn(0).getInt64(),
                   {rows.getColumn(1).getString(), rows.getColumn(2).getInt(), rows.getColumn(3).getInt()}));
  }
  return nights;
}

}  // namespace

void require_history(const fs::path& file) {
  with_history(file, [](SQLite::Database& database) { database.exec("COMMIT"); });
}

std::vector<Night> record_night(const fs::path& file, const std::string& series, const std::string& batch_id,
                                const std::string& date, BatchSummary& summary) {
  return with_history(file, [&](SQLite::Database& database) {
    const Timeline timeline(
        nights_up_to(database, series, date, store_night(database, series, batch_id, date, summary)));
    database.exec("COMMIT");
    for (const auto& [kind, groups] : groups_by_kind(summary)) {
      for (CauseGroup& group : *groups) group.since = timeline.first_date_of(group.key, kind == "undecided");
    }
    return timeline.nights();
  });
}

}  // namespace levelproof
