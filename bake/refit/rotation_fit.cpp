// Horn, "Closed-form solution of absolute orientation using unit quaternions" (1987).
#include "bake/refit/rotation_fit.h"

#include <glm/gtc/quaternion.hpp>

namespace haft::bake::refit {
namespace {

/// The eigenvector of the greatest eigenvalue of a symmetric matrix that has no negative one, by
/// squaring it until the others vanish.
Vec4 leading_eigenvector(Mat4 matrix) {
    for (int squaring = 0; squaring < 40; ++squaring) {
        matrix /= matrix[0][0] + matrix[1][1] + matrix[2][2] + matrix[3][3];
        matrix = matrix * matrix;
    }
    int longest = 0;
    for (int column = 1; column < 4; ++column) {
        longest = matrix[column][column] > matrix[longest][longest] ? column : longest;
    }
    return glm::normalize(matrix[longest]);
}

}  // namespace

Similarity fit_similarity(std::span<const Vec3> from, std::span<const Vec3> to) {
    Similarity fit;
    for (std::size_t at = 0; at < from.size(); ++at) {
        fit.from += from[at] / static_cast<double>(from.size());
        fit.to += to[at] / static_cast<double>(from.size());
    }
    Mat3 s(0);
    double from_spread = 0;
    double to_spread = 0;
    for (std::size_t at = 0; at < from.size(); ++at) {
        const Vec3 a = from[at] - fit.from;
        const Vec3 b = to[at] - fit.to;
        s += Mat3(b * a.x, b * a.y, b * a.z);
        from_spread += glm::dot(a, a);
        to_spread += glm::dot(b, b);
    }
    if (!(from_spread > 1e-18 && to_spread > 1e-18)) {
        return fit;
    }
    s /= std::sqrt(from_spread * to_spread);
    const Vec3 turn(s[1][2] - s[2][1], s[2][0] - s[0][2], s[0][1] - s[1][0]);
    const double trace = s[0][0] + s[1][1] + s[2][2];
    Mat4 horn(s + glm::transpose(s) - Mat3(trace));
    horn[3] = Vec4(turn, trace + 1e-7);  // The small addition breaks ties toward no rotation.
    for (int column = 0; column < 3; ++column) {
        horn[column].w = turn[column];
    }
    const Vec4 best = leading_eigenvector(horn + Mat4(1));
    fit.rotation = glm::mat3_cast(Quat(best.w, best.x, best.y, best.z));
    fit.scale = std::sqrt(to_spread / from_spread);
    return fit;
}

}  // namespace haft::bake::refit
