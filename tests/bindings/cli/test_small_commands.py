"""demo, devices, stages and profile."""

import os
import re

from command_support import codes, in_an_empty_folder, refusal, succeeds  # noqa: F401

import isolume as il


def test_demo_writes_its_pictures_and_compares_every_device(monkeypatch):
    if drivers := os.environ.get("VK_ICD_FILENAMES"):
        monkeypatch.setenv("VK_ICD_FILENAMES", drivers.split(":")[0])  # each one compiles every shader
    printed = succeeds("demo", "--size", "64x36")
    assert codes("demo/demo.png").shape == (36, 64, 3)
    assert codes("demo/steps.png").std() > 10
    fused = re.search(r"all of these, fused(.*)", printed)[1].split()
    assert set(fused[2::2]) == ({"0"} if "no GPU driver" not in printed else set())


def test_devices_lists_what_the_library_finds():
    listed = [line.split()[0] for line in succeeds("devices").splitlines()]
    assert listed == [device.backend for device in il.devices()] + ["auto"]


def test_stages_lists_every_setting():
    printed = succeeds("stages", "bloom")
    assert re.findall(r"^  (\w+) = ", printed, re.MULTILINE) == list(il.Bloom.declarations)
    assert printed in succeeds("stages")
    assert "did you mean 'bloom'" in refusal("stages", "blom")


def test_profile_lists_the_passes_of_a_recipe(tmp_path):
    (tmp_path / "look.toml").write_text("version = 1\n[[stage]]\ntype = 'tonemap'\n")
    printed = succeeds("profile", "chart:64x36", "--recipe", "look.toml", "--backend", "cpu", "--runs", "2")
    assert re.search(r"\d  tonemap$", printed, re.MULTILINE)
    assert "bloom" not in printed


def test_a_missing_or_unknown_command_is_one_line():
    assert "--help" in refusal()
    assert "did you mean 'render'" in refusal("rendr")
