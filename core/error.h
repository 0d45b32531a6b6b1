#pragma once

#include <stdexcept>

namespace isolume {

// Every failure that the library reports. The message is one line that names the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The device cannot do the work (a limit, no memory, lost). The CPU backend still can.
class DeviceError : public Error {
 public:
  using Error::Error;
};

}  // namespace isolume
