// Compiled once for each instruction set, with HAFT_ISA naming it.

#include "validate/penetration/kernels/blend.h"
#include "validate/penetration/kernels/corner_bounds.h"
#include "validate/penetration/kernels/face_heights.h"
#include "validate/penetration/kernels/point_queries.h"
#include "validate/penetration/kernels/separation.h"

#define HAFT_QUOTE(word) #word
#define HAFT_NAME_OF(word) HAFT_QUOTE(word)

namespace haft::validate::HAFT_ISA {

const Kernels& kernel_table() {
    static constexpr Kernels kTable{
        .name = HAFT_NAME_OF(HAFT_ISA),
        .open = open,
        .skin_all = skin_all,
        .measure_chord_errors = measure_chord_errors,
        .faces_in = faces_in,
        .posed_block = posed_block,
        .make_prism = make_prism,
        .nearest = nearest,
        .inside = inside,
        .box_touches = box_touches,
        .crossing_face = crossing_face,
        .crossing_faces = crossing_faces,
        .push_out = push_out,
        .push_over = push_over,
        .distance_upper_bound = distance_upper_bound,
        .face_heights = face_heights,
        .least_uncovered = least_uncovered,
        .outside_cylinder = outside_cylinder,
        .best_blend = best_blend,
    };
    return kTable;
}

}  // namespace haft::validate::HAFT_ISA
