#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/cover/coverage.h"
#include "geometry/cover/skin_rays.h"

namespace haft {

/// How one face of skin stands to a piece that covers it.
struct FaceReading {
    /// Whether the piece crosses it or lies under it, seen or not. Also set where the face was
    /// passed over as too shallow.
    bool is_through = false;
    double depth = 0;  ///< From the deepest point that shows to the piece. 0 where none shows.
    Vec3 point{0};
    std::uint32_t cloth = 0;  ///< A triangle near it, in the order of the piece's tree.
};

struct ShownSkin {
    Mesh mesh;  ///< In the world, in small triangles.
    double area = 0;
    std::vector<std::uint32_t> faces;  ///< Those of the figure's skin that it lies on.
};

/// Measures the skin that shows through a piece, one pose at a time. It starts at rest. `layer` is
/// always that of a piece whose coverage was found.
class SkinProbe {
public:
    SkinProbe(const DressedFigure& figure, const Coverage& coverage);
    SkinProbe(const SkinProbe&) = delete;
    SkinProbe& operator=(const SkinProbe&) = delete;

    void set_pose(const Pose& pose) { posed_.set_pose(pose); }
    [[nodiscard]] PosedFigure& posed() { return posed_; }

    /// Looks only for points deeper than `least`. `cloth` is any triangle of the piece's tree, and
    /// a near one saves time.
    [[nodiscard]] FaceReading read(std::size_t layer, std::uint32_t face, double least = 0,
                                   std::uint32_t cloth = 0);

    /// Most faces are under their piece and not crossed by it, which this tells several times as
    /// fast as `read`.
    [[nodiscard]] bool is_plainly_under(std::size_t layer, std::uint32_t face);

    /// Looks only where the piece crosses the face, and stops at the first point that even one line
    /// of sight reaches. `read` wants two, but in a slit the second comes and goes between poses.
    [[nodiscard]] FaceReading glance(std::size_t layer, std::uint32_t face);

    /// All that shows on these faces. A hem is part of it where the skin behind the hem shows too.
    [[nodiscard]] ShownSkin shown_on(std::size_t layer, std::span<const std::uint32_t> faces);

    /// The directions from which the skin nearest to `point` can be seen.
    [[nodiscard]] std::vector<Vec3> open_lines(const Vec3& point);

    /// The faces that have a point within about `distance` of `point`.
    [[nodiscard]] std::vector<std::uint32_t> faces_near(const Vec3& point, double distance);

private:
    /// A face in this pose.
    struct Site {
        std::size_t layer = 0;
        std::uint32_t face = 0;
        TreeTriangle corners{};
        Vec3 normal{0};
        bool is_crossed = false;
        bool counts_hems = false;
        std::uint32_t cloth = 0;
    };

    [[nodiscard]] bool is_through(Site& site);
    [[nodiscard]] bool has_cloth_beneath(std::size_t layer, const SkinPoint& point);
    [[nodiscard]] bool has_cloth_above(std::size_t layer, const SkinPoint& point,
                                       std::uint32_t patch);
    [[nodiscard]] bool has_other_piece_above(std::size_t layer, const SkinPoint& point);
    [[nodiscard]] bool is_in_lifted_cloth(std::size_t layer, const SkinPoint& point,
                                          std::uint32_t patch);
    [[nodiscard]] double distance_to_cloth(Site& site, const Vec3& point, double near_enough);
    [[nodiscard]] double shown_depth(Site& site, const Vec3& position, std::uint32_t patch,
                                     double least);
    [[nodiscard]] double depth_beyond_cloak(Site& site, const SkinPoint& point);
    [[nodiscard]] bool is_at_opening(const Site& site, const Vec3& position, std::uint32_t patch);
    [[nodiscard]] std::uint32_t patch_under_cloth(const Site& site, const Vec3& position);
    [[nodiscard]] SkinPoint centre_of(std::uint32_t patch) const;

    const DressedFigure& figure_;
    const Coverage& coverage_;
    PosedFigure posed_;
    PosedFigure rest_;
    SkinRays rays_;
    std::vector<std::size_t> all_layers_;
    /// The long cloaks and the skin. A limb is no less through a cloak for being in trousers.
    std::vector<std::size_t> outer_layers_;
    std::vector<std::uint32_t> found_;
    std::vector<Vec3> peaks_;  ///< Of the face that `is_through` last saw.
};

}  // namespace haft
