#pragma once

#define CONSTANTS(name, index) cbuffer name : register(b##index)
#define LAYER_COUNT 4

struct Layer {
  float3 tint;
  float weight;
};
