layout(std430, binding = BINDING) restrict readonly buffer MEMBER(TABLE, _block) { vec4 TABLE[]; };
