#pragma once

/// Every method, in the order in which the help lists them. For each NAME, its folder in methods/ defines
/// `methods::NAME()`, and its file in cuda/methods/ defines `gpu::methods::NAME(model, search, device)`.
#define GEO_METHODS(METHOD) \
  METHOD(knn)               \
  METHOD(min_distance)      \
  METHOD(mahalanobis)       \
  METHOD(max_likelihood)    \
  METHOD(parallelepiped)    \
  METHOD(spectral_angle)    \
  METHOD(random_forest)     \
  METHOD(mlp)               \
  METHOD(boosting)          \
  METHOD(svm)               \
  METHOD(tempcnn)           \
  METHOD(unet)

namespace geo {

class Method;

namespace methods {
#define GEO_DECLARE_METHOD(name) const Method& name();
GEO_METHODS(GEO_DECLARE_METHOD)
#undef GEO_DECLARE_METHOD
}  // namespace methods

}  // namespace geo
