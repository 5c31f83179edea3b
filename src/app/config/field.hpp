// A member of some settings, read and written as a Value, so that one table can describe members of every
// type.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "engine/evolution/parameter.hpp"

namespace Atoll {

// Paths and choices are strings, and durations are seconds. An unset or automatic key holds std::monostate.
using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string, std::vector<int>,
                           std::vector<std::string>, std::vector<Parameter>>;

enum class Type {
  kBoolean,
  kInteger,
  kReal,
  kDuration,
  kText,
  kPath,
  kCountOrPath,
  kIntegerList,
  kPathList,
  kTextList,
  kParameters
};

template <class T>
using Choices = std::vector<std::pair<std::string, T>>;

using CountOrPath = std::variant<int, std::filesystem::path>;

// The member may be a std::optional, which is empty for an unset key. It must outlive the field.
class Field {
 public:
  // An integer, a real, a string or a path.
  template <class Member>
  explicit Field(Member& member) {
    using T = typename Unwrapped<Member>::Type;
    using Stored = std::conditional_t<std::is_integral_v<T>, std::int64_t,
                                      std::conditional_t<std::is_floating_point_v<T>, double, std::string>>;
    type_ = std::is_integral_v<T>                      ? Type::kInteger
            : std::is_floating_point_v<T>              ? Type::kReal
            : std::is_same_v<T, std::filesystem::path> ? Type::kPath
                                                       : Type::kText;
    bind(
        member, [](const T& typed) { return Value(Stored(typed)); },
        [](const Value& value) { return T(std::get<Stored>(value)); });
  }

  // One of a few named values.
  template <class Member, class T>
  Field(Member& member, const Choices<T>& choices) : type_(Type::kText) {
    using Choice = std::pair<std::string, T>;
    for (const Choice& choice : choices) choices_.push_back(choice.first);
    bind(
        member,
        [choices](const T& typed) {
          return Value(std::ranges::find(choices, typed, &Choice::second)->first);
        },
        [choices](const Value& value) {
          return std::ranges::find(choices, std::get<std::string>(value), &Choice::first)->second;
        });
  }

  explicit Field(std::optional<bool>& member) : type_(Type::kBoolean) {
    bind(
        member, [](bool typed) { return Value(typed); },
        [](const Value& value) { return std::get<bool>(value); });
  }

  explicit Field(std::optional<CountOrPath>& member) : type_(Type::kCountOrPath) {
    bind(
        member,
        [](const CountOrPath& typed) {
          const int* const count = std::get_if<int>(&typed);
          return count != nullptr ? Value(std::int64_t{*count})
                                  : Value(std::get<std::filesystem::path>(typed).string());
        },
        [](const Value& value) {
          const auto* const count = std::get_if<std::int64_t>(&value);
          return count != nullptr ? CountOrPath(static_cast<int>(*count))
                                  : CountOrPath(std::get<std::string>(value));
        });
  }

  // Lists, which are empty for an unset key.
  template <class Item>
  explicit Field(std::vector<Item>& list)
      : type_(std::is_same_v<Item, int>           ? Type::kIntegerList
              : std::is_same_v<Item, std::string> ? Type::kTextList
                                                  : Type::kParameters),
        member_(&list),
        get_([&list] { return list.empty() ? Value() : Value(list); }),
        set_([&list](const Value& value) { list = std::get<std::vector<Item>>(value); }) {}

  // They are held as texts. One that is no number becomes NaN, for the owner to refuse.
  explicit Field(std::vector<double>& list);

  explicit Field(std::vector<std::filesystem::path>& list)
      : type_(Type::kPathList),
        member_(&list),
        get_([&list] {
          return list.empty() ? Value() : Value(std::vector<std::string>(list.begin(), list.end()));
        }),
        set_([&list](const Value& value) {
          const auto& paths = std::get<std::vector<std::string>>(value);
          list.assign(paths.begin(), paths.end());
        }) {}

  // A real number of seconds, which may also be written as HH:MM:SS.
  template <class Member>
  static Field duration(Member& member) {
    Field field(member);
    field.type_ = Type::kDuration;
    return field;
  }

  Type type() const { return type_; }
  // Of a list of texts.
  bool holds_numbers() const { return holds_numbers_; }
  // Empty where any text will do.
  const std::vector<std::string>& choices() const { return choices_; }

  template <class Object>
  bool is_part_of(const Object& object) const {
    const std::less<const void*> is_before;
    return !is_before(member_, &object) && is_before(member_, &object + 1);
  }

  Value get() const { return get_(); }
  // The value must be one that parse_value() gives for this field, and not std::monostate.
  void set(const Value& value) const { set_(value); }

 private:
  template <class T>
  struct Unwrapped {
    using Type = T;
  };
  template <class T>
  struct Unwrapped<std::optional<T>> {
    using Type = T;
  };

  template <class Member, class ToValue, class FromValue>
  void bind(Member& member, ToValue to_value, FromValue from_value) {
    member_ = &member;
    get_ = [&member, to_value] {
      const std::optional<typename Unwrapped<Member>::Type>& typed = member;
      return typed ? to_value(*typed) : Value();
    };
    set_ = [&member, from_value](const Value& value) { member = from_value(value); };
  }

  Type type_;
  const void* member_ = nullptr;
  std::vector<std::string> choices_;
  std::function<Value()> get_;
  std::function<void(const Value&)> set_;
  bool holds_numbers_ = false;
};

}  // namespace Atoll
