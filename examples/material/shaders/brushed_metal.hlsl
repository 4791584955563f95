#include "common/surface.hlsli"

CONSTANTS(Material, 2) {
  float3 Grain < bool SasNormalize = true; > = {1, 0, 0};
  float Roughness = 0.5;
  float ScratchDepth < string SasUnits = "mm"; > = 0.1;
  float Exposure = 1.5;
  Layer Layers[LAYER_COUNT];
};

Texture2D Scratches : register(t0, space1);
SamplerState Repeat : register(s0);

float4 main(float2 uv : TEXCOORD, float3 normal : NORMAL) : SV_Target {
  float3 color = 0;
  for (int i = 0; i < LAYER_COUNT; ++i) color += Layers[i].tint * Layers[i].weight;
  float shine = lerp(abs(dot(normal, Grain)), 1, Roughness);
  return float4(color * Exposure * (shine - ScratchDepth * Scratches.Sample(Repeat, uv).r), 1);
}
