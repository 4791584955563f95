// The C API's handles for a parameter, an effect and a buffer writer.
#pragma once

#include <mulcast/mulcast.h>
#include <mulcast/buffer_writer.hpp>
#include <mulcast/parameter.hpp>

struct mulcast_parameter {
  mulcast::Parameter parsed;
};

struct mulcast_effect {
  mulcast::Effect parsed;
};

struct mulcast_buffer_writer {
  mulcast::BufferWriter bound;
};
