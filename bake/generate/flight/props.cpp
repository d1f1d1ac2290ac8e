#include "bake/generate/flight/props.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "asset/item/pointing.h"
#include "asset/sprite/projection.h"

namespace haft::bake {
namespace {

// A thrown item's tilt where no hand is drawn: raised, as at the end of a backswing.
constexpr double kRaisedTilt = radians(60);
constexpr int kOutlineStations = 64;

/// The lowest and highest y of the mesh along x, as one closed line.
std::vector<Vec2> side_outline(const Mesh& mesh, const std::vector<Vec3>& positions) {
    const Box box = bounds(positions);
    const double step = box.size().x / kOutlineStations;
    if (!(step > 0)) {
        return {};
    }
    std::array<Box, kOutlineStations + 1> slices;
    const auto station = [&](const Vec3& point) { return (point.x - box.min.x) / step; };
    for (const auto& triangle : mesh.triangles) {
        for (int corner = 0; corner < 3; ++corner) {
            const Vec3& from = positions[triangle[corner]];
            const Vec3& to = positions[triangle[(corner + 1) % 3]];
            slices.at(std::lround(station(from))).add(from);
            const double first = std::min(station(from), station(to));
            const double last = std::max(station(from), station(to));
            for (int at = static_cast<int>(first) + 1; at < last && at <= kOutlineStations; ++at) {
                slices.at(at).add(
                    glm::mix(from, to, (at - station(from)) / (station(to) - station(from))));
            }
        }
    }
    std::vector<Vec2> outline;
    for (int at = 0; at <= kOutlineStations; ++at) {
        if (const Box& slice = slices.at(at); !slice.empty()) {
            outline.insert(outline.begin(), Vec2(box.min.x + at * step, slice.min.y));
            outline.emplace_back(box.min.x + at * step, slice.max.y);
        }
    }
    if (!outline.empty()) {
        outline.push_back(outline.front());
    }
    return outline;
}

// `roll` is about the item's x, as a sprite's hold turns it.
void add_item_props(FlightProps& props, const BakedItem& item, double units_per_metre,
                    double roll) {
    const Mat3 pointing = pointing_from_item(points_along_y(item));
    const Mat3 rolled = item_axes({.roll = roll}) * pointing;
    const auto placed = [&](const Vec3& point) {
        return rolled * point * units_per_metre + Vec3(props.origin, 0);
    };
    const Box box = bounds(item.mesh.positions);
    props.item = item.name;
    props.middle = (pointing * box.centre()).x * units_per_metre;
    props.length = (pointing * box.max).x * units_per_metre;
    std::vector<Vec3> positions(item.mesh.positions.size());
    std::ranges::transform(item.mesh.positions, positions.begin(), placed);
    props.outline = side_outline(item.mesh, positions);
    if (const auto muzzle = item.points.find("muzzle"); muzzle != item.points.end()) {
        props.muzzle = Vec2(placed(muzzle->second));
    }
}

}  // namespace

FlightProps flight_props(const FlightRecipe& flight, const BakedItem* item,
                         const BakedSprite* sprite, std::size_t step) {
    FlightProps props{.hand = flight.from, .tilt = kRaisedTilt};
    const double units_per_metre = 1 / flight.metres_per_unit;
    if (!flight.hand || sprite == nullptr) {
        if (item != nullptr) {
            add_item_props(props, *item, units_per_metre, 0);
        }
        return props;
    }
    const BakedHold& hold = sprite->holds[flight.hand->hold];
    const double scale = units_per_metre / sprite->recipe.item_scale;
    const double roll = radians(hold.recipe.roll.value_or(0));
    const SpriteView& view = sprite->recipe.view;
    props.hand = Vec2(in_world(in_facing_plane(hold.front[step].hand, false, view), view)) * scale;
    if (hold.recipe.radius) {
        props.radius = *hold.recipe.radius * scale;
    }
    if (!hold.steps.empty()) {
        const HoldStep& held = hold.steps[step];
        props.tilt = view.kind == ViewKind::kTop ? 0 : held.tilt;
        props.origin = Vec2(item_origin({.roll = roll}, held.slide, held.offset)) * scale;
    }
    if (item != nullptr) {
        add_item_props(props, *item, units_per_metre, roll);
    }
    if (hold.thrown && props.item == hold.recipe.item.value) {
        props.middle = hold.thrown->middle * units_per_metre;
        props.length = hold.thrown->length * units_per_metre;
        props.turns = hold.thrown->turns;
    }
    return props;
}

}  // namespace haft::bake
