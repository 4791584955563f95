// HLSL's `mul` and the DXSAS casts, for single values and for batches of millions.
#pragma once

#include <mulcast/version.h>
#include <mulcast/batch.hpp>
#include <mulcast/buffer_writer.hpp>
#include <mulcast/componentwise.hpp>
#include <mulcast/effect.hpp>
#include <mulcast/parameter.hpp>
#include <mulcast/pass.hpp>
#include <mulcast/prepared.hpp>
#include <mulcast/single.hpp>
#include <mulcast/soa.hpp>
