"""The main job from an installed wheel, on a machine without graphics libraries. See check_wheel.sh."""

import pathlib
import sys

import numpy  # noqa: F401  # what it loads is not the wheel's doing

# Every Linux system has these, and manylinux wheels may rely on them.
SYSTEM_LIBRARIES = {"libc", "libm", "libdl", "librt", "libpthread", "libgcc_s", "libstdc++", "libz"}


def loaded_libraries():
    lines = pathlib.Path("/proc/self/maps").read_text().splitlines()
    return {pathlib.Path(line.split(maxsplit=5)[5]) for line in lines if ".so" in line}


def main(output):
    before = loaded_libraries()
    import isolume as il

    frame = il.demo_frame(320, 180)
    il.Pipeline.default(frame).run(frame).save(output)
    assert [device.backend for device in il.devices()] == ["cpu"]
    assert pathlib.Path(il.__file__).is_relative_to(sys.prefix)
    assert pathlib.Path(il.__file__).with_name("py.typed").exists()
    for path in loaded_libraries() - before:
        is_own = path.is_relative_to(sys.prefix) or "lib-dynload" in path.parts
        assert is_own or path.name.partition(".")[0] in SYSTEM_LIBRARIES, f"the wheel needs {path}"


if __name__ == "__main__":
    main(sys.argv[1])
