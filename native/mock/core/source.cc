#include "source.h"

#include <algorithm>
#include <cctype>

namespace mock {
namespace {

using Tokens = std::vector<std::string>;

bool InWord(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' || letter == '$';
}

// Words, single signs and whole preprocessor lines, without comments and literals.
Tokens Tokenize(const std::string& text) {
  Tokens tokens;
  const auto past = [&](const std::string& mark, size_t from) {
    const size_t found = text.find(mark, from);
    return found == std::string::npos ? text.size() : found + mark.size();
  };
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    const char first = text[at];
    end = at + 1;
    if (text.compare(at, 2, "//") == 0) {
      end = past("\n", at);
    } else if (text.compare(at, 2, "/*") == 0) {
      end = past("*/", at + 2);
    } else if (first == '"' || first == '\'') {
      while (end < text.size() && text[end] != first) end += text[end] == '\\' ? 2 : 1;
      end++;
    } else if (first == '#') {
      while (end < text.size() && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
      tokens.push_back(text.substr(at, end - at));
    } else if (std::isspace(static_cast<unsigned char>(first)) == 0) {
      while (InWord(first) && end < text.size() && InWord(text[end])) end++;
      tokens.push_back(text.substr(at, end - at));
    }
  }
  return tokens;
}

std::string FindMistake(const Tokens& tokens) {
  int braces = 0;
  int parentheses = 0;
  for (const std::string& token : tokens) {
    // Which branch counts is for a preprocessor to say, so from here on nothing is certain.
    if (token.rfind("#if", 0) == 0) return "";
    if (token.rfind("#error", 0) == 0) return "error: " + token;
    braces += static_cast<int>(token == "{") - static_cast<int>(token == "}");
    parentheses += static_cast<int>(token == "(") - static_cast<int>(token == ")");
  }
  return braces != 0 || parentheses != 0 ? "error: unbalanced brackets" : "";
}

// From `kernel` or `entry` to the body. The parameters are the last bracket there, after any attributes.
KernelSignature ReadSignature(const Tokens& tokens, size_t at) {
  KernelSignature kernel;
  for (int depth = 0; at < tokens.size() && tokens[at] != "{" && tokens[at] != ";"; at++) {
    const std::string& token = tokens[at];
    if (token == "(" && depth++ == 0) {
      kernel = {tokens[at - 1], {{}}};
    } else if (token == ")" && --depth == 0) {
      if (kernel.name != "__attribute__") break;
    } else if (token == "," && depth == 1) {
      kernel.params.emplace_back();
    } else if (depth > 0 && !kernel.params.empty()) {
      kernel.params.back().push_back(token);
    }
  }
  if (kernel.params.size() == 1 && (kernel.params[0].empty() || kernel.params[0] == Tokens{"void"})) {
    kernel.params.clear();
  }
  return kernel;
}

}  // namespace

Source ReadSource(const std::string& text) {
  const Tokens tokens = Tokenize(text);
  Source source{FindMistake(tokens), {}};
  for (size_t at = 0; at < tokens.size(); at++) {
    source.has_macros |= tokens[at].rfind("#define", 0) == 0 || tokens[at].rfind("#include", 0) == 0;
    const bool ptx_entry = at > 0 && tokens[at - 1] == "." && tokens[at] == "entry";
    if (ptx_entry || tokens[at] == "kernel" || tokens[at] == "__kernel") {
      source.kernels.push_back(ReadSignature(tokens, at + 1));
    }
  }
  return source;
}

const KernelSignature* FindKernel(const std::vector<KernelSignature>& kernels, const char* name) {
  const auto found =
      std::find_if(kernels.begin(), kernels.end(), [&](const auto& kernel) { return kernel.name == name; });
  return found == kernels.end() ? nullptr : &*found;
}

}  // namespace mock
