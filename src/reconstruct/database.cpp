#include "reconstruct/database.h"

#include <sqlite3.h>

#include "core/fail.h"

namespace hashlight {
namespace {

/// One SQL statement, on a connection of its own. If either cannot be had, it gives no rows.
class Statement {
 public:
  Statement(const std::filesystem::path& file, const std::string& sql) {
    sqlite3_open_v2(file.c_str(), &connection_, SQLITE_OPEN_READWRITE, nullptr);
    sqlite3_prepare_v2(connection_, sql.c_str(), -1, &statement_, nullptr);
  }
  Statement(const Statement&) = delete;
  Statement& operator=(const Statement&) = delete;
  ~Statement() {
    sqlite3_finalize(statement_);
    sqlite3_close(connection_);
  }

  sqlite3* connection() const { return connection_; }
  sqlite3_stmt* get() const { return statement_; }
  bool next_row() const { return sqlite3_step(statement_) == SQLITE_ROW; }

 private:
  sqlite3* connection_ = nullptr;
  sqlite3_stmt* statement_ = nullptr;
};

}  // namespace

std::map<std::string, ColmapDatabase::Features> ColmapDatabase::read_features() const {
  std::map<std::string, Features> pictures;
  const Statement query(file_,
                        "SELECT name, image_id, data FROM images JOIN descriptors USING(image_id)");
  while (query.next_row()) {
    const auto* name = reinterpret_cast<const char*>(sqlite3_column_text(query.get(), 0));
    const auto* first = static_cast<const SiftDescriptor*>(sqlite3_column_blob(query.get(), 2));
    const std::size_t count = sqlite3_column_bytes(query.get(), 2) / sizeof(SiftDescriptor);
    pictures[name] = {sqlite3_column_int64(query.get(), 1), {first, first + count}};
  }
  return pictures;
}

void ColmapDatabase::add_matches(std::span<const Matches> pairs) const {
  if (pairs.empty()) return;
  const Statement insert(file_,
                         "INSERT OR IGNORE INTO matches(pair_id, rows, cols, data) "
                         "VALUES(? * 2147483647 + ?, ?, 2, ?)");
  const auto check = [&](bool has_worked) {
    if (has_worked) return;
    fail("cannot write {} ({}); make room, or set XDG_CACHE_HOME", file_.string(),
         sqlite3_errmsg(insert.connection()));
  };
  check(insert.get() != nullptr);
  check(sqlite3_exec(insert.connection(), "BEGIN", nullptr, nullptr, nullptr) == SQLITE_OK);
  for (const auto& [first_id, second_id, features] : pairs) {
    sqlite3_bind_int64(insert.get(), 1, first_id);
    sqlite3_bind_int64(insert.get(), 2, second_id);
    sqlite3_bind_int64(insert.get(), 3, std::ssize(features));
    sqlite3_bind_blob64(insert.get(), 4, features.data(), std::span(features).size_bytes(),
                        SQLITE_STATIC);
    check(sqlite3_step(insert.get()) == SQLITE_DONE);
    sqlite3_reset(insert.get());
  }
  check(sqlite3_exec(insert.connection(), "COMMIT", nullptr, nullptr, nullptr) == SQLITE_OK);
}

void ColmapDatabase::remove() const {
  for (const char* ending : {"", "-wal", "-shm"}) std::filesystem::remove(file_.string() + ending);
}

std::size_t ColmapDatabase::count_rows(const char* table) const {
  const Statement query(file_, std::string("SELECT COUNT(*) FROM ") + table);
  return query.next_row() ? sqlite3_column_int64(query.get(), 0) : 0;
}

}  // namespace hashlight
