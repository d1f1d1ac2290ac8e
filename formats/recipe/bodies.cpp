#include "formats/recipe/sections.h"

namespace haft::formats::recipe_json {
namespace {

void read_socket_fist(const JsonValue& value, SocketRecipe& socket) {
    const JsonFields fields(value, {"width", "middle", "clip", "time"});
    if (fields.find("clip") == nullptr && fields.find("time") == nullptr) {
        socket.fist = read_fist(value);
        return;
    }
    if (fields.find("width") != nullptr || fields.find("middle") != nullptr) {
        value.fail(R"(give "width" and "middle", or "clip" and "time", but not some of each)");
    }
    FistPose pose{.clip = fields.required("clip").as_name()};
    if (const JsonValue* time = fields.find("time")) {
        pose.time = {time->as_number(), time->where};
    }
    socket.fist_pose = pose;
}

SocketRecipe read_socket(const JsonValue& value) {
    const JsonFields fields(value, {"bone", "hand", "mount", "frame", "fist"});
    SocketRecipe socket{.name = read_entry_name(value), .where = value.where};
    socket.bone = fields.required("bone").as_name();
    fields.read("hand", socket.hand, &JsonValue::as_name);
    fields.read("mount", socket.mount, &JsonValue::as_bool);
    fields.read("frame", socket.frame, read_frame);
    if (const JsonValue* fist = fields.find("fist")) {
        read_socket_fist(*fist, socket);
    }
    if (socket.mount && (socket.hand || socket.fist_pose)) {
        fields.required(socket.hand ? "hand" : "fist")
            .fail("a mount has no hand; remove this key, or remove \"mount\"");
    }
    return socket;
}

BodyRecipe read_body(const JsonValue& value, const std::filesystem::path& folder) {
    const JsonFields fields(value, {"source", "node", "unit", "animations", "ignore", "solid",
                                    "sheet", "sockets", "gear_scale", "bones", "check"});
    BodyRecipe body{.name = read_entry_name(value), .where = value.where};
    body.source = read_source(fields, folder);
    fields.read("animations", body.animations, [&](const JsonValue& files) {
        return read_each(files, [&](const JsonValue& file) {
            return ModelSource{.path = read_path(file, folder),
                               .metres_per_unit = body.source.metres_per_unit};
        });
    });
    fields.read("ignore", body.ignore, read_names);
    body.closure = read_closure(fields);
    if (const JsonValue* sockets = fields.find("sockets")) {
        for (const JsonValue& socket : sockets->as_members()) {
            body.sockets.push_back(read_socket(socket));
        }
    }
    fields.read("gear_scale", body.gear_scale, &JsonValue::as_positive);
    if (const JsonValue* bones = fields.find("bones")) {
        for (const JsonValue& bone : bones->as_members()) {
            body.bones[bone.key] = bone.as_name();
        }
    }
    fields.read("check", body.check, read_check);
    return body;
}

}  // namespace

std::vector<BodyRecipe> read_bodies(const JsonValue& bodies, const std::filesystem::path& folder) {
    std::vector<BodyRecipe> read;
    read.reserve(bodies.as_members().size());
    for (const JsonValue& body : bodies.as_members()) {
        read.push_back(read_body(body, folder));
    }
    return read;
}

}  // namespace haft::formats::recipe_json
