// Stands for an engine's own header. The schema binds a record to this struct.
#pragma once

namespace engine {

struct Vec2 {
    float x, y;
};

}  // namespace engine
