#include "bake/seat/helmet.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "bake/guess/lying_mesh.h"
#include "bake/seat/directions.h"

namespace haft::bake {
namespace {

constexpr double kSameSymmetry = 0.008;  // The cube map's cells alone make this much asymmetry.
constexpr double kPlainFront = 0.25;     // A shorter `Hollow::front` may be chance.

// Of the distance from the helmet's middle.
constexpr double kHelmetClearance = 0.025;
constexpr double kThickestShell = 0.04;  // A head may sink into the rest of a thicker one.

// Raising the brow by a tenth of the head's height must save this many percent of the size.
constexpr double kRaisedBrowCost = 6;
constexpr double kRaisedCapCost = 3;  // With no cheeks, it has no eye holes to line up.
constexpr double kHighestBrow = 0.35;

// Hair may come through a good helmet here and there.
constexpr double kBuriedShare = 0.3;
constexpr double kBuriedCrownShare = 0.8;

/// Positive where a solid is heavy at the bottom and tapers upward, as a hat does.
double taper_along(std::span<const Vec3> samples, const Vec3& up) {
    double mean = 0;
    for (const Vec3& sample : samples) {
        mean += glm::dot(sample, up) / static_cast<double>(samples.size());
    }
    double second = 0;
    double third = 0;
    for (const Vec3& sample : samples) {
        const double height = glm::dot(sample, up) - mean;
        second += height * height / static_cast<double>(samples.size());
        third += height * height * height / static_cast<double>(samples.size());
    }
    return second > 0 ? third / std::pow(second, 1.5) : 0;
}

/// Turns `up` about `left`, by less than 30 degrees, to stand square to the most edges. A
/// modeller's loops run level, which is more exact than the lie of the openings.
Vec3 squared_to_edges(const Mesh& mesh, const Vec3& left, const Vec3& up) {
    constexpr int kBins = 90;
    const Vec3 forward = glm::cross(left, up);
    std::array<Vec2, kBins> sums{};  // Of four times the angle, so that all four ways agree.
    for (const Triangle& corners : mesh.triangles) {
        for (std::size_t at = 0; at < 3; ++at) {
            const Vec3 edge = mesh.positions[corners[at]] - mesh.positions[corners[(at + 1) % 3]];
            const Vec2 flat(glm::dot(edge, up), glm::dot(edge, forward));
            const double angle = std::atan2(flat.y, flat.x);
            sums.at((std::lround(degrees(angle)) + 4L * kBins) % kBins) +=
                Vec2(std::cos(4 * angle), std::sin(4 * angle)) * glm::length(flat);
        }
    }
    Vec2 best(0);
    for (int bin = kBins - 29; bin <= kBins + 29; ++bin) {
        const Vec2 sum =
            sums.at((bin - 1) % kBins) + sums.at(bin % kBins) + sums.at((bin + 1) % kBins);
        best = glm::length(sum) > glm::length(best) ? sum : best;
    }
    return rotation_about(left, std::atan2(best.y, best.x) / 4) * up;
}

/// The way up, within the mirror plane, that is in the middle of those that suit best.
Vec3 up_in_plane(const Vec3& left, const std::function<double(const Vec3&)>& uprightness) {
    const Vec3 start = glm::normalize(glm::cross(left, Mat3(1)[std::abs(left.z) < 0.7 ? 2 : 0]));
    Vec3 sum(0);
    for (int angle = 0; angle < 360; angle += 5) {
        const Vec3 up = rotation_about(left, radians(angle)) * start;
        sum += up * std::exp(12 * uprightness(up));
    }
    return glm::length(sum) > 0 ? glm::normalize(sum) : start;
}

/// Half of its width inside, where that is greatest. A brim or a cape does not count.
double widest_room(const Hollow& helmet, const Vec3& left) {
    double widest = helmet.radius;
    for (std::size_t at = 0; at < helmet.walls.size(); ++at) {
        if (const double inner = helmet.walls[at].inner; inner < 2 * helmet.radius) {
            widest =
                std::max(widest, inner * std::abs(glm::dot(direction_cells()[at].direction, left)));
        }
    }
    return widest;
}

/// The top and the bottom of the gap that the eyes look through, as heights above the middle.
struct EyeGap {
    double top = 0;
    double bottom = -kInfinity;
};

EyeGap eye_gap_of(const Hollow& helmet, const Mat3& axes) {
    const Box box = bounds(
        transformed(helmet.mesh, Mat4(glm::transpose(axes)) * translation_matrix(-helmet.middle))
            .positions);
    const double half_width =
        std::min({helmet.walls[cell_toward(axes[0])].inner,
                  helmet.walls[cell_toward(-axes[0])].inner, 1.3 * helmet.radius});
    const auto sees_out = [&](double height) {
        return std::ranges::count_if(
                   std::array{-0.55, -0.42, -0.3, 0.3, 0.42, 0.55}, [&](double x) {
                       return !helmet.blocks(helmet.middle + axes * Vec3(x * half_width, height, 0),
                                             axes[2]);
                   }) >= 3;
    };
    const bool is_full_solid =
        helmet.is_solid() && box.size().y > 0.85 * std::max(box.size().x, box.size().z);
    // The eyes are under the brim of a solid hat, however far down that is.
    const double step = (helmet.is_solid() ? -box.min.y : widest_room(helmet, axes[0])) / 100;
    for (int top = helmet.is_solid() ? 0 : static_cast<int>(helmet.radius / 2 / step);
         top > -125 && !is_full_solid; --top) {
        if (sees_out(top * step)) {
            int bottom = top;
            while (bottom > top - 100 && sees_out(bottom * step)) {
                --bottom;
            }
            return {top * step, bottom * step};
        }
    }
    return {};  // Its face is closed, and a brow is about level with the middle of a skull.
}

/// How far the head may reach in each direction. The neck goes through any floor.
std::vector<double> room_for_head(const Hollow& helmet, const Vec3& up) {
    std::vector<double> room;
    for (const Wall& wall : helmet.walls) {
        const bool is_floor = glm::dot(wall.normal, up) < (helmet.is_solid() ? -0.5 : -0.65);
        room.push_back(is_floor ? kInfinity
                                : std::max(wall.inner, wall.outer * (1 - kThickestShell)) *
                                      (1 - kHelmetClearance));
    }
    return room;
}

/// How far along the middle of its cell a point is, going parallel to the wall there. A wall that
/// is seen nearly edge on is not trusted so far.
double reach_in_cell(const Vec3& point, const Vec3& direction, const Vec3& normal) {
    const double length = glm::length(point);
    const double facing = std::max(glm::dot(direction, normal), 1e-6);
    return std::clamp(glm::dot(point, normal) / facing, 0.95 * length, 1.05 * length);
}

bool blinds(const Hollow& helmet, const Head& head, const Mat4& helmet_from_head) {
    const Vec3 forward = glm::normalize(Vec3(helmet_from_head[2]));
    return std::ranges::all_of(std::array{-0.25, -0.15, 0.15, 0.25}, [&](double x) {
        return helmet.blocks(
            transform_point(helmet_from_head, {x * head.skull.size().x, head.eye_level, 0}),
            forward);
    });
}

/// Whether the top of the head comes within a tenth of filling it anywhere.
bool rests_on(const Hollow& helmet, const Head& head, const Mat4& head_from_helmet) {
    const Mat4 helmet_from_head = glm::inverse(head_from_helmet);
    return std::ranges::any_of(head.points, [&](const Vec3& point) {
        const Vec3 offset = transform_point(helmet_from_head, point) - helmet.middle;
        return point.y > head.eye_level &&
               glm::length(offset) > 0.9 * helmet.walls[cell_toward(offset)].inner;
    });
}

bool is_off_the_head(const Hollow& helmet, const Head& head, const Mat4& helmet_from_head) {
    const double near = 0.25 * head.skull.size().x * axis_scales(helmet_from_head).x;
    const Vec3 middle = transform_point(glm::inverse(helmet_from_head), helmet.middle);
    const bool is_within =
        glm::clamp(middle, head.skull.min, head.skull.max) == middle && helmet.radius < 4 * near;
    return !is_within && std::ranges::none_of(head.points, [&](const Vec3& point) {
        return helmet.tree.nearest(transform_point(helmet_from_head, point), 0, near * near)
                   .squared_distance <= near * near;
    });
}

/// `axes` are the head's, in the helmet's coordinates.
HelmetFault fault_of_turn(const Hollow& helmet, const Mat3& axes, bool is_blind,
                          bool surely_a_helmet) {
    if (const double upright = helmet.uprightness(axes[1]); upright < 0.9) {
        const Vec3 up = std::ranges::max(spread_directions(200), {},
                                         [&](const Vec3& one) { return helmet.uprightness(one); });
        if (degrees_between(up, axes[1]) > 45 && helmet.uprightness(up) > upright + 0.6) {
            return surely_a_helmet || degrees_between(up, axes[2]) > 45 ? HelmetFault::kTipped
                                                                        : HelmetFault::kNone;
        }
    }
    const Vec3 front = helmet.front(axes[1]);
    const double turn = degrees_between(front, axes[2]);
    if (glm::length(front) < kPlainFront || turn < 40) {
        return HelmetFault::kNone;
    }
    if (is_blind) {
        return turn > 135 ? HelmetFault::kBackward : HelmetFault::kSideways;
    }
    // A cap that is only tilted still has a mirror plane near the head's.
    const auto asymmetry = [&](const Vec3& normal) { return helmet.asymmetry(normal); };
    const double across = asymmetry(cheapest_axis(asymmetry, axes[0], 30));
    const double along =
        asymmetry(cheapest_axis(asymmetry, glm::normalize(glm::cross(axes[1], front)), 20));
    return across > 1.5 * along + kSameSymmetry / 2 ? HelmetFault::kSideways : HelmetFault::kNone;
}

Mat3 rotation_part(const Mat4& matrix) {
    return Mat3(matrix) / axis_scales(matrix).x;
}

/// Of the head that lies behind the helmet's shell, the share that comes through it.
double share_through(const Hollow& helmet, const Head& head, const Mat4& head_from_helmet,
                     double degrees_from_crown = 180) {
    const Mat4 helmet_from_head = glm::inverse(head_from_helmet);
    const std::vector<double> room = room_for_head(helmet, rotation_part(helmet_from_head)[1]);
    double behind = 0;
    double through = 0;
    for (const Vec3& point : head.points) {
        const Vec3 offset = transform_point(helmet_from_head, point) - helmet.middle;
        if (const std::size_t cell = cell_toward(offset);
            room[cell] < kInfinity && degrees_between(point, {0, 1, 0}) <= degrees_from_crown) {
            behind += 1;
            through += glm::length(offset) > helmet.walls[cell].outermost ? 1 : 0;
        }
    }
    return behind > 0 ? through / behind : 0;
}

}  // namespace

Mat3 helmet_axes(const Hollow& helmet) {
    const std::vector<Vec3> samples = even_samples(helmet.mesh, 400);
    const auto uprightness = [&](const Vec3& up) {
        return helmet.is_solid() ? 0.6 * taper_along(samples, up) : helmet.uprightness(up);
    };
    const auto asymmetry = [&](const Vec3& normal) { return helmet.asymmetry(normal); };
    Mat3 best(1);
    double most = -kInfinity;
    const auto consider = [&](const Vec3& normal, const Vec3& up, double bonus) {
        for (const Vec3& left : {normal, -normal}) {
            const Vec3 forward = glm::cross(left, up);
            // Most models have +y up and +z forward, and most others +z up and -y forward.
            const double usual = (up.y > 0.99 ? 0.3 : 0) + (up.z > 0.99 ? 0.1 : 0) +
                                 0.03 * (forward.z - 0.5 * forward.y);
            const double score =
                uprightness(up) + 0.3 * glm::dot(helmet.front(up), forward) + usual + bonus;
            if (score > most) {
                most = score;
                best = {left, up, forward};
            }
        }
    };
    const Vec3 mirror = cheapest_axis(asymmetry);
    for (int axis = 0; axis < 3; ++axis) {
        if (asymmetry(Mat3(1)[axis]) < 1.5 * asymmetry(mirror) + kSameSymmetry) {
            for (const int other : {(axis + 1) % 3, (axis + 2) % 3}) {
                consider(Mat3(1)[axis], Mat3(1)[other], 0.15);
                consider(Mat3(1)[axis], -Mat3(1)[other], 0.15);
            }
        }
    }
    consider(mirror, squared_to_edges(helmet.mesh, mirror, up_in_plane(mirror, uprightness)), 0);
    return best;
}

Mat4 seat_helmet(const Hollow& helmet, const Mat3& axes, const Head& head) {
    const EyeGap gap = eye_gap_of(helmet, axes);
    const std::vector<double> room = room_for_head(helmet, axes[1]);
    const Vec3 size = head.skull.size();
    // The helmet's middle is on the head's mirror plane. `place` is the raise of its brow, and
    // how far forward it is, as shares of the head's size.
    const auto middle_at = [&](const Vec2& place, double scale) {
        const double brow =
            std::min(head.brow_level, head.eye_level + scale * (gap.top - gap.bottom) / 2);
        return Vec3(0, brow + place.x * size.y - scale * gap.top, place.y * size.z);
    };
    const std::vector<DirectionCell>& cells = direction_cells();
    const auto holds = [&](const Vec2& place, double scale) {
        const Vec3 middle = middle_at(place, scale);
        return std::ranges::all_of(head.points, [&](const Vec3& point) {
            const Vec3 offset = axes * (point - middle);
            const std::size_t cell = cell_toward(offset);
            return room[cell] == kInfinity ||
                   reach_in_cell(offset, cells[cell].direction, helmet.walls[cell].normal) <=
                       scale * room[cell];
        });
    };
    // One that is narrower than the skull would perch on top, with the head below its rim.
    const double usual = size.x / 2 / widest_room(helmet, axes[0]);
    const bool has_cheeks =
        helmet.blocks(helmet.middle + axes[1] * (gap.top - 0.4 * helmet.radius), axes[0]) &&
        !helmet.is_solid();
    const double raise_cost = has_cheeks ? kRaisedBrowCost : kRaisedCapCost;
    const auto least_scale = [&](const Vec2& place) {
        double low = 0.95 * usual;
        double high = low;
        while (high < 4 * usual && !holds(place, high)) {
            low = std::exchange(high, high * 1.1);
        }
        for (int halving = 0; halving < 6; ++halving) {
            const double between = (low + high) / 2;
            (holds(place, between) ? high : low) = between;
        }
        return high;
    };
    Vec2 best(0);
    double least = kInfinity;
    const auto consider = [&](const Vec2& place) {
        // The last term centres it where there is room to spare.
        const double cost =
            std::log(least_scale(place)) + raise_cost * place.x * place.x + place.y * place.y;
        if (place.x >= 0 && place.x <= kHighestBrow && cost < least) {
            least = cost;
            best = place;
        }
    };
    constexpr double kStep = 0.04;
    for (int raise = 0; raise * kStep < kHighestBrow; ++raise) {
        for (int forward = -4; forward <= 4; ++forward) {
            consider(Vec2(raise, forward) * kStep);
        }
    }
    for (const double step : {kStep / 2, kStep / 4, kStep / 8}) {
        const Vec2 from = best;
        for (int near = 0; near < 9; ++near) {
            consider(from + Vec2(glm::ivec2(near / 3 - 1, near % 3 - 1)) * step);
        }
    }
    const double scale = least_scale(best);
    return translation_matrix(middle_at(best, scale)) * scale_matrix(Vec3(scale)) *
           Mat4(glm::transpose(axes)) * translation_matrix(-helmet.middle);
}

bool helmet_sits_right(const Hollow& helmet, const Head& head, const Mat4& head_from_helmet,
                       const Mat4& seat) {
    if (helmet_fault(helmet, head, head_from_helmet, true) != HelmetFault::kNone) {
        return false;
    }
    const Mat3 axes = glm::transpose(rotation_part(head_from_helmet));
    const Mat3 seated = glm::transpose(rotation_part(seat));
    // Where the shape does not say which way it goes, the recipe may well know.
    const bool has_front = glm::length(helmet.front(seated[1])) > kPlainFront;
    if ((!helmet.is_solid() && degrees_between(axes[1], seated[1]) > 20) ||
        (has_front && degrees_between(axes[0], seated[0]) > 10)) {
        return false;
    }
    const Mat4 wanted = has_front ? seat : seat_helmet(helmet, axes, head);
    const Vec3 away = (transform_point(head_from_helmet, helmet.middle) -
                       transform_point(wanted, helmet.middle)) /
                      head.skull.size();
    const double ratio = axis_scales(head_from_helmet).x / axis_scales(wanted).x;
    // A helmet may have been made to let a topknot or a ponytail out.
    const Box whole = bounds(head.mesh.positions);
    const bool has_tail =
        whole.max.y > 1.2 * head.skull.max.y || whole.min.z < 1.3 * head.skull.min.z;
    const double excused = has_tail ? 0.12 : 0.01;
    // Makers differ most in how high they set a helmet.
    return std::abs(away.x) < 0.04 && std::abs(away.z) < 0.15 && away.y > -0.12 && away.y < 0.2 &&
           ratio > 0.85 && ratio < 1.15 && rests_on(helmet, head, head_from_helmet) &&
           share_through(helmet, head, head_from_helmet) <
               excused + share_through(helmet, head, wanted) &&
           (!blinds(helmet, head, glm::inverse(head_from_helmet)) ||
            blinds(helmet, head, glm::inverse(wanted)));
}

HelmetFault helmet_fault(const Hollow& helmet, const Head& head, const Mat4& head_from_helmet,
                         bool surely_a_helmet) {
    const Mat4 helmet_from_head = glm::inverse(head_from_helmet);
    if (is_off_the_head(helmet, head, helmet_from_head)) {
        return HelmetFault::kOff;
    }
    if (!helmet.is_solid()) {
        if (const HelmetFault fault =
                fault_of_turn(helmet, rotation_part(helmet_from_head),
                              blinds(helmet, head, helmet_from_head), surely_a_helmet);
            fault != HelmetFault::kNone) {
            return fault;
        }
    }
    const bool is_buried = share_through(helmet, head, head_from_helmet) > kBuriedShare ||
                           share_through(helmet, head, head_from_helmet, 35) > kBuriedCrownShare;
    return is_buried ? HelmetFault::kBuried : HelmetFault::kNone;
}

}  // namespace haft::bake
