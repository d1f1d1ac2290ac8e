#include "formats/tables/manifest_writer.h"

#include <algorithm>
#include <utility>

#include "asset/item/wear_files.h"
#include "formats/json/output.h"
#include "geometry/animation/pose.h"

namespace haft::formats {
namespace json_output {
namespace {

// A bone's units can be far from metres, so transforms keep more digits than lengths do.
constexpr int kTransformDigits = 12;

void add_transform_fields(Json& object, const Transform& transform) {
    const Quat rotation = transform.rotation.w < 0 ? -transform.rotation : transform.rotation;
    object["translation"] = vector_json(transform.translation, kTransformDigits);
    object["rotation"] = vector_json({rotation.x, rotation.y, rotation.z}, kTransformDigits);
    object["rotation"].push_back(rounded(rotation.w, kTransformDigits));
    object["scale"] = vector_json(transform.scale, kTransformDigits);
}

Json matrix_json(const Mat4& matrix) {
    Json columns;
    for (int at = 0; at < 16; ++at) {
        columns.push_back(rounded(matrix[at / 4][at % 4], kTransformDigits));
    }
    return columns;
}

Json path_json(const Model& model, int node) {
    Json names = Json::array();
    for (; node != kNone; node = model.nodes[node].parent) {
        names.insert(names.begin(), model.nodes[node].name);
    }
    return names;
}

// Some engines make bones of a skin's joints alone, so a game may have to hang from one of those.
Json nearest_joint_json(const Model& model, int node) {
    for (; node != kNone; node = model.nodes[node].parent) {
        if (std::ranges::any_of(model.skins, [node](const Skin& skin) {
                return std::ranges::count(skin.joints, node) > 0;
            })) {
            return {{"bone", model.nodes[node].name},
                    {"bone_path", path_json(model, node)},
                    {"bone_rest_matrix", matrix_json(rest_pose(model).world_from_node[node])}};
        }
    }
    return nullptr;
}

Json socket_json(const Socket& socket, const Model& model) {
    const Mat4 frame = outer_from_frame(socket.frame);
    Json object{{"bone", model.nodes[socket.bone].name},
                {"bone_path", path_json(model, socket.bone)},
                {"joint", nearest_joint_json(model, socket.bone)},
                {"hand", socket.hand == kNone ? Json() : Json(model.nodes[socket.hand].name)},
                {"bone_rest_matrix", matrix_json(socket.world_from_bone)},
                {"frame",
                 {{"x", vector_json(Vec3(frame[0]), kTransformDigits)},
                  {"y", vector_json(Vec3(frame[1]), kTransformDigits)},
                  {"origin", vector_json(Vec3(frame[3]), kTransformDigits)}}}};
    add_transform_fields(object, decompose(socket.bone_from_socket));
    object["fist"] = fist_json(socket.fist);
    return object;
}

Json second_hand_json(const SecondHand& second, const Model& model) {
    Json object{{"socket", second.socket.empty() ? Json() : Json(second.socket)},
                {"bone", model.nodes[second.hole.hand].name},
                {"bone_path", path_json(model, second.hole.hand)},
                {"clips", Json::array()},
                {"point", vector_json(transform_point(second.item_from_hand, second.hole.centre),
                                      kTransformDigits)}};
    for (std::size_t clip = 0; clip < second.clips.size(); ++clip) {
        if (second.clips[clip]) {
            object["clips"].push_back(model.clips[clip].name);
        }
    }
    add_transform_fields(object, decompose(second.item_from_hand));
    return object;
}

Json hold_json(const ManifestHold& hold, const Model& model) {
    Json object{{"item", hold.item},
                {"bone", model.nodes[hold.bone].name},
                {"bone_path", path_json(model, hold.bone)},
                {"fit",
                 {{"multiplier", hold.fit.multiplier},
                  {"smallest", hold.fit.smallest},
                  {"largest", hold.fit.largest},
                  {"nudge", vector_json(hold.fit.nudge, kTransformDigits)},
                  {"turn", vector_json(hold.fit.turn, kTransformDigits)}}}};
    add_transform_fields(object, hold.placement);
    for (const SecondHand& second : hold.second_hands) {
        object["second_hands"].push_back(second_hand_json(second, model));
    }
    return object;
}

void add_loadout_json(Json& entry, const ManifestPairing& pairing, const Model& model) {
    for (const auto& [clip, from, to] : pairing.spans) {
        entry["ranges"][model.clips[clip].name].push_back({from, to});
    }
    for (const Move& move : pairing.moves) {
        Json& written = entry["moves"].emplace_back(move_json(move));
        for (const auto& [key, socket] : {std::pair("before", move.from), {"after", move.to}}) {
            for (const ManifestHold& hold : pairing.holds) {
                if (hold.item == move.item && hold.socket == socket) {
                    written[key] = hold_json(hold, model);
                }
            }
        }
    }
}

std::string state_key(const Outfit& outfit) {
    return outfit.state.empty() ? "default" : outfit.state;
}

Json hidden_skin_json(const Outfit& outfit, const Model& model) {
    Json list = Json::array();
    for (const HiddenSkin& hidden : outfit.hidden_skin) {
        list.push_back({{"node", model.nodes[hidden.node].name},
                        {"node_path", path_json(model, hidden.node)},
                        {"primitive", hidden.primitive},
                        {"triangles", hidden.runs}});
    }
    return list;
}

void add_outfit_json(Json& gear, const Outfit& outfit, const Manifest& manifest) {
    const Body& body = *manifest.body;
    Json pieces = Json::object();
    Json garments;
    std::size_t triangles = 0;
    for (const WornPiece& piece : outfit.pieces) {
        const std::size_t own = shipped_mesh(*piece.item).triangles.size();
        const std::size_t first = std::exchange(triangles, triangles + own);
        if (piece.skinning) {
            garments[piece.socket] = {{"refit", piece.item->changes.refitted},
                                      {"first_triangle", first},
                                      {"triangles", own}};
            continue;
        }
        Json& hung = pieces[piece.socket];
        hung["bone"] = body.model.nodes[piece.bone].name;
        hung["bone_path"] = path_json(body.model, piece.bone);
        if (piece.fit) {
            hung["fit"] = {{"multiplier", piece.fit->multiplier},
                           {"nudge", vector_json(piece.fit->nudge, kTransformDigits)},
                           {"turn", vector_json(piece.fit->turn, kTransformDigits)}};
        }
        add_transform_fields(hung, piece.placement);
    }
    Json& set = gear[outfit.set];
    set["file"] = gear_file_name(outfit.set);
    set["scale"] = outfit.scale;
    set["states"][state_key(outfit)] = {
        {"merged", outfit.pieces.empty() ? Json() : Json(merged_file_name(body.name, outfit))},
        {"pieces", std::move(pieces)}};
    if (!garments.empty()) {
        set["states"][state_key(outfit)]["garments"] = std::move(garments);
    }
    if (std::ranges::any_of(outfit.pieces, &WornPiece::covers)) {
        set["states"][state_key(outfit)]["hidden_skin"] = hidden_skin_json(outfit, body.model);
    }
    if (outfit.dressed) {
        set["states"][state_key(outfit)]["dressed"] =
            outfit.pieces.empty() ? Json() : Json(dressed_file_name(body.name, outfit));
    }
    if (const std::string own = gear_wear_file_name(outfit.set, outfit.state);
        manifest.assets.contains(own)) {
        set["states"][state_key(outfit)]["file"] = own;
    }
}

const char* verdict_name(Verdict verdict) {
    if (verdict == Verdict::kUnchecked) {
        return "unchecked";
    }
    return verdict == Verdict::kPassed ? "passed" : "failed";
}

}  // namespace
}  // namespace json_output

std::string manifest_json(const Manifest& manifest) {
    using namespace json_output;
    const Model& model = manifest.body->model;
    Json document = start_document("haft-manifest");
    document["body"] = manifest.body->name;
    document["assets"] = manifest.assets;
    document["sources"] = manifest.sources;
    if (manifest.fps) {
        document["fps"] = *manifest.fps;
    }
    for (const ManifestPart& part : manifest.parts) {
        document["parts"][part.name] = {{"file", part.file}, {"socket", part.socket}};
    }
    document["sockets"] = Json::object();
    for (const Socket& socket : manifest.sockets) {
        document["sockets"][socket.name] = socket_json(socket, model);
    }
    for (const ManifestPairing& pairing : manifest.pairings) {
        if (pairing.outfit) {
            add_outfit_json(document["gear"], *pairing.outfit, manifest);
        }
    }
    document["pairings"] = Json::object();
    for (const ManifestPairing& pairing : manifest.pairings) {
        Json& entry = document["pairings"][pairing.name];
        entry["result"] = verdict_name(pairing.result);
        entry["accepted_findings"] = pairing.accepted_findings;
        entry["hashes"] = hashes_json(pairing.hashes);
        if (pairing.outfit) {
            entry["wear"] = {{"set", pairing.outfit->set}, {"state", state_key(*pairing.outfit)}};
        }
        if (!pairing.mend_file.empty()) {
            entry["mends"] = {{"file", pairing.mend_file}, {"clips", pairing.mended_clips}};
        }
        entry["hold"] = Json::object();
        for (const ManifestHold& hold : pairing.holds) {
            if (!hold.visited) {
                entry["hold"][hold.socket] = hold_json(hold, model);
            }
        }
        add_loadout_json(entry, pairing, model);
    }
    return document_text(document);
}

}  // namespace haft::formats
