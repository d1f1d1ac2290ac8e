#include "geometry/hull/convex_hull.h"

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

#include <libqhull_r/libqhull_r.h>

namespace haft {

ConvexHull convex_hull(std::span<const Vec3> points) {
    std::vector<Vec3> copy(points.begin(), points.end());
    const auto release = [](qhT* state) {
        int blocks_left = 0;
        int bytes_left = 0;
        qh_freeqhull(state, 0);
        qh_memfreeshort(state, &blocks_left, &bytes_left);
    };
    qhT state;
    qh_zero(&state, stderr);
    const std::unique_ptr<qhT, decltype(release)> owner(&state, release);
    // Triangles only, with no remarks on precision, and no error for a wide facet.
    std::string options = "qhull Qt Pp Q12";
    if (qh_new_qhull(&state, 3, static_cast<int>(copy.size()), &copy.front().x, 0, options.data(),
                     nullptr, stderr) != 0) {
        throw std::runtime_error("Qhull found no convex hull");
    }
    ConvexHull hull;
    for (const facetT* facet = state.facet_list; facet->next != nullptr; facet = facet->next) {
        Triangle& triangle = hull.triangles.emplace_back();
        for (int corner = 0; corner < 3; ++corner) {
            triangle[corner] =
                qh_pointid(&state, SETelemt_(facet->vertices, corner, vertexT)->point);
        }
        if (facet->toporient != 0) {
            std::swap(triangle[0], triangle[1]);
        }
        hull.planes.emplace_back(facet->normal[0], facet->normal[1], facet->normal[2],
                                 -facet->offset);
    }
    return hull;
}

}  // namespace haft
