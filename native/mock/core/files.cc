#include "files.h"

#include <filesystem>
#include <fstream>
#include <iterator>

namespace mock {

std::optional<std::string> ReadFile(const std::string& path) {
  std::ifstream file(std::filesystem::u8path(path), std::ios::binary);
  if (!file) return std::nullopt;
  return std::string(std::istreambuf_iterator<char>(file), {});
}

int64_t AppendToFile(const std::string& path, const std::string& text) {
  std::ofstream file(std::filesystem::u8path(path), std::ios::binary | std::ios::app);
  file << text << std::flush;
  return file.tellp();
}

}  // namespace mock
