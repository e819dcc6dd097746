/* The function behind each kind of feature. docs/features.md gives their recipes. */
#pragma once
#include "features/features.h"

enum { HU_MOMENTS = 7 };

Features *features_hu(const FeatureRequest *request, GError **error);
Features *features_hu_page(const FeatureRequest *request, GError **error);
Features *features_hu_root(const FeatureRequest *request, GError **error);
Features *features_low(const FeatureRequest *request, GError **error);
Features *features_high(const FeatureRequest *request, GError **error);
Features *features_overlap(const FeatureRequest *request, GError **error);
Features *features_pixels(const FeatureRequest *request, GError **error);
Features *features_category(const FeatureRequest *request, GError **error);
Features *features_parts(const FeatureRequest *request, GError **error);
Features *features_of_network(const char *architecture, const FeatureRequest *request, GError **error);
