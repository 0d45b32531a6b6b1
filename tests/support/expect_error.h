#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

#include "core/error.h"

namespace isolume::test {

// The message of the Error that `action` raises, or "no error".
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace isolume::test

#define EXPECT_ERROR(statement, text) \
  EXPECT_THAT(::isolume::test::error_of([&] { statement; }), ::testing::HasSubstr(text))
