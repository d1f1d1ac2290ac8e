#include "tests/support/block_figure.h"

namespace haft::test {

Model block_figure() {
    Model model;
    model.nodes = {{"root"}, {"hand", 0}, {"fist", 1}, {"slot", 1}, {"clothes", 0}, {"torso", 4}};
    model.nodes[1].rest.translation = {0, 1, 0};
    model.primitives = {{.node = 2, .mesh = box_mesh(Vec3(-0.05), Vec3(0.05))},
                        {.node = 5, .mesh = box_mesh({0.4, 0.9, 0.4}, {0.6, 1.1, 0.6})}};
    const auto slide_to = [](double z) {
        return Channel{.node = 1, .times = {0, 1}, .values = {{0, 1, 0, 0}, {0, 1, z, 0}}};
    };
    model.clips = {{"Rig|idle", 1, {slide_to(0)}}, {"Rig|swing", 1, {slide_to(0.5)}}};
    return model;
}

}  // namespace haft::test
