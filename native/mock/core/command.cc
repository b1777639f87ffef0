#include "command.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace mock {
namespace {

std::string Decode(const std::string& text) {
  std::string decoded;
  for (size_t at = 0; at < text.size(); at++) {
    if (text[at] == '%') {
      decoded += static_cast<char>(std::strtol(text.substr(at + 1, 2).c_str(), nullptr, 16));
      at += 2;
    } else {
      decoded += text[at] == '+' ? ' ' : text[at];
    }
  }
  return decoded;
}

}  // namespace

Command::Command(const std::string& text) : name_(text.substr(0, text.find('?'))) {
  for (size_t start = name_.size() + 1; start < text.size();) {
    const size_t end = std::min(text.find('&', start), text.size());
    const size_t equals = text.find('=', start);
    if (equals < end) unread_[text.substr(start, equals - start)] = Decode(text.substr(equals + 1, end - equals - 1));
    start = end + 1;
  }
}

void Command::RunAll(const std::string& commands, const std::function<void(Command&)>& run) {
  for (size_t start = 0, end = 0; start < commands.size(); start = end + 1) {
    end = std::min(commands.find(' ', start), commands.size());
    if (end == start) continue;
    Command command(commands.substr(start, end - start));
    run(command);
    if (!command.unread_.empty()) {
      throw std::invalid_argument("the command " + command.name_ + " has no key " + command.unread_.begin()->first);
    }
  }
}

std::string Command::Text(const std::string& key, const std::string& fallback) {
  const auto found = unread_.extract(key);
  return found ? found.mapped() : fallback;
}

int64_t Command::Number(const std::string& key, int64_t fallback) {
  const auto found = unread_.extract(key);
  return found ? std::strtoll(found.mapped().c_str(), nullptr, 10) : fallback;
}

}  // namespace mock
