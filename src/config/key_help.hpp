// The table of keys in words.
#pragma once

#include <string>

#include "config/keys.hpp"

namespace Atoll {

// As in "an integer from 2 to 100".
std::string accepted_values(const Key& key);

// The table for --help, and the reference page in Markdown.
std::string keys_as_text();
std::string keys_as_markdown();

}  // namespace Atoll
