#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "validate/penetration/sweep/sweep.h"

namespace haft::validate {

/// A triangle within a face, by each corner's weights on the face's second and third vertices.
using Patch = std::array<glm::vec2, 3>;

/// A patch over a sweep. Lanes 0 to 2 are its corners at the start and 4 to 6 at the end; lanes 3
/// and 7 repeat the first corner.
struct Prism {
    Points corners;
    FloatBox box;
    float chord_error;
};

/// How much motion loosens a bound. It decides whether to split time or the patch.
struct MotionError {
    float chord_error = 0;  ///< What the other surface's curved paths add to a bound.
    float shift = 0;        ///< How far that surface moves against the prism.
};

struct Nearest {
    FaceId face;  ///< None where no face is wanted.
    float distance = 0;
};

/// Values at a prism's corners whose interpolation bounds a distance all over the prism. They allow
/// for the other surface's chord error, and not for the prism's own.
struct CornerBound {
    Floats values;
    MotionError motion_error;
};

/// Lower bounds on the distance from a prism to each of eight faces, as in a CornerBound.
struct FaceHeights {
    std::array<Floats, 6> at_corner;  ///< The three at the start, then the three at the end.
    Floats chord_error;
    Floats shift;    ///< Squared.
    unsigned faces;  ///< A bit for each lane in use.
};

/// A cylinder carried by an affine map at both ends of a sweep.
struct SweptCylinder {
    Matrices outer_from_local;  ///< Lanes as in a Prism.
    Matrices local_from_outer;
    Float3 from;
    Float3 axis;  ///< Of unit length.
    float length;
    float radius;
};

constexpr int kMostBlended = 12;

/// A weighted mean of several upper bounds on one function.
struct Blend {
    Floats where;  ///< Weights on the corners, for the point where the least bound is greatest.
    std::array<float, kMostBlended> weights;
    float peak;  ///< The mean's greatest corner, and so a bound over the whole prism.
};

/// A block at both ends of a sweep.
struct SweptBlock {
    const PosedBlock* from;
    const PosedBlock* to;
    float chord_error;
};

/// One byte a label, zero to leave its faces out. Null wants every face.
using LabelFilter = const std::uint8_t*;

/// The inner loops of the clip check, compiled once for each instruction set. Every set gives the
/// same bits. `root` is a shell's root node. A query about a point sees the sweep's start.
struct Kernels {
    const char* name;

    /// Refits one node, and those above it, to the sweep.
    SweptNode& (*open)(Sweep& sweep, int node);

    /// Skins every block and makes every box exact, for a surface that many queries will share.
    void (*skin_all)(Sweep& sweep);

    /// Raises `chord_errors` to how far each deformer takes a point of its `reach` from the
    /// straight path between two poses, at a third pose that lies `fraction` of the way between
    /// them.
    void (*measure_chord_errors)(std::span<const Boxes> reach, const Matrices* from,
                                 const Matrices* to, const Matrices* between, float fraction,
                                 Floats* chord_errors);

    /// A bit for each face of a block, caps aside, whose swept box meets `box`.
    unsigned (*faces_in)(Sweep& sweep, int node, int lane, const FloatBox& box);

    SweptBlock (*posed_block)(Sweep& sweep, int node, int lane);

    void (*make_prism)(Sweep& sweep, FaceId face, const Patch& patch, Prism& prism);

    Nearest (*nearest)(Sweep& sweep, int root, const Float3& point, LabelFilter wanted);

    /// Whether the winding number is not zero. Unsure only within 0.01 mm of the surface.
    bool (*inside)(Sweep& sweep, int root, const Float3& point);

    /// Whether any true face may ever enter `box`. Where one may, `motion_error` is its block's.
    bool (*box_touches)(Sweep& sweep, int root, const FloatBox& box, MotionError& motion_error);

    /// A face that may cross the prism. With none, a prism that starts outside the solid is never
    /// deeper in it than `slack`, chord errors included.
    FaceId (*crossing_face)(Sweep& sweep, int root, const Prism& prism, float slack);

    /// Writes the wanted faces that may touch the prism, up to `most` of them, and returns how
    /// many.
    std::size_t (*crossing_faces)(Sweep& sweep, int root, const Prism& prism, LabelFilter wanted,
                                  FaceId* faces, std::size_t most);

    /// Moves each corner of a prism by at most `reach`, along a face's normal and to the side of it
    /// that `toward` is on. `heights` says how far to that side each corner was.
    void (*push_out)(Sweep& sweep, FaceId face, const Float3& toward, float reach,
                     const Prism& prism, Prism& moved, Floats& heights);

    /// Moves each corner of a prism by at most |`reach`| along its own normal, or against it for a
    /// negative one. Returns false, and moves nothing, unless that would leave the face behind.
    bool (*push_over)(Sweep& sweep, FaceId face, float reach, const Prism& prism, Prism& moved);

    /// An upper bound on the distance to one face.
    void (*distance_upper_bound)(Sweep& sweep, FaceId face, const Prism& prism, CornerBound& bound);

    /// Bounds the distance to each wanted face that may come within `reach`. Writes up to `most`
    /// blocks, and returns how many there are.
    std::size_t (*face_heights)(Sweep& sweep, int root, const Prism& prism, LabelFilter wanted,
                                float reach, FaceHeights* blocks, std::size_t most);

    /// A lower bound on the distance to the faces, but for each that is at least as far as one of
    /// `covers` all over the prism. Returns false where that leaves none.
    bool (*least_uncovered)(std::span<const FaceHeights> blocks, std::span<const Floats> covers,
                            CornerBound& bound);

    /// An upper bound on the distance outside a cylinder, before the cylinder's own chord error.
    void (*outside_cylinder)(const SweptCylinder& cylinder, const Prism& prism, Floats& values);

    /// The mean with the lowest peak. Where two faces are equally near, each alone overstates the
    /// depth by about the prism's size, and their mean is exact.
    void (*best_blend)(std::span<const Floats> bounds, Blend& blend);
};

/// The sets that this processor can run, fastest first.
[[nodiscard]] std::vector<const Kernels*> available_kernels();

}  // namespace haft::validate
