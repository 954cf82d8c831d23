#include "reconstruct/database.h"

#include <sqlite3.h>

#include <string>

namespace hashlight {

void ColmapDatabase::remove() const {
  for (const char* ending : {"", "-wal", "-shm"}) std::filesystem::remove(file_.string() + ending);
}

std::size_t ColmapDatabase::count_rows(const char* table) const {
  const std::string sql = std::string("SELECT COUNT(*) FROM ") + table;
  sqlite3* connection = nullptr;
  sqlite3_stmt* query = nullptr;
  const bool answered =
      sqlite3_open_v2(file_.c_str(), &connection, SQLITE_OPEN_READWRITE, nullptr) == SQLITE_OK &&
      sqlite3_prepare_v2(connection, sql.c_str(), -1, &query, nullptr) == SQLITE_OK &&
      sqlite3_step(query) == SQLITE_ROW;
  const std::size_t count = answered ? sqlite3_column_int64(query, 0) : 0;
  sqlite3_finalize(query);
  sqlite3_close(connection);
  return count;
}

}  // namespace hashlight
