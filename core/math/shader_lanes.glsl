// The lane types of core/math in a shader: one pixel an invocation.
#define real float
#define integer int
#define word uint
#define mask bool

#define bits_of(x) floatBitsToUint(x)
#define real_from_bits(bits) uintBitsToFloat(bits)
#define pick(table, index) table[(index) & 15u]

float select(bool condition, float if_true, float if_false) { return condition ? if_true : if_false; }
int select(bool condition, int if_true, int if_false) { return condition ? if_true : if_false; }
uint select(bool condition, uint if_true, uint if_false) { return condition ? if_true : if_false; }
