#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "geometry/math/transform.h"
#include "geometry/query/triangle_tree.h"

// The measurements by which a loose model is recognised. None depends on its scale.

namespace haft::bake {

constexpr int kSlices = 200;

/// Points that are spread evenly by area over a mesh, which must have a triangle.
[[nodiscard]] std::vector<Vec3> even_samples(const Mesh& mesh, int count);

/// The value that `fraction` of the others are below, or 0 where there are none.
[[nodiscard]] double quantile(std::vector<double> values, double fraction);

/// The greater and the lesser of a box's sides across x, and their ratio. An empty box has 0.
[[nodiscard]] double girth(const Box& box);
[[nodiscard]] double thickness(const Box& box);
[[nodiscard]] double roundness(const Box& box);

/// What lies in a thin slab across x.
struct Slice {
    Box whole;
    std::vector<Box> pieces;  ///< Those that are apart when seen along z, from -y to +y.
    Box core;  ///< The thickest piece: a haft, and not the strap or the axe's beard beside it.
};

/// `kSlices` equal slabs, from one end of a mesh to the other.
[[nodiscard]] std::vector<Slice> slices_along_x(const Mesh& mesh);

/// The quantile of a measure of the cores, between two fractions of the length.
[[nodiscard]] double usual_core(const std::vector<Slice>& slices, double (*measure)(const Box&),
                                double from, double to, double fraction = 0.5);

/// The box around the slices between two fractions of the length.
[[nodiscard]] Box box_between(const std::vector<Slice>& slices, double from, double to);

/// A model in the coordinates of its file.
struct SampledSurface {
    Mesh mesh;
    TriangleTree tree;
    std::vector<Vec3> samples;  ///< Spread evenly by area.
    Vec3 centroid{0};
};

struct SurfaceHit {
    double along = 0;
    bool enters = false;  ///< It meets the front of a face.
};

/// A model turned about its file's origin, which therefore stays at (0, 0, 0).
struct LyingMesh {
    std::shared_ptr<const SampledSurface> surface;
    Mat3 file_from_own{1};
    Box box;
    std::vector<Slice> slices;

    [[nodiscard]] Vec3 from_file(const Vec3& vector) const { return vector * file_from_own; }
    [[nodiscard]] Vec3 file_up() const { return from_file({0, 1, 0}); }
    [[nodiscard]] Vec3 centroid() const { return from_file(surface->centroid); }
    [[nodiscard]] double length() const { return box.size().x; }
    [[nodiscard]] double x_at(double fraction) const { return box.min.x + fraction * length(); }
    [[nodiscard]] const Slice& slice_at(double x) const {
        return slices[std::clamp(static_cast<int>((x - box.min.x) / length() * kSlices), 0,
                                 kSlices - 1)];
    }

    /// The same model, with these directions as its x and y.
    [[nodiscard]] LyingMesh turned(const Vec3& x, const Vec3& y) const;

    /// How far its mirror image along an axis lies from it on average, over its longest side.
    [[nodiscard]] double asymmetry(int axis) const;

    /// The fraction of its box that it covers, seen along z.
    [[nodiscard]] double coverage() const;

    /// Where a ray meets it, nearest first. `direction` has unit length.
    [[nodiscard]] std::vector<SurfaceHit> hits(const Vec3& from, const Vec3& direction) const;
};

/// Whether it is two pieces, apart along x, that mirror each other.
[[nodiscard]] bool is_two_of_a_kind(const LyingMesh& lying);

/// Lays a mesh with x along it and z through its thinnest side, by its file's own axes unless it
/// lies askew to them. It must have some extent.
[[nodiscard]] LyingMesh lay_down(Mesh mesh);

}  // namespace haft::bake
