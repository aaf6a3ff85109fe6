// Compiles {fmt}'s functions into the program. Debian has only a shared library of it, which would
// load the shared C++ library too: a third of the time of a small compile.
#include <fmt/format-inl.h>

template auto fmt::detail::thousands_sep_impl<char>(locale_ref) -> thousands_sep_result<char>;
template auto fmt::detail::decimal_point_impl<char>(locale_ref) -> char;
