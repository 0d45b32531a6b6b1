// What follows a custom pass's text.
void main() {
#if defined(isolume_takes_float)
  isolume_output(vec4(pixel(isolume_color(0)), pixel(isolume_color(1)), pixel(isolume_color(2)), isolume_color(3)));
#elif defined(isolume_takes_vec3)
  isolume_output(vec4(pixel(vec3(isolume_color(0), isolume_color(1), isolume_color(2))), isolume_color(3)));
#else
  isolume_output(pixel(vec4(isolume_color(0), isolume_color(1), isolume_color(2), isolume_color(3))));
#endif
}
