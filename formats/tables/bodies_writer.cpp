#include "formats/tables/bodies_writer.h"

#include "formats/json/output.h"

namespace haft::formats {
namespace {

constexpr int kBodyDigits = 4;

json_output::Json frame_body_json(const FrameBody& body) {
    auto pixels = json_output::Json::array();
    for (const BodyPixel& pixel : body.pixels) {
        pixels.push_back(json_output::vector_json({pixel.u, pixel.v, pixel.half}, kBodyDigits));
    }
    return {{"pixels", std::move(pixels)},
            {"count", body.pixels.size()},
            {"volume", json_output::rounded(body.volume, kBodyDigits)}};
}

json_output::Json animation_body_json(const AnimationBody& body) {
    auto steps = json_output::Json::array();
    for (const SequenceStep& step : body.steps) {
        steps.push_back(
            {{"frame", step.frame}, {"ticks", step.ticks}, {"fb", step.fb}, {"du", step.du}});
    }
    return {{"rise", body.rise}, {"steps", std::move(steps)}};
}

}  // namespace

std::string bodies_json(const BakedSprite& baked) {
    using json_output::Json;
    Json document = json_output::start_document("haft-bodies");
    document["pixelAcross"] = baked.recipe.view.pixel_across;
    document["pixelUp"] = baked.recipe.view.pixel_up;
    document["standing"] = baked.standing_frame;
    document["platforms"] = Json::array();
    for (const Platform& platform : baked.recipe.platforms) {
        document["platforms"].push_back({{"x", platform.x},
                                         {"z", platform.z},
                                         {"halfX", platform.half_x},
                                         {"halfZ", platform.half_z},
                                         {"top", platform.top}});
    }
    document["animations"] = Json::object();
    for (const AnimationBody& body : baked.animation_bodies) {
        document["animations"][body.name] = animation_body_json(body);
    }
    document["frames"] = Json::array();
    for (const FrameBody& body : baked.bodies) {
        document["frames"].push_back(frame_body_json(body));
    }
    // It has an entry for every pixel, so white space would be nearly half of it.
    return document.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace haft::formats
