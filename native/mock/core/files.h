// Files by their UTF-8 names.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace mock {

std::optional<std::string> ReadFile(const std::string& path);

// Writes through at once, so that the text survives an abort. Gives the position after it, or -1.
int64_t AppendToFile(const std::string& path, const std::string& text);

}  // namespace mock
