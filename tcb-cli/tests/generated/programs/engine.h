// An engine's own struct, which a record is bound to.
#pragma once

struct engine_vec2 {
    float X, Y;
};
