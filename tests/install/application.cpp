// A user of the installed library.
#include <isolume/isolume.h>

int main(int /*count*/, char** arguments) {
  const isolume::Frame frame = isolume::demo_frame(96, 54);
  isolume::default_pipeline(frame).pipeline.run(frame, {.backend = "cpu"}).save(arguments[1]);
}
