/* IEEE 754's numbers of 16 bits. */
#pragma once
#include "base/simd.h"

SIMD_INLINE float half_to_float(uint16_t half) {
    const int32_t magnitude = half & 0x7fff;
    const float value = magnitude < 0x0400   ? (float)magnitude * 0x1p-24F
                        : magnitude < 0x7c00 ? bits_float((magnitude << 13) + (112 << 23))
                                             : bits_float(magnitude << 13 | 0x7f800000);
    return half & 0x8000 ? -value : value;
}
