#include "formats/tables/held_items_writer.h"

#include "asset/item/wear_files.h"
#include "asset/pairing/outfit.h"
#include "formats/json/output.h"
#include "formats/tables/bag_json.h"
#include "formats/tables/bow_json.h"
#include "formats/tables/holds_json.h"
#include "formats/tables/looks_json.h"
#include "geometry/mesh/dropped.h"

namespace haft::formats {
namespace json_output {
namespace {

// As a recipe has it: one cylinder, or a list of several.
Json grips_json(const std::vector<Grip>& grips) {
    Json list;
    for (const Grip& grip : grips) {
        Json entry{{"from", vector_json(grip.cylinder.from)},
                   {"to", vector_json(grip.cylinder.to)},
                   {"radius", rounded(grip.cylinder.radius, kLengthDigits)}};
        if (grip.hand) {
            entry["hand"] = grip.hand->value;
        }
        list.push_back(std::move(entry));
    }
    return list.size() == 1 ? list[0] : list;
}

Json dropped_item_json(const Mesh& mesh) {
    const Transform pose = dropped_pose(mesh);
    Json rotation = Json::array();
    for (const double term : {pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w}) {
        rotation.push_back(rounded(term, kLengthDigits));
    }
    return {{"translation", vector_json(pose.translation)}, {"rotation", std::move(rotation)}};
}

Json normal_error_json(const BakedItem& item) {
    if (!item.finish || !item.finish->normal_error) {
        return {};
    }
    return {{"with_map_degrees", rounded(item.finish->normal_error->with_map, 2)},
            {"without_map_degrees", rounded(item.finish->normal_error->without_map, 2)}};
}

Json held_item_json(const BakedItem& item) {
    const Box box = bounds(item.mesh.positions);
    Json points = Json::object();
    for (const auto& [name, point] : item.points) {
        points[name] = vector_json(point);
    }
    Json parts = Json::array();
    for (const Part& part : item.parts) {
        parts.push_back({{"name", part.name},
                         {"first_triangle", part.first_triangle},
                         {"triangles", part.triangles}});
    }
    return {{"length", rounded(box.max.x, kLengthDigits)},
            {"min", vector_json(box.min)},
            {"max", vector_json(box.max)},
            {"triangles", item.mesh.triangles.size()},
            {"source_triangles", item.source_triangles},
            {"deviation_mm", rounded(item.deviation_mm, 3)},
            {"normal_error", normal_error_json(item)},
            {"grip", grips_json(item.grips)},
            {"grip_assumed", item.grip_assumed},
            {"fist", fist_json(item.fist)},
            {"points", std::move(points)},
            {"bore", item.bore ? Json(rounded(*item.bore, kLengthDigits)) : Json()},
            {"dropped", dropped_item_json(item.mesh)},
            {"parts", std::move(parts)}};
}

void add_game_json(Json& entry, const GameItem& item) {
    for (const ItemLod& lod : item.lods) {
        entry["lods"].push_back({{"file", kLodsName},
                                 {"node", lod.item.name},
                                 {"max_triangles", lod.max_triangles},
                                 {"triangles", lod.item.mesh.triangles.size()},
                                 {"deviation_mm", rounded(lod.deviation_mm, 3)}});
    }
    if (item.hull) {
        Json points = Json::array();
        for (const Vec3& point : item.hull->positions) {
            points.push_back(vector_json(point));
        }
        entry["collider"] = {
            {"kind", "hull"}, {"points", points}, {"triangles", item.hull->triangles}};
    } else if (item.capsule) {
        entry["collider"] = {{"kind", "capsule"},
                             {"from", vector_json(item.capsule->from)},
                             {"to", vector_json(item.capsule->to)},
                             {"radius", rounded(item.capsule->radius, kLengthDigits)}};
    }
    if (!item.icon.empty()) {
        entry["icon"] = icon_file_name(item.name);
    }
}

HolderNames holders_of(const std::string& name, bool worn, std::span<const ItemUse> uses,
                       std::span<const BakedSprite> sprites) {
    HolderNames holders;
    for (const ItemUse& use : uses) {
        if (use.name == name && use.worn == worn) {
            holders.bodies.push_back(use.body);
            holders.pairings.push_back(use.pairing);
        }
    }
    for (const BakedSprite& sprite : sprites) {
        for (const BakedHold& hold : sprite.holds) {
            if (!worn && hold.recipe.item.value == name) {
                holders.sprites.push_back(sprite.recipe.name);
            }
        }
    }
    return holders;
}

}  // namespace
}  // namespace json_output

std::string held_items_json(std::span<const BakedItem> items, std::span<const BakedGear> gear,
                            std::span<const BakedSprite> sprites, std::span<const ItemUse> uses,
                            bool wear_files, std::span<const BakedBow> bows,
                            std::span<const BakedBag> bags, std::span<const GameItem> game) {
    using namespace json_output;
    Json document = start_document("haft-held-items");
    document["items"] = Json::object();
    for (const BakedItem& item : items) {
        Json& entry = document["items"][item.name] = held_item_json(item);
        add_looks_json(entry, item, holders_of(item.name, false, uses, sprites));
    }
    for (const GameItem& item : game) {
        add_game_json(document["items"][item.name], item);
    }
    for (const BakedBag& bag : bags) {
        document["items"][bag.name]["bag"] = bag_json(bag);
    }
    for (const BakedBow& bow : bows) {
        document["items"][bow.name]["bow"] = bow_table_json(bow);
    }
    if (wear_files) {
        for (const std::string& state : wear_state_names(items)) {
            document["wear_files"][state] = items_wear_file_name(state);
        }
    }
    for (const BakedGear& set : gear) {
        Json& entry = document["gear"][set.name];
        entry["file"] = gear_file_name(set.name);
        for (const BakedItem& piece : set.pieces) {
            entry["pieces"][piece.name] = held_item_json(piece);
            if (piece.garment) {
                entry["pieces"][piece.name]["skinned"] = true;
            }
        }
        if (!set.pieces.empty()) {
            add_looks_json(entry, set.pieces.front(), holders_of(set.name, true, uses, sprites));
        }
        if (wear_files) {
            for (const std::string& state : wear_state_names(set.pieces)) {
                entry["wear_files"][state] = gear_wear_file_name(set.name, state);
            }
        }
    }
    for (const BakedSprite& sprite : sprites) {
        document["sprites"][sprite.recipe.name] = sprite_holds_json(sprite);
    }
    return document_text(document);
}

}  // namespace haft::formats
