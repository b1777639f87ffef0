#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

namespace mock {

// One command of the control language: `name?key=value&key=value`, with percent-encoded values. lib/mock writes them.
class Command {
 public:
  // Runs commands that are separated by spaces. It throws for a key that `run` did not read.
  static void RunAll(const std::string& commands, const std::function<void(Command&)>& run);

  [[nodiscard]] const std::string& Name() const { return name_; }

  // Each reads a key once, and gives the fallback where it is absent.
  std::string Text(const std::string& key, const std::string& fallback = "");
  int64_t Number(const std::string& key, int64_t fallback = 0);

 private:
  explicit Command(const std::string& text);

  std::string name_;
  std::map<std::string, std::string> unread_;
};

}  // namespace mock
