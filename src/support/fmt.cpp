// The compiled part of fmt: its non-template functions, and the templates that its headers only declare.
#include <fmt/format-inl.h>

namespace fmt::detail {

template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template thousands_sep_result<char> thousands_sep_impl(locale_ref);
template char decimal_point_impl(locale_ref);

}  // namespace fmt::detail

namespace fmt {

using namespace detail;  // where locale_ref was before version 12
template std::locale locale_ref::get() const;

}  // namespace fmt
